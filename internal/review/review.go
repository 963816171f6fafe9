package review

import (
	"context"
	"os"
	"time"

	"parecer/internal/backend"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/due"
	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/text/msg"
)

// The most parts that a change may be split into.
const (
	MaxParts     = 40
	MaxHookParts = 4 // a hook runs unasked, so it spends less
)

// Version is the release that rounds are stored with. The entry layer sets it.
var Version = "dev"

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
	State   branch.State
	Kind    record.Kind
	Tasks   []string // their numbers, for a task round; the last names it
	Author  string   // the author's family, where the user gave it
	InHook  bool
	NoModel bool // refuse where a model would be called

	who          string        // git's user
	repays       due.Repayment // the waivers that "review --waived" is about
	auditFollows bool          // they stand for the final audit too, which this round is not
	inBackground bool
	callsNoModel bool // it stores a waiver or a formatter's rewrite, so it has no use for a review under way
}

// Command is how a person asks for this round.
func (r Request) Command() string {
	command := "parecer review"
	switch {
	case r.repays.Any():
		command += " --waived"
	case r.Kind == record.Task:
		command += " --task " + r.Tasks[len(r.Tasks)-1]
	case r.Kind != record.Change:
		command += " --" + string(r.Kind)
	}
	if r.State.Source == branch.Staged {
		command += " --staged"
	}
	return command
}

// WarmUp loads the tables that a round will need, for a caller that is about to wait for git.
func WarmUp() {
	branch.WarmUp(true)
	panel.WarmUp()
}

// Run gives the round for the request: the stored one where there is one, else a new one.
// An error means no verdict; Outcome.Refusal says whether a verdict blocks.
func Run(ctx context.Context, req Request, ob Observer) (Outcome, error) {
	// The files are read while the round is prepared, so that no reviewer waits for that.
	content := roundCopies(ctx, req.State.Repo, req.State.Tree, req.Kind)
	defer content.discard()
	return attempt(ctx, req, ob, func(brief Brief) (Outcome, error) {
		switch isFirstTry := brief.keptReplies().isEmpty(); {
		case isFirstTry && req.NoModel:
			return brief.failed(nil), msg.Blocked(msg.ReviewNoModel(brief.command))
		case isFirstTry && brief.needsCopy():
			content.start()
		}
		run, err := Test(ctx, brief, ob)
		if err != nil {
			return brief.failed(nil), err
		}
		answers, err := brief.ask(ctx, run, workplaces{content: content}, ob)
		if err != nil {
			return brief.failed(answers.Failures), err
		}
		return finish(ctx, brief, run, answers, ob)
	})
}

// attempt takes the round lock and prepares the round. It calls review only if there is something to ask a reviewer, and
// logs the result.
func attempt(ctx context.Context, req Request, ob Observer, review func(Brief) (Outcome, error)) (Outcome, error) {
	req, unlock, err := begin(ctx, req, ob)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	defer unlock()
	started := time.Now()
	brief, settled, err := Prepare(ctx, req, ob)
	if settled != nil {
		return *settled, putBack(ctx, req, settled.Round)
	}
	outcome := brief.failed(nil)
	switch {
	case err != nil && brief.Round.Subject == "":
		return outcome, err // the request was wrong, so no review was tried
	case err != nil:
	case len(brief.files) == 0:
		outcome, err = withoutCall(ctx, brief, ob)
	default:
		outcome, err = review(brief)
	}
	log(req.State, outcome, time.Since(started), ob)
	return outcome, err
}

// putBack writes a stored round into the work tree again, where a clean or an interrupted review has left it only in the git directory.
func putBack(ctx context.Context, req Request, round record.Round) error {
	if req.InHook || req.State.Source == branch.Committed || round.Dir == "" {
		return nil // A commit and a push gather their records themselves.
	}
	return req.State.Rounds().PutBack(ctx, round)
}

// begin takes the round lock, and gives the request with the records read afresh:
// whoever held the lock may have stored the very round that is asked for.
func begin(ctx context.Context, req Request, ob Observer) (fresh Request, unlock func(), err error) {
	if err := refuseNesting(); err != nil {
		return req, nil, err
	}
	req.who, _ = req.State.Repo.User(ctx) // a machine where git has no user can still review
	stopOtherBackground(req)
	unlock, err = lockRound(ctx, req, ob)
	if err != nil {
		return req, nil, err
	}
	req.State = req.State.WithLocalRecords(ctx)
	return req, unlock, nil
}

// withoutCall runs the tests for a round with nothing to send. It stores the round only where the gate needs one.
func withoutCall(ctx context.Context, brief Brief, ob Observer) (Outcome, error) {
	run, err := Test(ctx, brief, ob)
	if err != nil {
		return brief.failed(nil), err
	}
	covered, err := brief.state.Coverage(ctx)
	if err != nil {
		return brief.failed(nil), err
	}
	// A task's round is stored all the same, since it is what lets the task be ticked.
	if covered.NothingToRead && brief.kind() == record.Change && len(brief.Round.Repays)+len(run.findings) == 0 {
		return Outcome{Result: NothingToReview, Round: record.Round{Subject: brief.Round.Subject, Tests: run.Result, Unread: covered.Unread}}, nil
	}
	brief.Round.NoCall = true
	return finish(ctx, brief, run, Answers{}, ob)
}

// finish stores the round, and judges it from its files.
func finish(ctx context.Context, brief Brief, run TestRun, answers Answers, ob Observer) (Outcome, error) {
	round, err := Store(ctx, brief, run, answers, ob)
	if err != nil {
		return brief.failed(answers.Failures), err
	}
	return reread(ctx, brief.state, round.Dir)
}

// refuseNesting keeps a reviewer from starting a review.
func refuseNesting() error {
	if role := os.Getenv(backend.RoleVariable); role != "" {
		return msg.Usage(msg.ReviewNested(role))
	}
	return nil
}
