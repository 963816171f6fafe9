package review

import (
	"context"

	"parecer/internal/gate/due"
	"parecer/internal/record"
)

// settle asks the gate what the round needs. It gives the outcome where that is no new round, and otherwise the round's scope.
func (b *Brief) settle(ctx context.Context, repays due.Repayment) (due.Scope, *Outcome, error) {
	need, err := due.Find(ctx, b.state, due.Ask{Kind: b.kind(), Inputs: b.Round.Inputs, Repays: repays})
	switch {
	case err != nil:
		return due.Scope{}, nil, err
	case need.Stored != nil:
		outcome, err := outcomeOf(ctx, b.state, *need.Stored)
		if err != nil {
			return due.Scope{}, nil, err
		}
		outcome.Earlier = true
		return due.Scope{}, &outcome, nil
	case !need.Due:
		return due.Scope{}, &Outcome{Result: NothingToReview, Round: record.Round{Subject: b.Round.Subject}}, nil
	}
	if b.kind().Series() == record.Change {
		b.Round.BuildsOn, err = b.state.BuildsOn(ctx, b.Round.Repays)
	}
	return need.Scope, nil, err
}
