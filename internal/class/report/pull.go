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
	pull, err := PullIn(ctx, state)
	if err != nil {
		return Pull{}, err
	}
	assessed, err := state.Assess(ctx, gate.Verify)
	return Pull{pull, assessed.Reviewed}, err
}

// PullIn reads the rounds that a branch adds to its base, and what became of their findings.
func PullIn(ctx context.Context, state branch.State) (render.Pull, error) {
	story, err := state.Story()
	if err != nil {
		return render.Pull{}, err
	}
	pull := render.Pull{BlockOn: state.Config.Gate.BlockOn}
	pull.Rounds, err = state.Rounds().Fresh(ctx, story.Folder)
	if err != nil {
		return render.Pull{}, err
	}
	// Some teams number their folders apart from their issues.
	pull.Issue, _ = spec.Issue(story.Folder)
	if story.Spec != nil && story.Spec.Issue > 0 {
		pull.Issue = story.Spec.Issue
	}
	pull.Findings, err = state.AllFindings(ctx)
	return pull, err
}
