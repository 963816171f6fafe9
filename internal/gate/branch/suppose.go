package branch

import (
	"context"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/sys/git"
)

// WithContent views another tree as if it were staged on the same commit, with the same rounds in sight.
func (state *State) WithContent(ctx context.Context, tree git.ID) (*State, error) {
	other := *state
	other.Tree, other.Source = state.Repo.Tree(ctx, tree), Staged
	other.story, other.composed = nil, nil
	return &other, other.measure(ctx)
}

// Grant is an assessment for verify, carried on after a round of that kind has passed and was not stored.
func (state *State) Grant(ctx context.Context, a Assessment, kind record.Kind) (Assessment, error) {
	if kind == record.Final {
		a.Audited = true
	} else {
		a.Reviewed = true
	}
	a.Decision = gate.Decide(gate.Verify, a.Work)
	if a.Decision != gate.Allowed {
		return a, nil
	}
	// Other stories in the range are looked at only once the branch itself lacks nothing.
	err := state.assessGuests(ctx, gate.Verify, &a)
	a.Decision = gate.Decide(gate.Verify, a.Work)
	return a, err
}
