package review

import (
	"context"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/due"
	"parecer/internal/record"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
)

// Waive lets the content through unreviewed, on the record. It goes straight to Store.
func Waive(ctx context.Context, state branch.State, reason string, ob Observer) (Outcome, error) {
	if strings.TrimSpace(reason) == "" {
		return Outcome{}, msg.Usage(msg.WaiveNoReason())
	}
	if !state.Config.Gate.Waivers {
		return Outcome{}, msg.Blocked(msg.WaiveOff())
	}
	who, err := state.Repo.User(ctx)
	if err != nil {
		return Outcome{}, err
	}
	req, unlock, err := begin(ctx, Request{State: state, Kind: record.Change, callsNoModel: true}, ob)
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	brief, err := newBrief(ctx, req)
	if err != nil {
		return Outcome{}, err
	}
	need, err := due.Anew(ctx, req.State, due.Ask{Kind: record.Change})
	if err != nil {
		return Outcome{}, err
	}
	stuck, err := brief.isStuck(ctx)
	if err != nil {
		return Outcome{}, err
	}
	if !need.Due && !stuck {
		return Outcome{Result: NothingToReview}, nil
	}
	brief.Round.Steps, err = req.State.Steps(ctx, need.From)
	if err != nil {
		return Outcome{}, err
	}
	brief.Round.BuildsOn, err = req.State.BuildsOn(ctx, nil)
	if err != nil {
		return Outcome{}, err
	}
	reason, _ = secret.Mask(strings.TrimSpace(reason))
	brief.Round.Waiver = &record.Waiver{Reason: reason, Who: who, Files: need.Paths()}
	outcome, err := finish(ctx, brief, TestRun{}, Answers{}, ob)
	if err != nil {
		return Outcome{}, err
	}
	log(req.State, outcome, 0, ob)
	return outcome, nil
}

// isStuck reports whether the story lacks its audit, or something stands in the way of the next round.
func (b Brief) isStuck(ctx context.Context) (bool, error) {
	for _, kind := range []record.Kind{record.Change, record.Final, record.Plan, record.Tests} {
		standing, err := b.state.Standing(ctx, kind)
		if err != nil {
			return false, err
		}
		if standing.Used > 0 {
			return true, nil
		}
	}
	if hasUnreadReply(b.state) {
		return true, nil
	}
	assessed, err := b.state.Assess(ctx, gate.Verify)
	return assessed.AuditDue && !assessed.Audited, err
}
