package story

import (
	"cmp"
	"context"
	"io"
	"os"
	"path"
	"slices"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/review/panel"
	"parecer/internal/setup/agents"
	"parecer/internal/story/spec"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// Task gathers all that an agent needs for the next step of a task. number is "" for the task at hand.
func Task(ctx context.Context, state branch.State, setup Setup, number string) (render.Task, error) {
	status, err := Status(ctx, state, setup)
	if err != nil {
		return render.Task{}, err
	}
	out := render.Task{Status: status, Action: render.ActionNone, Prefix: setup.Prefix, Test: state.Config.Project.Test}
	inTasks := slices.Contains([]render.Step{render.StepTask, render.StepReview, render.StepTriage, render.StepCommit}, status.Step)
	if !inTasks || number == "" && status.Task == "" {
		return out, nil
	}
	story, task, err := findTask(state, cmp.Or(number, status.Task))
	if err != nil {
		return out, err
	}
	out.Task, out.Action = &task, actionOf(status, task)
	if task.Number != status.Task && out.Action != render.ActionTriage {
		out.Status.Findings = nil // They are another task's to fix.
	}
	if out.Action == render.ActionBuild && KeptLesson(ctx, state, Question{Topic: Before, Task: task.Number}, nil) == "" {
		out.Action = render.ActionExplain
	}
	out.Criteria, out.Background = taskContext(state, story, task)
	implementer, err := roleOf(state, implementerOf(state.Config))
	if err != nil {
		return out, err
	}
	out.Role, out.RoleText = implementer.Name, implementer.Text
	rules, err := agents.Rules(state.Tree)
	for _, rule := range rules {
		out.Rules = append(out.Rules, render.Rule{Path: rule.Path, Text: rule.Body})
	}
	return out, err
}

// roleOf reads a role of the project, or the built-in one where the project has none of that name.
func roleOf(state branch.State, name string) (panel.Reviewer, error) {
	return panel.Fixed(state.Tree, state.Config).Role(name)
}

// implementerOf is the role that builds tasks: the built-in name where that may write, else the project's first writer.
func implementerOf(cfg config.Config) string {
	name := config.Roles(cfg.Language).Implementer
	if len(cfg.Writers) == 0 || slices.Contains(cfg.Writers, name) {
		return name
	}
	return cfg.Writers[0]
}

func actionOf(status render.Status, task spec.Task) render.Action {
	atHand := task.Number == status.Task
	switch {
	case status.Step == render.StepTriage:
		return render.ActionTriage
	case !atHand && task.Done:
		return render.ActionNone
	case !atHand:
		return render.ActionBuild
	case status.Why.Is(msg.StatusWhyFixID):
		return render.ActionFix
	case status.Step == render.StepReview:
		return render.ActionReview
	case status.Why.Is(msg.StatusWhyTickID):
		return render.ActionCommit
	}
	return render.ActionBuild
}

// findTask finds a task of the branch's plan by its number. For "" it is the first that is not done.
func findTask(state branch.State, number string) (branch.Story, spec.Task, error) {
	story, err := state.Story()
	if err != nil {
		return story, spec.Task{}, err
	}
	if story.Plan != nil {
		if task, found := story.Plan.Task(number); found {
			return story, task, nil
		}
		if next := story.Plan.Next(); number == "" && next != nil {
			return story, *next, nil
		}
	}
	if number == "" {
		return story, spec.Task{}, msg.Usage(msg.TaskNoneAtHand())
	}
	return story, spec.Task{}, msg.Usage(msg.TaskUnknown(path.Join(story.Folder, gate.PlanFile), number))
}

// taskContext gives the criteria that a task covers, and what the spec and the plan say besides their criteria and tasks.
func taskContext(state branch.State, story branch.Story, task spec.Task) (criteria []spec.Link, background string) {
	var tasks []string
	for _, other := range story.Plan.Tasks {
		tasks = append(tasks, other.Text)
	}
	plan, _ := disk.ReadText(state.Tree, path.Join(story.Folder, gate.PlanFile)) // It has been read once already.
	background = spec.Prose(plan, tasks...)
	if story.Spec == nil {
		return nil, background
	}
	all := spec.Trace(*story.Spec, story.Plan, nil)
	criteria = slices.DeleteFunc(slices.Clone(all), func(l spec.Link) bool { return !slices.Contains(l.Tasks, task.Number) })
	if len(criteria) == 0 {
		// The plan names none for this task, so it may cover any that no other task does.
		criteria = spec.Unplanned(all)
	}
	return criteria, spec.Prose(story.SpecText, story.Spec.Criteria...) + "\n\n" + background
}

// CommitTask ticks a task and commits all the work with it. The hooks run as for any commit, and write to output.
func CommitTask(ctx context.Context, state branch.State, number string, ob Observer, output io.Writer) error {
	story, task, err := findTask(state, number)
	if err != nil {
		return err
	}
	file := path.Join(story.Folder, gate.PlanFile)
	before, err := disk.Read(os.DirFS(state.Repo.Root), file)
	if err != nil {
		return err
	}
	ticked, hasBox := spec.SetDone(disk.Editable(before), slices.Index(story.Plan.Tasks, task), true)
	if !hasBox {
		return msg.Usage(msg.TaskNoBox(file, task.Number))
	}
	if err := writeFile(ctx, state.Project, file, []byte(ticked), ob); err != nil {
		return err
	}
	committed, err := state.Repo.CommitAll(ctx, ob.Text(msg.TaskCommitMessage(task.Number, task.Title)), output)
	if committed {
		return nil
	}
	// The commit failed, so the tick is taken back, unless someone has edited the plan meanwhile.
	if now, _ := disk.Read(os.DirFS(state.Repo.Root), file); string(now) == ticked {
		undo := context.WithoutCancel(ctx)
		err = cmp.Or(err, writeFile(undo, state.Project, file, before, ob), state.Repo.Stage(undo, []string{file}))
	}
	return cmp.Or[error](err, msg.Blocked(msg.TaskNotCommitted(task.Number)))
}
