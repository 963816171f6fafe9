package review

import (
	"context"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/due"
	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// settle asks the gate what the round needs. It gives the outcome where that is no new round, and otherwise the round's scope.
func (b *Brief) settle(ctx context.Context, owed debt) (scope, *Outcome, error) {
	need, err := due.Find(ctx, b.state, due.Ask{Kind: b.kind(), Inputs: b.Round.Inputs, Repays: owed.Repayment})
	switch {
	case err != nil:
		return scope{}, nil, err
	case need.Stored != nil:
		outcome, err := outcomeOf(ctx, b.state, *need.Stored)
		if err != nil {
			return scope{}, nil, err
		}
		outcome.Earlier = true
		return scope{}, &outcome, nil
	case !need.Due:
		return scope{}, &Outcome{Result: NothingToReview, Round: record.Round{Subject: b.Round.Subject}}, nil
	}
	if b.kind().Series() == record.Change {
		b.Round.BuildsOn, err = b.state.BuildsOn(ctx, b.Round.Repays)
	}
	return scope{need.From, need.Changes}, nil, err
}

// scope is the changes that a round is about, and the tree that they are measured from.
type scope struct {
	from    git.ID
	changes []diff.Change
}

func wholeBranch(state *branch.State) scope { return scope{state.Base, state.Content.Changes} }

func (s scope) onlyTests() scope {
	return scope{s.from, due.Scope{Changes: s.changes}.Only(diff.IsTest).Changes}
}
func (s scope) paths() []string { return due.Scope{Changes: s.changes}.Paths() }

func (b *Brief) findScope(ctx context.Context, owed debt) (scope, bool, error) {
	need, err := due.Anew(ctx, b.state, due.Ask{Kind: b.kind(), Repays: owed.Repayment})
	return scope{need.From, need.Changes}, need.Due, err
}

func (b *Brief) identifyPlan() error {
	inputs, hasEvidence, err := due.PlanInputs(b.state, b.story)
	b.Round.Inputs, b.Round.NoEvidence = inputs, !hasEvidence
	return err
}
