package branch

import (
	"context"
	"slices"

	"parecer/internal/config"
	"parecer/internal/sys/git"
)

// Landings views what the trunk has gained since an old commit as the pull requests that brought it, each with its
// own rounds, spec and audit. That is the range of a standing pull request for feedback, from the trunk to a frozen branch.
func (p *Project) Landings(ctx context.Context, trunk git.Ref, since git.ID) (*State, error) {
	since, err := p.afterSetUp(ctx, since, trunk.ID)
	if err != nil {
		return nil, err
	}
	view := *p
	view.ofPullRequests = true
	view.MeasureFrom(git.Ref{ID: since})
	return view.At(ctx, trunk.Name, trunk.ID)
}

// afterSetUp moves a commit from before the set-up on to the end of the set-up, which needed no review.
func (p *Project) afterSetUp(ctx context.Context, since, head git.ID) (git.ID, error) {
	if isSetUp, err := p.Repo.Tree(ctx, since).Has(config.Path); err != nil || isSetUp {
		return since, err
	}
	start, err := p.Start(ctx, head)
	if err != nil {
		return "", err
	}
	later, err := p.Repo.Changing(ctx, git.Range{Heads: []git.ID{head}, Bases: []git.ID{start}})
	for _, commit := range later {
		if slices.Equal(commit.Parents, []git.ID{start}) && PathsOf(p.Config).FitsProtected(commit.Changes, true) {
			start = commit.ID
		}
	}
	return start, err
}
