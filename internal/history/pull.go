package history

import (
	"context"

	"parecer/internal/branch"
	"parecer/internal/render"
	"parecer/internal/spec"
	"parecer/internal/verdict"
)

// Pull is what the checked-out branch's pull request has to say about its review.
type Pull struct {
	Reviews  []render.Review // oldest first
	Issue    int             // 0 when the branch has none
	Reviewed bool            // nothing that is committed still needs a round
}

// PullOf reads the rounds that the branch adds to its base, those not yet committed too.
func PullOf(ctx context.Context, p *branch.Project) (Pull, error) {
	branchName, head, err := p.Head(ctx)
	if err != nil {
		return Pull{}, err
	}
	view, err := p.At(ctx, branchName, head)
	if err != nil {
		return Pull{}, err
	}
	view = view.WithLocalRecords(ctx)
	story, err := view.Story()
	if err != nil {
		return Pull{}, err
	}
	rounds, err := view.Fresh(ctx, story.Folder)
	if err != nil {
		return Pull{}, err
	}
	var pull Pull
	for _, r := range rounds {
		pull.Reviews = append(pull.Reviews, render.ReviewOf(r, verdict.Judge(r, p.Config.Gate.BlockOn)))
	}
	// Some teams number their folders apart from their issues.
	if pull.Issue, _ = spec.Issue(story.Folder); story.Spec != nil && story.Spec.Issue > 0 {
		pull.Issue = story.Spec.Issue
	}
	covering, err := view.Reviewed(ctx)
	pull.Reviewed = covering != nil || view.Content.Empty()
	return pull, err
}
