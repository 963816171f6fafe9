package report

import (
	"context"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/story/spec"
	"parecer/internal/ui/render"
)

// Pull is what the checked-out branch's pull request has to say about its review.
type Pull struct {
	render.Pull
	Reviewed bool // nothing that is committed still needs a round
}

// PullOf reads the rounds that the branch adds to its base, those not yet committed too.
func PullOf(ctx context.Context, p *branch.Project) (Pull, error) {
	branchName, head, err := p.Head(ctx)
	if err != nil {
		return Pull{}, err
	}
	state, err := p.At(ctx, branchName, head)
	if err != nil {
		return Pull{}, err
	}
	state = state.WithLocalRecords(ctx)
	story, err := state.Story()
	if err != nil {
		return Pull{}, err
	}
	rounds, err := state.Fresh(ctx, story.Folder)
	if err != nil {
		return Pull{}, err
	}
	findings, err := state.AllFindings(ctx)
	if err != nil {
		return Pull{}, err
	}
	pull := Pull{Pull: render.Pull{Rounds: rounds, Findings: findings, BlockOn: p.Config.Gate.BlockOn}}
	// Some teams number their folders apart from their issues.
	pull.Issue, _ = spec.Issue(story.Folder)
	if story.Spec != nil && story.Spec.Issue > 0 {
		pull.Issue = story.Spec.Issue
	}
	assessed, err := state.Assess(ctx, gate.Verify)
	pull.Reviewed = assessed.Reviewed
	return pull, err
}
