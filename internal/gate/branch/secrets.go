package branch

import (
	"cmp"
	"context"

	"parecer/internal/gate/leak"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
)

// LearnSecrets teaches the masker the back ends' keys and the values of the .env files,
// on the disk and in the content. Call it before any text is sent or stored.
func (state *State) LearnSecrets(ctx context.Context) error {
	tracked := proc.Ahead(func() (struct{}, error) {
		return struct{}{}, leak.LearnTracked(ctx, state.Repo, state.Tree, state.Changes)
	})
	err := leak.Learn(ctx, state.Repo, state.Config)
	_, trackedErr := tracked()
	return cmp.Or(err, trackedErr)
}

// CheckSecrets refuses changes of the content that add a secret.
func (state *State) CheckSecrets(ctx context.Context, changes []diff.Change) error {
	return leak.CheckWork(ctx, state.Repo, leak.Work{Changes: changes, Content: state.Tree.ID, Head: state.Head, Base: state.Base, Refs: state.Refs})
}

// PushRemote is the remote that a push with no arguments goes to.
func (p *Project) PushRemote() string { return cmp.Or(p.current().Remote, "origin") }

// Upstreams are the tips of the project that the pushed remote is a fork of. What they hold is published already.
func (p *Project) Upstreams() []git.ID {
	var ids []git.ID
	for _, tip := range p.Tips {
		if p.pinned || tip.Remote == upstream {
			ids = append(ids, tip.ID)
		}
	}
	return ids
}
