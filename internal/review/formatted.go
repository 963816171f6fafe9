package review

import (
	"context"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/due"
	"parecer/internal/record"
)

// CarryOver stores a round that extends a passing one to the content as a formatter
// rewrote it. No model is called. A waiver stays a waiver, so that nothing reads as reviewed that was not.
func CarryOver(ctx context.Context, state branch.State, from record.Round, ob Observer) error {
	req, unlock, err := begin(ctx, Request{State: state, Kind: record.Change, callsNoModel: true}, ob)
	if err != nil {
		return err
	}
	defer unlock()
	brief, err := newBrief(ctx, req)
	if err != nil {
		return err
	}
	need, err := due.Anew(ctx, req.State, due.Ask{Kind: from.Subject.Kind()})
	if err != nil {
		return err
	}
	brief.Round.Steps, err = req.State.Steps(ctx, need.From)
	if err != nil {
		return err
	}
	brief.Round.Subject, brief.Round.FormattedFrom = from.Subject, from.Dir
	brief.Round.Waiver, brief.Round.NoCall = from.Waiver, from.Waiver == nil
	brief.Round.BuildsOn, err = req.State.BuildsOn(ctx, nil)
	if err != nil {
		return err
	}
	if from.Subject.Kind() == record.Final {
		brief.Round.BuildsOn = new(gate.LeniencyOf(from))
	}
	_, err = Store(ctx, brief, TestRun{}, Answers{}, ob)
	return err
}
