package story

import (
	"context"
	"slices"

	"parecer/internal/backend"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/review/background"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
	"parecer/internal/ui/render"
)

// Setup is what status needs to know of the project's set-up.
type Setup struct {
	Prefix string // of the workflows' names
	Hooked bool
}

// Status says where the checked-out branch stands, work tree included, and what to do next.
func Status(ctx context.Context, state branch.State, setup Setup) (render.Status, error) {
	status, err := statusOf(ctx, state, setup)
	return status, state.ExplainAltered(ctx, err)
}

func statusOf(ctx context.Context, state branch.State, setup Setup) (render.Status, error) {
	s := statusReader{State: state, setup: setup, Status: render.Status{Branch: state.Branch, Reviewed: state.Content.Empty()}}
	if state.Branch != "" {
		for _, read := range []func(context.Context) error{s.readRounds, s.readReminders, s.readRemote, s.readOwed, s.readBackground} {
			if err := read(ctx); err != nil {
				return render.Status{}, err
			}
		}
		s.Task = s.currentTask()
	}
	s.Refusal, s.Status.Loosened = lastRefusal(state.Repo, state.Refs), state.Loosened(ctx)
	for _, today := range backend.RequestsToday(state.Config) {
		s.Requests = append(s.Requests, render.Requests(today))
	}
	for _, rule := range []func(context.Context) (*nextStep, error){
		s.needsSetup, s.needsRecordBack, s.needsRecordsPushed, s.needsStory, s.needsAnswerToFindings, s.needsWork, s.needsDelivery,
	} {
		next, err := rule(ctx)
		if err != nil {
			return render.Status{}, err
		}
		if next != nil {
			s.Step, s.Why, s.Next = next.step, next.why, next.command
			break
		}
	}
	return s.Status, nil
}

// statusReader is a status that is being worked out, with the facts that it rests on.
type statusReader struct {
	branch.State
	render.Status
	setup Setup

	story           branch.Story
	assessed        branch.Assessment
	failed          *record.Round // the latest round, if it did not pass
	lastPassed      *record.Round // the latest round that passed some code
	unpushedRound   string        // a round that the remote's records branch lacks, or lacks a decision on
	recordsUnpushed bool          // the remote has the reviewed work, but not the commit with its records
}

// readRounds reads the story, the gate's answer, and what the branch's rounds found.
func (s *statusReader) readRounds(ctx context.Context) (err error) {
	state := s.State
	s.story, err = state.Story()
	if err != nil {
		return err
	}
	s.Folder, s.Spec, s.Plan = s.story.Folder, s.story.Spec, s.story.Plan
	s.assessed, err = state.Assess(ctx, gate.Verify)
	if err != nil {
		return err
	}
	s.Reviewed = s.assessed.Reviewed
	fresh, err := state.Rounds().Fresh(ctx, "")
	if err != nil {
		return err
	}
	s.WaiversOpen = len(verdict.OpenWaivers(fresh, state.Config.Gate.BlockOn))
	for i, round := range fresh {
		if round.Subject.Kind().Series() == record.Change && state.Policy().Passes(round) {
			s.lastPassed = &fresh[i]
		}
	}
	latest, err := state.Latest(ctx)
	if err != nil {
		return err
	}
	kind := record.Change
	if latest != nil {
		// A failed round no longer matters once the content has gone back to what an earlier round passed.
		undone := s.Reviewed && latest.Subject.Kind().Series() == record.Change
		if judged := verdict.Judge(*latest, state.Config.Gate.BlockOn); !judged.Passed && !undone {
			s.failed, s.Findings, kind = latest, judged.Blocking(), latest.Subject.Kind()
		}
	}
	count, err := state.Standing(ctx, kind)
	if err != nil {
		return err
	}
	s.Used, s.Cap, s.Capped = count.Used, count.Cap, count.NeedsPerson()
	return nil
}

// readReminders finds what blocks nothing and is easily forgotten: accepted findings, criteria with no task, and tasks
// listed twice.
func (s *statusReader) readReminders(ctx context.Context) error {
	if s.Spec != nil && s.Plan != nil && len(s.Plan.Tasks) > 0 {
		s.Unplanned = spec.Unplanned(spec.Trace(*s.Spec, s.Plan, nil))
	}
	if s.Plan != nil {
		s.Repeated = s.Plan.Repeated()
	}
	open, err := s.OpenFindings(ctx)
	s.Accepted = slices.DeleteFunc(open, func(o verdict.Open) bool {
		shownAbove := o.Blocking && s.failed != nil && o.Round.Dir == s.failed.Dir
		return !o.Accepted() || shownAbove
	})
	return err
}

// readOwed finds the tasks that were committed as done after the last passing review, as happens when the quota has run out.
func (s *statusReader) readOwed(ctx context.Context) error {
	if s.Reviewed || s.Plan == nil || s.Plan.Done() == 0 {
		return nil
	}
	milestones, err := s.Milestones(ctx, s.Folder)
	if err != nil {
		return err
	}
	for _, milestone := range slices.Backward(milestones) {
		reviewed, err := s.wasReviewed(ctx, milestone.Commit)
		if err != nil || reviewed {
			return err
		}
		s.Owed = slices.Concat(milestone.Ticked, s.Owed)
	}
	return nil
}

// wasReviewed reports whether a commit's content has passed, or later work on top of it has.
func (s *statusReader) wasReviewed(ctx context.Context, commit git.ID) (bool, error) {
	if s.lastPassed != nil && s.lastPassed.Head != "" {
		// After a rebase, the commit that the round ran on may be gone. The commit's own coverage then decides.
		if included, _ := s.Repo.Contains(ctx, git.ID(s.lastPassed.Head), commit); included {
			return true, nil
		}
	}
	then, err := s.At(ctx, s.State.Branch, commit)
	if err != nil {
		return false, err
	}
	cover, err := then.WithLocalRecords(ctx).Coverage(ctx)
	return cover.Whole, err
}

// readBackground adds the background review, if it is about what the branch has committed.
func (s *statusReader) readBackground(ctx context.Context) error {
	job, found := background.Current(s.Repo)
	if !found || job.Branch != s.State.Branch {
		return nil
	}
	if job.Commit != s.Head {
		committed, err := s.At(ctx, job.Branch, s.Head)
		if err != nil || committed.Content.Fingerprint != job.Fingerprint {
			return err
		}
	}
	s.Background = job.Background
	return nil
}
