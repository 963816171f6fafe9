package review

import (
	"context"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
)

// Choice is a person's decision, as they give it.
type Choice struct {
	Action   record.Action
	Finding  string // its id
	Reason   string
	Place    string          // of an added finding
	Severity record.Severity // of an added finding
}

// IsReason reports whether an answer to "why?" says something. A letter or two is only a way past the question.
func IsReason(answer string) bool {
	return utf8.RuneCountInString(strings.Join(strings.FieldsFunc(answer, func(r rune) bool { return !unicode.IsLetter(r) }), "")) > 2
}

// Latest is the round that triage is about.
func Latest(ctx context.Context, state branch.State) (Outcome, error) {
	round, err := state.Latest(ctx)
	if err != nil {
		return Outcome{}, err
	}
	if round == nil {
		return Outcome{}, msg.Usage(msg.TriageNoRound())
	}
	return outcomeOf(ctx, state, *round)
}

// Triage appends a decision to a round and judges the round again.
func Triage(ctx context.Context, state branch.State, on Outcome, choice Choice, ob Observer) (Outcome, error) {
	if err := state.LearnSecrets(ctx); err != nil {
		return on, err
	}
	choice.Reason, _ = secret.Mask(strings.TrimSpace(choice.Reason))
	decision, err := decide(on, choice)
	if err != nil {
		return on, err
	}
	decision.Who, err = state.Repo.User(ctx)
	if err != nil {
		return on, err
	}
	decision.When = time.Now().UTC().Truncate(time.Second)
	err = writing(ctx, state, ob, func() error {
		stored, err := state.Rounds().Load(on.Round.Dir)
		if err != nil {
			return err
		}
		if err := stored.Decide(decision); err != nil {
			return err
		}
		return state.Rounds().Keep(ctx, stored, state.Branch)
	})
	if err != nil {
		return on, err
	}
	return reread(ctx, state, on.Round.Dir)
}

func decide(on Outcome, choice Choice) (record.Decision, error) {
	if choice.Reason == "" && (choice.Action == record.Reject || choice.Action == record.Add) {
		command := strings.TrimSpace("parecer triage " + string(choice.Action) + " " + choice.Finding)
		return record.Decision{}, msg.Usage(msg.TriageNoReason(command))
	}
	switch choice.Action {
	case record.AnotherRound:
		if on.Result != NeedsPerson {
			return record.Decision{}, msg.Usage(msg.TriageNotCapped(on.Standing.Cap, on.Standing.Used))
		}
		return record.Decision{Action: choice.Action, Reason: choice.Reason}, nil
	case record.Add:
		if on.Result == Waived {
			return record.Decision{}, msg.Usage(msg.TriageWaived())
		}
		return record.Decision{
			Finding: "F" + strconv.Itoa(len(on.Verdict.Findings)+1), Place: choice.Place, Problem: choice.Reason,
			Action: choice.Action, Severity: choice.Severity,
		}, nil
	}
	chosen, found := on.Verdict.Find(choice.Finding)
	if !found {
		return record.Decision{}, msg.Usage(msg.TriageNoFinding(on.Round.Dir, choice.Finding, len(on.Verdict.Findings)))
	}
	return verdict.Decide(chosen, choice.Action, choice.Reason), nil
}
