package story

import (
	"context"
	"path"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
)

// planEdit is a commit that brought a story's plan, or ticked tasks in it.
type planEdit struct {
	commit git.ID
	ticked []string // the tasks' numbers
}

// planEdits lists those commits of the branch, oldest first.
func planEdits(ctx context.Context, state *branch.State, folder string) ([]planEdit, error) {
	commits, err := state.Repo.Log(ctx, state.Base, state.Head, path.Join(folder, gate.PlanFile))
	if err != nil {
		return nil, err
	}
	var edits []planEdit
	before, err := branch.ReadPlan(state.Repo.Tree(ctx, state.Base), folder)
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		after, err := branch.ReadPlan(state.Repo.Tree(ctx, commit.ID), folder)
		if err != nil {
			return nil, err
		}
		if after == nil {
			continue
		}
		edit, isFirst := planEdit{commit: commit.ID}, before == nil
		if isFirst {
			before = &spec.Plan{}
		}
		for _, task := range spec.Ticked(*before, *after) {
			edit.ticked = append(edit.ticked, task.Number)
		}
		if isFirst || len(edit.ticked) > 0 {
			edits = append(edits, edit)
		}
		before = after
	}
	return edits, nil
}

// readOwed finds the tasks that were committed as done after the last passing review, as happens when the quota has run out.
func (s *survey) readOwed(ctx context.Context) error {
	if s.Status.Reviewed || s.Plan == nil || s.Plan.Done() == 0 {
		return nil
	}
	edits, err := planEdits(ctx, s.State, s.Folder)
	if err != nil {
		return err
	}
	for _, edit := range slices.Backward(edits) {
		reviewed, err := s.wasReviewed(ctx, edit.commit)
		if err != nil || reviewed {
			return err
		}
		s.Owed = slices.Concat(edit.ticked, s.Owed)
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
