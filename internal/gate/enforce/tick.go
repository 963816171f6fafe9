package enforce

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// ticked lists the numbers of the tasks that the commit ticks.
func ticked(ctx context.Context, state *branch.State) ([]string, error) {
	story, err := state.Story()
	if err != nil {
		return nil, err
	}
	earlier, err := planAt(ctx, state, story.Folder, state.Head)
	if err != nil {
		return nil, err
	}
	if story.Plan == nil {
		return nil, nil
	}
	var numbers []string
	for _, task := range spec.Ticked(earlier, *story.Plan) {
		numbers = append(numbers, task.Number)
	}
	return numbers, nil
}

// planAt is a story's plan in a commit; one with no tasks where the commit has none.
func planAt(ctx context.Context, state *branch.State, folder string, commit git.ID) (spec.Plan, error) {
	plan, err := branch.ReadPlan(state.Repo.Tree(ctx, commit), folder)
	if plan == nil {
		return spec.Plan{}, err
	}
	return *plan, err
}

// checkTick refuses a tick that has no work behind it. A task that needs no code shows its work as evidence.
func checkTick(ctx context.Context, state *branch.State, task string, staged []diff.Change) error {
	if slices.ContainsFunc(staged, isWork) {
		return nil
	}
	story, err := state.Story()
	if err != nil {
		return err
	}
	since, planned, err := lastMilestone(ctx, state, story.Folder)
	if err != nil {
		return err
	}
	changes, err := state.Repo.Changes(ctx, since, state.Tree.ID)
	if err != nil {
		return err
	}
	// Evidence that came with the plan is about the plan.
	isEvidence := func(c diff.Change) bool { return path.Dir(c.Path) == path.Join(story.Folder, gate.Evidence) }
	if slices.ContainsFunc(changes, isWork) || planned && slices.ContainsFunc(changes, isEvidence) {
		return nil
	}
	// Earlier work may well have done this task too. That is for a person to say.
	_, isAgent := aitool.Calling(os.Getenv)
	inBase, err := planAt(ctx, state, story.Folder, state.Base)
	if err != nil {
		return err
	}
	if !isAgent && (slices.ContainsFunc(state.Changes, isWork) || len(inBase.Tasks) > 0) {
		return nil
	}
	return msg.Blocked(msg.PushIdleTick(path.Join(story.Folder, gate.PlanFile), task))
}

func isWork(c diff.Change) bool { return !strings.HasPrefix(c.Path, gate.Specs+"/") }

// lastMilestone is the newest commit of the branch that brought the plan or ticked a task in it, else the base.
// planned says that there was a plan by then.
func lastMilestone(ctx context.Context, state *branch.State, folder string) (commit git.ID, planned bool, err error) {
	edits, err := state.Repo.Log(ctx, state.Base, state.Head, path.Join(folder, gate.PlanFile))
	if err != nil {
		return "", false, err
	}
	commit = state.Base
	before, err := planAt(ctx, state, folder, commit)
	if err != nil {
		return "", false, err
	}
	for _, edit := range edits {
		after, err := planAt(ctx, state, folder, edit.ID)
		if err != nil {
			return "", false, err
		}
		if len(before.Tasks) == 0 || after.Done() > before.Done() {
			commit = edit.ID
		}
		before = after
	}
	return commit, len(before.Tasks) > 0, nil
}
