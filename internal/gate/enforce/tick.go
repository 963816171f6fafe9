package enforce

import (
	"context"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/story/spec"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// ticked lists the numbers of the tasks that the commit ticks.
func ticked(ctx context.Context, state branch.State) ([]string, error) {
	story, err := state.Story()
	if err != nil {
		return nil, err
	}
	earlier, err := state.PlanAt(ctx, story.Folder, state.Head)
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

// checkTick refuses to tick a task in the plan when nothing was done since the last tick. For a task that needs no code, a
// file of evidence counts as work.
func checkTick(ctx context.Context, state branch.State, task string, staged []diff.Change) error {
	if slices.ContainsFunc(staged, isWork) {
		return nil
	}
	story, err := state.Story()
	if err != nil {
		return err
	}
	inBase, err := state.PlanAt(ctx, story.Folder, state.Base)
	if err != nil {
		return err
	}
	milestones, err := state.Milestones(ctx, story.Folder)
	if err != nil {
		return err
	}
	since, planned := state.Base, len(inBase.Tasks) > 0
	if len(milestones) > 0 {
		since, planned = milestones[len(milestones)-1].Commit, true
	}
	changes, err := state.Repo.Changes(ctx, since, state.Tree.ID)
	if err != nil {
		return err
	}
	// Evidence that was committed with the plan supports the plan, and is no work on a task.
	isEvidence := func(c diff.Change) bool { return path.Dir(c.Path) == path.Join(story.Folder, gate.Evidence) }
	if slices.ContainsFunc(changes, isWork) || planned && slices.ContainsFunc(changes, isEvidence) {
		return nil
	}
	// Earlier work may well have done this task too. That is for a person to say.
	isAgent := aitool.CallerOf(ctx).IsAgent()
	if !isAgent && (slices.ContainsFunc(state.Changes, isWork) || len(inBase.Tasks) > 0) {
		return nil
	}
	return msg.Blocked(msg.PushIdleTick(path.Join(story.Folder, gate.PlanFile), task))
}

func isWork(c diff.Change) bool { return !strings.HasPrefix(c.Path, gate.Specs+"/") }
