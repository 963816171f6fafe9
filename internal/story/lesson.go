package story

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/record/verdict"
	"parecer/internal/story/trace"
	"parecer/internal/sys/disk"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
	"parecer/internal/ui/render"
)

// The topics of a lesson, besides a finding.
const (
	Before = "before"
	After  = "after"
	Exam   = "exam"
)

// Question asks the tutor for one lesson.
type Question struct {
	Topic string // Before, After, Exam, or a finding: "F1", or "ROUND/F1" for one of an earlier round
	Task  string // the task's number, for Before and After
	Story string // for Exam, as trace.WorkOf takes it
}

// material is what a lesson is made from.
type material struct {
	request string // what the tutor is asked to do
	subject string // what the lesson is about. While this stays the same, the kept lesson is given again.
	// background helps the tutor, but may change without making the lesson wrong. It is cut where it does not fit.
	background func() string
}

// lessonsDir is a folder of the work tree's private folder. It has each lesson under a digest of what the lesson is about.
const lessonsDir = "lessons"

func (m material) file(state branch.State) string {
	return path.Join(lessonsDir, fmt.Sprintf("%x.md", sha256.Sum256(fmt.Append(nil, state.Config.Language, m.request, m.subject))))
}

func (m material) kept(state branch.State) string {
	text, _ := os.ReadFile(filepath.Join(state.Repo.StateDir(), m.file(state))) // There is none until it is asked for.
	return string(text)
}

// KeptLesson is the answer that the tutor has already given to a question; "" when there is none. It calls no model.
// Only an exam needs the translator.
func KeptLesson(ctx context.Context, state branch.State, q Question, t msg.Translator) string {
	if _, err := os.Stat(filepath.Join(state.Repo.StateDir(), lessonsDir)); err != nil {
		return ""
	}
	m, err := materialFor(ctx, state, q, t)
	if err != nil {
		return ""
	}
	return m.kept(state)
}

// Explain gives a lesson. If none is kept for the question, it costs one call to a back end.
func Explain(ctx context.Context, state branch.State, q Question, ob Observer) (string, error) {
	if err := state.LearnSecrets(ctx); err != nil {
		return "", err
	}
	m, err := materialFor(ctx, state, q, ob.Text)
	if err != nil {
		return "", err
	}
	if lesson := m.kept(state); lesson != "" {
		return lesson, nil
	}
	lesson, err := askTutor(ctx, state, m, ob)
	if err != nil {
		return "", err
	}
	// Keeping it only saves a later call, and an agent's sandbox may forbid the write.
	_ = disk.WriteIn(state.Repo.StateDir(), m.file(state), []byte(lesson), 0o666)
	return lesson, nil
}

func materialFor(ctx context.Context, state branch.State, q Question, t msg.Translator) (material, error) {
	switch q.Topic {
	case Before, After:
		return taskMaterial(ctx, state, q)
	case Exam:
		defence, err := Defence(ctx, state, q.Story)
		if err != nil {
			return material{}, err
		}
		return material{request: "Give your *exam* on this story.", subject: string(defence.Markdown(t)), background: func() string { return "" }}, nil
	}
	return findingMaterial(ctx, state, q.Topic)
}

func taskMaterial(ctx context.Context, state branch.State, q Question) (material, error) {
	number, err := taskToExplain(ctx, state, q)
	if err != nil {
		return material{}, err
	}
	story, task, err := findTask(state, number)
	if err != nil {
		return material{}, err
	}
	criteria, background := taskContext(state, story, task)
	m := material{
		request: "Give your *" + q.Topic + "* lesson on this task.", subject: story.Folder + "\n\n" + task.Text + "\n\n" + render.Criteria(criteria),
		background: func() string { return background + filesNamed(state, "docs/architecture.md "+task.Text) },
	}
	if q.Topic == Before {
		return m, nil
	}
	patch, err := taskPatch(ctx, state, story.Folder, task.Number)
	if err == nil && patch == "" {
		err = msg.Usage(msg.ExplainNoWork(task.Number))
	}
	m.subject += "\n\nThe task's diff:\n" + patch
	return m, err
}

// taskToExplain is the task that was asked for, or else the current one. If no work has been done on that yet, a lesson
// "after" is about the last task that is done.
func taskToExplain(ctx context.Context, state branch.State, q Question) (string, error) {
	if q.Task != "" {
		return q.Task, nil
	}
	status, err := Status(ctx, state, Setup{Hooked: true})
	if err != nil || q.Topic == Before || status.Plan == nil {
		return status.Task, err
	}
	if patch, err := taskPatch(ctx, state, status.Folder, status.Task); err != nil || patch != "" && status.Task != "" {
		return status.Task, err
	}
	for _, task := range slices.Backward(status.Plan.Tasks) {
		if task.Done {
			return task.Number, nil
		}
	}
	return status.Task, nil
}

// filesNamed gives the text of each file of the project that a text names.
func filesNamed(state branch.State, text string) string {
	var files strings.Builder
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \n\t,;`()*", r) }) {
		if name = strings.TrimRight(name, ".:"); fs.ValidPath(name) {
			if data, err := disk.Read(state.Tree, name); err == nil {
				fmt.Fprintf(&files, "\n\nThe file %s:\n%s", name, disk.Text(secret.MaskFile(name, data)))
			}
		}
	}
	return files.String()
}

// taskPatch is the diff of one task. It starts at the commit of the plan or of the previous tick. It ends at the commit that
// ticked the task, or at the work tree if none has.
func taskPatch(ctx context.Context, state branch.State, folder, number string) (string, error) {
	milestones, err := state.Milestones(ctx, folder)
	if err != nil {
		return "", err
	}
	work := trace.Work{From: state.Base, To: state.Tree.ID}
	for _, milestone := range milestones {
		if slices.Contains(milestone.Ticked, number) {
			work.To = milestone.Commit
			break
		}
		work.From = milestone.Commit
	}
	content, err := state.Between(ctx, work.From, work.To)
	if err != nil {
		return "", err
	}
	work.Changes = slices.DeleteFunc(content.Changes, func(c diff.Change) bool { return strings.HasPrefix(c.Path, folder+"/") })
	return patchOf(ctx, state, work)
}

func findingMaterial(ctx context.Context, state branch.State, name string) (material, error) {
	all, err := state.AllFindings(ctx)
	if err != nil {
		return material{}, err
	}
	round, id := path.Split(name)
	// A finding may have parts, such as F1.1 and F1.2. Where the name has no round, the newest round with that id is taken.
	var parts []verdict.Open
	for _, f := range slices.Backward(all) {
		whole, _, _ := strings.Cut(f.ID, ".")
		if (strings.EqualFold(id, f.ID) || strings.EqualFold(id, whole)) && cmp.Or(round, f.Round.Name()+"/") == f.Round.Name()+"/" {
			round, parts = f.Round.Name()+"/", append(parts, f)
		}
	}
	if len(parts) == 0 {
		return material{}, msg.Usage(msg.ExplainUnknown(name))
	}
	m := material{
		request: "Explain this finding of a reviewer: what it means, what would happen if it is right, and how the person can check " +
			"whether it is. Do not say whether to accept it, and do not write the fix.",
		background: func() string { return "The code:\n" + CodeOf(ctx, state, parts[0], 60).Text() },
	}
	for _, f := range parts {
		m.subject += fmt.Sprintf("%s%s, %s, at %s: %s\nSuggested fix: %s\n", round, f.ID, f.Severity, f.Place(), f.Problem, f.Fix)
	}
	return m, nil
}
