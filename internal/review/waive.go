package review

import (
	"context"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/secret"
)

// Waive lets the viewed content through unreviewed, on the record.
func Waive(ctx context.Context, view *branch.State, reason string, ob Observer) (Outcome, error) {
	if strings.TrimSpace(reason) == "" {
		return Outcome{}, msg.Usage(msg.WaiveNoReason())
	}
	if !view.Config.Gate.Waivers {
		return Outcome{}, msg.Blocked(msg.WaiveOff())
	}
	who, err := view.Repo.User(ctx)
	if err != nil {
		return Outcome{}, err
	}
	j, err := begin(ctx, Request{State: view, Kind: record.Change}, ob)
	if err != nil {
		return Outcome{}, err
	}
	defer j.unlock()
	if needed, err := j.needsWaiver(ctx); err != nil || !needed {
		return Outcome{Result: NothingToReview}, err
	}
	reason, _ = secret.Mask(strings.TrimSpace(reason))
	j.round.Waiver = &record.Waiver{Reason: reason, Who: who}
	outcome, err := j.finish(ctx)
	if err == nil {
		j.log(outcome, 0)
	}
	return outcome, err
}

// needsWaiver reports whether the content lacks a round, or a failed round stands in the way of the next.
func (j *job) needsWaiver(ctx context.Context) (bool, error) {
	for _, kind := range []record.Kind{record.Change, record.Final, record.Plan, record.Tests} {
		if standing, err := j.State.Standing(ctx, kind); err != nil || standing.Used > 0 {
			return true, err
		}
	}
	if j.State.Content.Empty() {
		return false, nil
	}
	round, err := j.State.Reviewed(ctx)
	if round != nil && j.story.Spec != nil {
		round, err = j.State.Audited(ctx)
	}
	return round == nil, err
}
