// Package review runs a round: it builds one context, calls the reviewers in
// parallel, and stores what they said and what people decided.
package review

import (
	"context"
	"os"
	"time"

	"parecer/internal/backend"
	"parecer/internal/branch"
	"parecer/internal/msg"
	"parecer/internal/record"
)

// The most parts that a change may be split into.
const (
	MaxParts     = 40
	MaxHookParts = 4 // a hook runs unasked, so it spends less
)

// Observer follows a round for the user.
type Observer interface {
	Text(msg.Message) string
	Note(msg.Message)
	Warn(msg.Message)
	// Rows shows a row for each reviewer, until done is called.
	Rows(names []string) (set func(row int, state msg.Message, final bool), done func())
}

// Request asks for one round on some content.
type Request struct {
	State   *branch.State
	Kind    record.Kind
	Tasks   []string // their numbers, for a task round; the last names it
	Author  string   // the author's family, where the user gave it
	InHook  bool
	NoModel bool // refuse where a model would be called
}

// Run gives the round for the request: the stored one where there is one, else a new one.
// An error means no verdict; Outcome.Refusal says whether a verdict blocks.
func Run(ctx context.Context, req Request, ob Observer) (Outcome, error) {
	return attempt(ctx, req, ob, func(j *job) (Outcome, error) {
		if req.NoModel {
			return Outcome{}, msg.Blocked(msg.ReviewNoModel(req.Command()))
		}
		seats, err := j.seat(ctx)
		if err != nil {
			return Outcome{}, err
		}
		if err := j.ask(ctx, seats); err != nil {
			return Outcome{}, err
		}
		return j.finish(ctx)
	})
}

// attempt does all that needs no reviewer, then calls review if one is still needed.
func attempt(ctx context.Context, req Request, ob Observer, review func(*job) (Outcome, error)) (Outcome, error) {
	j, err := begin(ctx, req, ob)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	return j.conclude(ctx, time.Now(), func() (Outcome, error) { return j.work(ctx, review) })
}

// conclude does the work unless the question is settled, logs how it went, and gives up the lock.
func (j *job) conclude(ctx context.Context, started time.Time, work func() (Outcome, error)) (Outcome, error) {
	defer j.unlock()
	if outcome, err := j.settled(ctx); err != nil {
		return j.failed(), err
	} else if outcome != nil {
		return *outcome, nil
	}
	outcome, err := work()
	if err != nil {
		outcome = j.failed()
	}
	if outcome.Result != Waiting {
		j.log(outcome, time.Since(started))
	}
	return outcome, err
}

func (j *job) work(ctx context.Context, review func(*job) (Outcome, error)) (Outcome, error) {
	if err := j.gather(ctx); err != nil {
		return Outcome{}, err
	}
	if len(j.files) > 0 {
		return review(j)
	}
	if err := j.runTests(ctx); err != nil {
		return Outcome{}, err
	}
	j.round.NoCall = true
	return j.finish(ctx)
}

// refuseNesting keeps a reviewer from starting a review.
func refuseNesting() error {
	if role := os.Getenv(backend.RoleVariable); role != "" {
		return msg.Usage(msg.ReviewNested(role))
	}
	return nil
}

// Command is how a person asks for this round.
func (r Request) Command() string {
	command := "parecer review"
	switch r.Kind {
	case record.Change:
	case record.Task:
		command += " --task " + r.Tasks[len(r.Tasks)-1]
	default:
		command += " --" + string(r.Kind)
	}
	if r.State.Source == branch.Staged {
		command += " --staged"
	}
	return command
}
