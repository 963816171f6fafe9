package branch

import (
	"context"
	"io/fs"
	"path"
	"slices"

	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/review/findings"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// OpenFindings lists what nobody fixed or rejected in the branch's rounds, on the lines where it now stands.
func (state State) OpenFindings(ctx context.Context) ([]verdict.Open, error) {
	all, err := state.AllFindings(ctx)
	return slices.DeleteFunc(all, func(o verdict.Open) bool { return !o.Stands() }), err
}

// AllFindings lists every finding of the branch's rounds once, oldest first, with what became of it.
func (state State) AllFindings(ctx context.Context) ([]verdict.Open, error) {
	story, err := state.ownStory() // CI checks out a commit, which has no folder. Then every new round is the branch's.
	if err != nil {
		return nil, err
	}
	names, err := state.freshNames(ctx, story.Folder)
	if err != nil {
		return nil, err
	}
	if state.foundNothing(names) {
		return nil, nil
	}
	rounds, err := state.Read(names)
	if err != nil {
		return nil, err
	}
	all := verdict.Raised(rounds, state.Config.Gate.BlockOn)
	return all, state.Follow(ctx, all)
}

// foundNothing reports whether some new rounds have no finding and no decision. Every push asks, and on a long branch
// that is mostly so. On any doubt it is false.
func (state State) foundNothing(names []store.Name) bool {
	// The changes show what decisions the content has, with no need to ask git for each round's folder.
	if slices.ContainsFunc(state.Changes, func(c diff.Change) bool { return path.Base(c.Path) == store.DecisionsFile }) {
		return false
	}
	others := slices.DeleteFunc(state.places.all(), func(place fs.FS) bool {
		tree, isTree := place.(git.Tree)
		return isTree && tree.ID == state.Tree.ID
	})
	return !slices.ContainsFunc(names, func(name store.Name) bool {
		isDecided := func(place fs.FS) bool { return store.Has(place, path.Join(name.Dir, store.DecisionsFile)) }
		return slices.ContainsFunc(others, isDecided) || !store.FoundNothing(state.places.all(), name.Dir)
	})
}

// Follow marks the findings that this content has fixed, and moves the rest to the lines where they now stand.
func (state State) Follow(ctx context.Context, all []verdict.Open) error {
	return findings.Follow(ctx, findings.Content{Repo: state.Repo, Tree: state.Tree, Changes: state.Changes}, all)
}
