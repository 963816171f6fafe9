package branch

import (
	"context"

	"parecer/internal/record"
	"parecer/internal/sys/git"
)

// These give a State that differs in one respect. The original stays as it is.

// WithContent views another tree as if it were staged on the same commit, with the same rounds in sight.
func (state State) WithContent(ctx context.Context, tree git.ID) (State, error) {
	other := state
	other.Tree, other.Source = state.Repo.Tree(ctx, tree), Staged
	err := other.measure(ctx)
	return other, err
}

// Trusting lets only some rounds cover or audit anything.
func (state State) Trusting(keep func(record.Round) bool) State {
	other := state
	other.trusted = keep
	return other
}

// Named gives a branch's name to content that has none, since a round needs a folder.
func (state State) Named(branchName string) State {
	other := state
	other.Branch = branchName
	other.findStoryLater()
	return other
}

// HeldTo has the content judged by another story's spec. Its rounds still go to the branch's own folder.
func (state State) HeldTo(story Story) State {
	other := state
	other.story = func() (Story, error) {
		own, err := state.Story()
		return Story{Folder: own.Folder, Spec: story.Spec, SpecText: story.SpecText}, err
	}
	return other
}
