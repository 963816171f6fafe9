package branch

import (
	"context"
	"path"

	"parecer/internal/gate"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
)

// Milestone is a commit that gave a story's plan its tasks, or ticked some of them. A task's work lies between two.
type Milestone struct {
	Commit git.ID
	Ticked []string // the tasks' numbers
}

// Milestones lists those of the branch, oldest first.
func (state State) Milestones(ctx context.Context, folder string) (milestones []Milestone, err error) {
	commits, err := state.Repo.Log(ctx, state.Base, state.Head, path.Join(folder, gate.PlanFile))
	if err != nil {
		return nil, err
	}
	before, err := state.PlanAt(ctx, folder, state.Base)
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		after, err := state.PlanAt(ctx, folder, commit.ID)
		if err != nil {
			return nil, err
		}
		milestone := Milestone{Commit: commit.ID}
		for _, task := range spec.Ticked(before, after) {
			milestone.Ticked = append(milestone.Ticked, task.Number)
		}
		if len(before.Tasks) == 0 && len(after.Tasks) > 0 || len(milestone.Ticked) > 0 {
			milestones = append(milestones, milestone)
		}
		before = after
	}
	return milestones, nil
}

// PlanAt is a story's plan in a commit. It has no tasks where the commit has none.
func (p *Project) PlanAt(ctx context.Context, folder string, commit git.ID) (spec.Plan, error) {
	plan, err := ReadPlan(p.Repo.Tree(ctx, commit), folder)
	if plan == nil {
		return spec.Plan{}, err
	}
	return *plan, err
}
