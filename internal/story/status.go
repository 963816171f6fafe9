package story

import (
	"context"

	"parecer/internal/backend"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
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
	return status, state.Advise(ctx, err)
}

func statusOf(ctx context.Context, state branch.State, setup Setup) (render.Status, error) {
	s := survey{State: state, setup: setup, Status: render.Status{Branch: state.Branch, Reviewed: state.Content.Empty()}}
	if state.Branch != "" {
		if err := s.read(ctx); err != nil {
			return render.Status{}, err
		}
		if err := s.readLooseEnds(ctx); err != nil {
			return render.Status{}, err
		}
		if err := s.readRemote(ctx); err != nil {
			return render.Status{}, err
		}
		if err := s.readOwed(ctx); err != nil {
			return render.Status{}, err
		}
		if err := s.readBackground(ctx); err != nil {
			return render.Status{}, err
		}
		s.Task = s.taskAtHand()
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

// survey is a status that is being worked out, with the facts that it rests on.
type survey struct {
	branch.State
	render.Status
	setup Setup

	story      branch.Story
	assessed   branch.Assessment
	failed     *record.Round // the latest round, where it did not pass
	lastPassed *record.Round // the latest that passed some work
	waiting    string        // a round, or a decision on it, that the records branch lacks
	unsent     bool          // the remote has the reviewed work, and not its records
}

func (s *survey) read(ctx context.Context) (err error) {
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
	fresh, err := state.Fresh(ctx, "")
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
		// Content that has gone back to what passed leaves a later failure behind.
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
