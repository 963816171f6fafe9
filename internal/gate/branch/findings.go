package branch

import (
	"context"
	"slices"

	"parecer/internal/record/verdict"
	"parecer/internal/review/findings"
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
	names, err := state.Rounds().FreshNames(ctx, story.Folder)
	if err != nil {
		return nil, err
	}
	if state.Rounds().FoundNothing(names) {
		return nil, nil
	}
	rounds, err := state.Rounds().Read(names)
	if err != nil {
		return nil, err
	}
	all := verdict.Raised(rounds, state.Config.Gate.BlockOn)
	return all, state.Follow(ctx, all)
}

// Follow marks the findings that this content has fixed, and moves the rest to the lines where they now stand.
func (state State) Follow(ctx context.Context, all []verdict.Open) error {
	return findings.Follow(ctx, findings.Content{Repo: state.Repo, Tree: state.Tree, Changes: state.Changes}, all)
}
