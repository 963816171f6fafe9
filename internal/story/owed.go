package story

import (
	"context"
	"slices"

	"parecer/internal/sys/git"
)

// readOwed finds the tasks that were committed as done after the last passing review, as happens when the quota has run out.
func (s *survey) readOwed(ctx context.Context) error {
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
func (s *survey) wasReviewed(ctx context.Context, commit git.ID) (bool, error) {
	if s.lastPassed != nil && s.lastPassed.Head != "" {
		// A round's head may be gone after a rebase, and then it shows nothing.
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
