package review

import (
	"context"
	"slices"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/due"
	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// Repay reviews what open waivers let through: the code, and then the final audit where a
// waiver stands for it. It stops at the first round that does not pass. review is Run or WritePrompts.
func Repay(ctx context.Context, req Request, ob Observer, review func(context.Context, Request, Observer) (Outcome, error)) (Outcome, error) {
	repayments, err := due.Repayments(ctx, req.State)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	if len(repayments) > 0 && req.State.IsProtected(req.State.Branch) {
		return Outcome{Result: Failed}, msg.Usage(msg.RepayProtected(req.State.Branch))
	}
	outcome := Outcome{Result: NothingToReview, Round: record.Round{Subject: record.Subject(record.Change)}}
	for _, repayment := range repayments {
		var kinds []record.Kind
		if repayment.Code {
			kinds = append(kinds, record.Change)
		}
		if repayment.Audit {
			kinds = append(kinds, record.Final)
		}
		for _, kind := range kinds {
			next := req
			next.State, next.Kind, next.debt = repayment.View(req.State), kind, debt{repayment, repayment.Audit && kind != record.Final}
			outcome, err = review(ctx, next, ob)
			if err != nil || outcome.Result != Approved {
				return outcome, err
			}
		}
	}
	return outcome, nil
}

// debt is the waivers that a round repays.
type debt struct {
	due.Repayment
	auditFollows bool
}

func (d debt) owed() bool      { return d.Any() }
func (d debt) names() []string { return d.Names() }

// debtNamed finds the waivers that a prepared round repays.
func debtNamed(ctx context.Context, state *branch.State, names []string) (debt, error) {
	if len(names) == 0 {
		return debt{}, nil
	}
	repayments, err := due.Repayments(ctx, state)
	for _, repayment := range repayments {
		if slices.Contains(repayment.Names(), names[0]) {
			return debt{Repayment: repayment}, err
		}
	}
	return debt{}, err
}
