package review

import (
	"context"
	"slices"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/review/background"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// A background review is a round without its last step. The replies stay kept, so
// the next push or review of that content finds them, and stores the round with no call.

// StartInBackground has a commit reviewed in a detached process, in place of any earlier one.
func StartInBackground(ctx context.Context, req Request, ob Observer) error {
	state := req.State
	job := background.Job{Branch: state.Branch, Commit: state.Head, Fingerprint: state.Content.Fingerprint, Kind: req.Kind}
	// A commit that leaves the reviewed content as it was must not end a call that is paid for.
	now, _ := background.Current(state.Repo)
	same := now.Branch == job.Branch && now.Fingerprint == job.Fingerprint && now.Kind == job.Kind
	if same && (now.State == render.BackgroundRunning || now.State == render.BackgroundReady) {
		return nil
	}
	story, err := state.Story()
	if err != nil {
		return err
	}
	b := Brief{state: state, story: story, command: req.Command(), Round: record.Round{Subject: record.Subject(req.Kind)}}
	blocked := slices.DeleteFunc(b.unrecorded(nil), func(r record.Round) bool {
		return len(verdict.Judge(r, state.Config.Gate.BlockOn).Blocking()) == 0
	})
	// These results count toward no cap, so without a pause they could spend a day's quota.
	if _, limit := state.Config.Review.For(req.Kind); len(blocked) >= limit {
		job.State = render.BackgroundPaused
		ob.Note(msg.BackgroundPausedNow())
		return background.Replace(state.Repo, job)
	}
	job.State = render.BackgroundRunning
	if err := background.Replace(state.Repo, job); err != nil {
		return err
	}
	ob.Note(msg.BackgroundStarted())
	return nil
}

// RunInBackground is the work of that process.
func RunInBackground(ctx context.Context, req Request, ob Observer) (render.Background, error) {
	req.InHook, req.inBackground = true, true
	req, unlock, err := begin(ctx, req, ob)
	if err != nil {
		return render.Background{}, err
	}
	defer unlock()
	b, settled, err := Prepare(ctx, req, ob)
	if err != nil || settled != nil || len(b.files) == 0 {
		return render.Background{}, err
	}
	run, err := Test(ctx, b, ob)
	if err != nil {
		return render.Background{}, err
	}
	content := roundCopies(ctx, b.state.Repo, b.state.Tree, req.Kind)
	defer content.discard()
	outcome, err := b.opinion(ctx, run, workplaces{content: content}, ob)
	if err != nil {
		return render.Background{}, err
	}
	if outcome.Verdict.Passed {
		b.forgetUnrecorded(b.state.Content.Fingerprint)
	}
	return render.Background{State: render.BackgroundReady, Findings: outcome.Verdict.Findings}, nil
}

// stopOtherBackground stops a background review that would only make this request wait. One of the same content is joined instead.
func stopOtherBackground(req Request) {
	job, _ := background.Current(req.State.Repo)
	joins := job.Fingerprint == req.State.Content.Fingerprint && job.Kind.Series() == req.Kind.Series() && !req.callsNoModel
	if job.State == render.BackgroundRunning && !req.inBackground && !joins {
		background.Stop(req.State.Repo)
	}
}

// endBackground forgets the background review that a stored round has used up, and ends a pause.
func (b Brief) endBackground() {
	job, _ := background.Current(b.state.Repo)
	usedUp := job.Fingerprint == b.Round.Fingerprint && job.Kind.Series() == b.kind().Series()
	if usedUp || job.State == render.BackgroundPaused {
		background.Stop(b.state.Repo)
	}
}
