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
			next.State, next.Kind = repayment.View(req.State), kind
			next.repays, next.auditFollows = repayment, repayment.Audit && kind != record.Final
			outcome, err = review(ctx, next, ob)
			if err != nil || outcome.Result != Approved {
				return outcome, err
			}
		}
	}
	return outcome, nil
}

// repaymentOf finds the waivers that a prepared round repays, by their names.
func repaymentOf(ctx context.Context, state branch.State, names []string) (due.Repayment, error) {
	if len(names) == 0 {
		return due.Repayment{}, nil
	}
	repayments, err := due.Repayments(ctx, state)
	for _, repayment := range repayments {
		if slices.Contains(repayment.Names(), names[0]) {
			return repayment, err
		}
	}
	return due.Repayment{}, err
}
