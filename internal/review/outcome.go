package review

import (
	"context"
	"slices"
	"strconv"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
)

// Result is how a request for a round ended.
type Result string

// The results, as "review --json" names them.
const (
	Approved        Result = "approved"
	Changes         Result = "changes"
	NeedsPerson     Result = "needs-person"
	Waived          Result = "waived"
	NothingToReview Result = "nothing-to-review"
	Failed          Result = "failed"
	Waiting         Result = "waiting"
)

// Outcome is a result with the round behind it. Round.Dir is empty when none is stored.
type Outcome struct {
	Result   Result
	Round    record.Round
	Verdict  verdict.Verdict
	Standing branch.Standing
	Earlier  bool     // the round was stored before this request
	Awaited  []Prompt // under Waiting, the replies still to be recorded
}

// reread judges a round from its files, as every later command will.
func reread(ctx context.Context, state branch.State, dir string) (Outcome, error) {
	state = state.WithLocalRecords(ctx)
	name, _ := store.ParseName(dir)
	rounds, err := state.Rounds().Read([]store.Name{name})
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	if len(rounds) == 0 {
		return Outcome{Result: Failed}, store.Altered(dir)
	}
	return outcomeOf(ctx, state, rounds[0])
}

// outcomeOf judges a stored round.
func outcomeOf(ctx context.Context, state branch.State, round record.Round) (Outcome, error) {
	standing, err := state.Standing(ctx, round.Subject.Kind())
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	o := judged(round, state.Config.Gate.BlockOn)
	o.Standing = standing
	if o.Result == Changes && standing.NeedsPerson() && slices.ContainsFunc(standing.Failed, func(r record.Round) bool { return r.Dir == round.Dir }) {
		o.Result = NeedsPerson
	}
	return o, nil
}

// judged is the outcome of a round by itself, whatever came before it.
func judged(round record.Round, blockOn record.Severity) Outcome {
	o := Outcome{Result: Changes, Round: round, Verdict: verdict.Judge(round, blockOn)}
	switch {
	case round.Waiver != nil:
		o.Result = Waived
	case o.Verdict.Passed:
		o.Result = Approved
	}
	return o
}

// Refusal is the error for a verdict that blocks; nil for any other.
func (o Outcome) Refusal() error {
	used, limit := strconv.Itoa(o.Standing.Used), strconv.Itoa(o.Standing.Cap)
	switch o.Result {
	case Changes:
		if o.Round.Dir == "" {
			return msg.Blocked(msg.ReviewWouldBlock(len(o.Verdict.Blocking())))
		}
		return msg.Blocked(msg.ReviewChanges(limit, used, len(o.Verdict.Blocking())))
	case NeedsPerson:
		return msg.Person(msg.ReviewNeedsPerson(limit, used))
	default:
		return nil
	}
}
