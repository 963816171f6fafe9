package branch

import (
	"context"
	"slices"

	"parecer/internal/gate/integrity"
	"parecer/internal/gate/rounds"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
)

// Rounds finds and reads the rounds that are in sight.
func (state State) Rounds() rounds.Finder {
	return rounds.Finder{
		Sight: state.sight, Repo: state.Repo, Refs: state.Refs, Branch: state.Branch, Head: state.Head, Parents: state.Parents(),
		Bases: state.Bases, Tree: state.Tree, Changes: state.Changes, Committed: state.Source == Committed, Work: state.work,
		Apart: state.RecordsApart(), RecordTrees: state.RecordTrees,
		Folder: func() (string, error) {
			story, err := state.ownStory()
			return story.Folder, err
		},
	}
}

// Lock lets one process at a time write this clone's records.
func (p *Project) Lock(ctx context.Context, waiting func()) (unlock func(), err error) {
	return p.Kept().Lock(ctx, waiting)
}

// Records is the content as the checks of its records take it.
func (state State) Records() integrity.Content {
	c := integrity.Content{Repo: state.Repo, Tree: state.Tree, Parents: state.Parents(), Bases: state.Bases, Changes: state.Changes}
	if !state.Local {
		c.Tips = state.tipsFor(state.Branch)
	}
	return c
}

// Damage is what the content has done to the records of its history. It may run beside Assess.
func (state State) Damage(ctx context.Context) (integrity.Damage, error) {
	damage, err := integrity.Check(ctx, state.Records())
	if err != nil || len(damage.Lost) == 0 {
		return damage, err
	}
	removed, err := state.work.RemovedByReverts(ctx)
	return damage.Without(removed), err
}

// ExplainAltered gives the refusal of an altered record the command that clears it. Any other error stays as it is.
func (state State) ExplainAltered(ctx context.Context, cause error) error {
	if !store.IsAltered(cause) {
		return cause
	}
	damage, err := state.Damage(ctx)
	if err != nil {
		return err
	}
	return state.Records().ExplainAltered(ctx, damage, cause)
}

// Kept is the clone's own copy of its rounds.
func (p *Project) Kept() store.Kept { return store.KeptIn(p.Repo) }

// RecordsApart reports whether new records go to a branch of their own, and not into the work's commits.
func (p *Project) RecordsApart() bool { return p.Config.Gate.RecordsBranch != "" }

// IsRecordsRef reports whether a ref is the records branch, here or on a remote.
func (p *Project) IsRecordsRef(ref git.Ref) bool {
	return p.RecordsApart() && ref.Branch() == p.Config.Gate.RecordsBranch
}

// RecordTrees gives the records branch as each remote had it when it was last fetched or pushed.
func (p *Project) RecordTrees(ctx context.Context) []git.Tree {
	var trees []git.Tree
	for _, ref := range p.Refs {
		// A local branch of that name was made by hand, unless this repository is the remote itself.
		published := ref.OfRemote() != "" || p.Repo.Bare()
		if published && p.IsRecordsRef(ref) && !slices.ContainsFunc(trees, func(t git.Tree) bool { return t.ID == ref.ID }) {
			trees = append(trees, p.Repo.Tree(ctx, ref.ID))
		}
	}
	return trees
}
