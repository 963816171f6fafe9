package enforce

import (
	"context"

	"parecer/internal/branch"
	"parecer/internal/gate"
	"parecer/internal/record"
)

// assessment is the gate's decision on some content, with the rounds that it rests on.
type assessment struct {
	gate.Decision
	review, audit *record.Round
}

// assess gathers the facts for gate.Decide. A tag has no story, and needs only the round.
func assess(ctx context.Context, state *branch.State, needsAudit func(branch.Story) bool) (a assessment, err error) {
	work := gate.Work{Content: state.Content, NeedsSpec: state.NeedsSpec(state.Branch)}
	if !state.Content.Empty() {
		if a.review, err = state.Reviewed(ctx); err != nil {
			return a, err
		}
		if state.Branch != "" {
			story, err := state.Story()
			if err != nil {
				return a, err
			}
			work.SpecApproved, work.NeedsAudit = story.Approved(), needsAudit(story)
		}
	}
	if work.NeedsAudit {
		if a.audit, err = state.Audited(ctx); err != nil {
			return a, err
		}
	}
	work.Reviewed, work.Audited = a.review != nil, a.audit != nil
	a.Decision = gate.Decide(work)
	return a, nil
}
