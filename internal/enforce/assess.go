package enforce

import (
	"context"

	"parecer/internal/branch"
	"parecer/internal/gate"
	"parecer/internal/record"
)

// assessment is the gate's decision on a push, with the rounds that it rests on.
type assessment struct {
	gate.Decision
	review, audit *record.Round
}

func assess(ctx context.Context, state *branch.State, _ func(branch.Story) bool) (assessment, error) {
	found, err := state.Assess(ctx, gate.Push)
	a := assessment{Decision: found.Decision}
	if len(found.Rounds) > 0 {
		a.review = &found.Rounds[len(found.Rounds)-1]
	}
	if len(found.Audits) > 0 {
		a.audit = &found.Audits[0]
	}
	return a, err
}
