package branch

import (
	"cmp"
	"context"

	"parecer/internal/gate/leak"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// LearnOnDisk teaches the masker the back ends' keys and the values of the .env files on the disk. It does that once, and
// a second caller waits for the first. So a hook can start it early, while it waits for git.
func (p *Project) LearnOnDisk() {
	p.learnOnce.Do(func() { leak.Learn(p.Repo, p.Config) })
}

// LearnSecrets is LearnOnDisk with the .env files of the content too. Call it before any text is sent or stored.
func (state State) LearnSecrets(ctx context.Context) error {
	go state.LearnOnDisk()
	defer state.LearnOnDisk()
	return leak.LearnTracked(ctx, state.Repo, state.Tree, state.Changes)
}

// CheckSecrets refuses changes of the content that add a secret.
func (state State) CheckSecrets(ctx context.Context, changes []diff.Change) error {
	state.LearnOnDisk()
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
