package review

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/diff"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/spec"
	"parecer/internal/store"
)

// job is one round in the making. It holds the work tree's lock.
type job struct {
	Request
	ob     Observer
	unlock func()
	story  branch.Story
	tasks  []spec.Task
	round  record.Round // filled in as the work goes on

	from       git.ID        // the tree that the scope is measured from
	scope      []diff.Change // what this round is about
	files      []diff.File   // the part of the scope that is sent
	testOutput string
}

func begin(ctx context.Context, req Request, ob Observer) (*job, error) {
	if err := refuseNesting(); err != nil {
		return nil, err
	}
	j := &job{Request: req, ob: ob}
	err := j.identify()
	if err != nil {
		return nil, err
	}
	if j.unlock, err = req.State.Lock(ctx, func() { ob.Note(msg.ReviewWaitingForLock()) }); err != nil {
		return nil, err
	}
	// Whoever held the lock may have stored the very round that is asked for.
	j.State = req.State.WithLocalRecords(ctx)
	return j, nil
}

// identify fills in what the round is about.
func (j *job) identify() (err error) {
	state := j.State
	if j.story, err = state.Story(); err != nil {
		return err
	}
	j.round = record.Round{
		Subject: record.Subject(j.Kind), Branch: state.Branch, Base: string(state.Base), Head: string(state.Head),
		Fingerprint: state.Content.Fingerprint, Changed: len(state.Content.Changes), Spec: j.story.Digest(), Tests: record.TestsNotRun,
	}
	if j.story.Plan == nil && (j.Kind == record.Task || j.Kind == record.Plan) {
		return msg.Usage(msg.ReviewNoPlan(path.Join(j.story.Folder, gate.PlanFile)))
	}
	for _, number := range j.Tasks {
		task, ok := j.story.Plan.Task(number)
		if !ok {
			return msg.Usage(msg.ReviewNoTask(number, path.Join(j.story.Folder, gate.PlanFile)))
		}
		j.tasks = append(j.tasks, task)
		j.round.Subject = taskSubject(task.Number)
	}
	if j.Kind == record.Plan {
		return j.identifyPlan()
	}
	return nil
}

// taskSubject pads a number, so that folders sort in task order: "task-03", "task-04.1".
func taskSubject(number string) record.Subject {
	digits := len(number) - len(strings.TrimLeft(number, "0123456789"))
	return record.Subject(fmt.Sprintf("%s-%s%s", record.Task, strings.Repeat("0", max(0, 2-digits)), number))
}

// identifyPlan makes the plan and its evidence the scope, as if they were all new files.
func (j *job) identifyPlan() error {
	evidence, err := fs.ReadDir(j.State.Tree, path.Join(j.story.Folder, gate.Evidence))
	if ignoreAbsent(err) != nil {
		return err
	}
	files := []string{path.Join(j.story.Folder, gate.PlanFile)}
	for _, entry := range evidence {
		files = append(files, path.Join(j.story.Folder, gate.Evidence, entry.Name()))
	}
	inputs := j.story.Plan.Digest
	for i, file := range files {
		version, err := branch.VersionIn(j.State.Tree, file)
		if err != nil {
			return err
		}
		if version.Exists() {
			j.scope = append(j.scope, diff.Change{Path: file, New: version})
		}
		if i > 0 {
			inputs += " " + version.ID
		}
	}
	j.from = j.State.Repo.EmptyTree()
	j.round.Inputs, j.round.NoEvidence = store.Digest([]byte(inputs)), len(j.scope) == 1
	return nil
}

// settled gives the outcome where no new round is due or allowed; nil where one is.
func (j *job) settled(ctx context.Context) (*Outcome, error) {
	nothing := &Outcome{Result: NothingToReview, Round: record.Round{Subject: j.round.Subject}}
	if j.State.Content.Empty() && j.Kind != record.Plan {
		return nothing, nil
	}
	stored, err := j.stored(ctx)
	if err != nil {
		return nil, err
	}
	if stored == nil {
		if due, err := j.findScope(ctx); err != nil || !due {
			return nothing, err
		}
		standing, err := j.State.Standing(ctx, j.Kind)
		if err != nil || !standing.NeedsPerson() {
			return nil, err
		}
		stored = &standing.Failed[standing.Used-1]
	}
	outcome, err := outcomeOf(ctx, j.State, *stored)
	outcome.Earlier = true
	return &outcome, err
}

// stored finds the round that has already answered this question, a passing one first.
func (j *job) stored(ctx context.Context) (*record.Round, error) {
	policy := j.State.Policy()
	answers := func(r record.Round) bool {
		series := r.Subject.Kind().Series() == j.Kind.Series() || r.Waiver != nil && j.Kind == record.Final
		return series && r.Spec == j.round.Spec && r.Inputs == j.round.Inputs && policy.Admits(r)
	}
	round, err := j.State.Find(ctx, func(r record.Round) bool { return answers(r) && policy.Passes(r) })
	if round != nil || err != nil {
		return round, err
	}
	return j.State.Find(ctx, answers)
}

func (j *job) failed() Outcome {
	return Outcome{Result: Failed, Round: record.Round{Subject: j.round.Subject, Failures: j.round.Failures}}
}
