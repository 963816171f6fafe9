package review

import (
	"context"
	"fmt"
	"path"
	"strings"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/due"
	"parecer/internal/record"
	"parecer/internal/review/lookup"
	"parecer/internal/review/memory"
	"parecer/internal/review/panel"
	"parecer/internal/review/prompt"
	"parecer/internal/setup/agents"
	"parecer/internal/story/spec"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// Brief is all that is known of a round before its tests run: what it is about, what is sent, and who will be asked.
type Brief struct {
	Round  record.Round // all of the record that is known before the tests
	Config config.Config

	state        branch.State // the zero State for a sample
	checkedOut   string       // the branch that the work tree was on at the start
	story        branch.Story
	tasks        []spec.Task
	command      string // how a person asks for the round; "" where it will not be stored
	maxParts     int
	noModel      bool // only kept replies may be used
	inBackground bool // it runs in the background, while the person goes on editing
	memory       *memory.Memory
	oneCall      bool // each reviewer gets one request, and so no look-up

	recent        due.Scope   // what is new since the last passing round, even where the whole branch is sent
	files         []diff.File // what is sent
	onlyGenerated bool        // they are generated files, sent because nothing else changed
	context       []prompt.Section
	related       prompt.Related
	readable      *lookup.Content // what look-ups are answered from
	panel         []member
	challenger    panel.Reviewer
	challenged    bool          // the challenger checks the findings that block
	warnings      []msg.Message // about texts that are left out of the context
}

// sources are where a round's reviewers, texts and programs come from.
type sources struct {
	source panel.Source
	marks  *panel.Marks
	root   string // where a command back end's program is looked for
	blind  bool   // command back ends run away from the reviewed files
}

// Prepare works out a round. It runs no tests, calls no model and writes no record.
// The outcome is not nil where no new round is due or allowed.
func Prepare(ctx context.Context, req Request, ob Observer) (Brief, *Outcome, error) {
	brief, err := newBrief(ctx, req)
	if err != nil {
		return Brief{}, nil, err
	}
	about, settled, err := brief.findWhatIsDue(ctx, req.repays)
	if err != nil {
		return brief, nil, err
	}
	if settled != nil {
		return brief, settled, nil
	}
	by, err := projectSources(ctx, req.State)
	if err != nil {
		return brief, nil, err
	}
	brief.recent = about
	if brief.kind().Series() == record.Change && !req.repays.Any() {
		if about, err = brief.smallerScope(ctx, about, by.marks); err != nil {
			return brief, nil, err
		}
	}
	// Rounds on a plan or on tests alone cover no content.
	if brief.kind() != record.Plan && brief.kind() != record.Tests {
		brief.Round.Steps, err = req.State.Steps(ctx, about.From)
		if err != nil {
			return brief, nil, err
		}
	}
	if loosened := req.State.Loosened(ctx); len(loosened) > 0 {
		ob.Warn(msg.GateLoosened(strings.Join(loosened, ", ")))
	}
	err = brief.describe(ctx, about, by, req.Author, ob)
	return brief, nil, err
}

func projectSources(ctx context.Context, state branch.State) (sources, error) {
	own, err := branch.Files(ctx, state.Repo)
	if err != nil {
		return sources{}, err
	}
	own = agents.LinksWithin(own, state.Tree)
	if state.PredatesSetUp() {
		own = state.Rules
	}
	source, err := panel.Of(state.Rules, own, state.Config)
	if err != nil {
		return sources{}, err
	}
	marks, err := panel.MarksOf(state.Rules)
	return sources{source: source, marks: marks, root: state.Repo.Root}, err
}

// newBrief starts a Brief with the content, the story and the tasks of a request.
func newBrief(ctx context.Context, req Request) (Brief, error) {
	state := req.State
	story, err := state.Story()
	if err != nil {
		return Brief{}, err
	}
	if err := state.LearnSecrets(ctx); err != nil {
		return Brief{}, err
	}
	checkedOut, _, err := state.Project.Head(ctx)
	if err != nil {
		return Brief{}, err
	}
	b := Brief{Config: state.Config, state: state, checkedOut: checkedOut, story: story, command: req.Command(), maxParts: MaxParts}
	b.noModel, b.inBackground, b.memory = req.NoModel, req.inBackground, memory.Of(state)
	if req.InHook {
		b.maxParts = MaxHookParts
	}
	b.Round = record.Round{
		Version: Version, Who: req.who, Subject: record.Subject(req.Kind), Branch: state.Branch, Base: string(state.Base), Head: string(state.Head),
		Tree: string(state.Tree.ID), Fingerprint: state.Content.Fingerprint, Changed: len(state.Content.Changes), Spec: story.Digest(), Tests: record.TestsNotRun,
		Repays: req.repays.Names(), AuditFollows: req.auditFollows,
	}
	planFile := path.Join(story.Folder, gate.PlanFile)
	if story.Plan == nil && (req.Kind == record.Task || req.Kind == record.Plan) {
		return Brief{}, msg.Usage(msg.ReviewNoPlan(planFile))
	}
	for _, number := range req.Tasks {
		task, ok := story.Plan.Task(number)
		if !ok {
			return Brief{}, msg.Usage(msg.ReviewNoTask(number, planFile))
		}
		b.tasks = append(b.tasks, task)
		b.Round.Subject = taskSubject(task.Number)
	}
	if req.Kind == record.Plan {
		var hasEvidence bool
		b.Round.Inputs, hasEvidence, err = due.PlanInputs(state, story)
		b.Round.NoEvidence = !hasEvidence
	}
	return b, err
}

// taskSubject pads a number, so that folders sort in task order: "task-03", "task-04.1".
func taskSubject(number string) record.Subject {
	digits := len(number) - len(strings.TrimLeft(number, "0123456789"))
	return record.Subject(fmt.Sprintf("%s-%s%s", record.Task, strings.Repeat("0", max(0, 2-digits)), number))
}

// describe fills in the patch, the reviewers and the context. With nothing to send, it stops at the patch.
func (b *Brief) describe(ctx context.Context, about due.Scope, by sources, author string, ob Observer) error {
	if b.Round.NoEvidence {
		ob.Warn(msg.ReviewNoEvidence())
	}
	messages := b.commitMessages(ctx)
	if err := b.gather(ctx, about, by.marks); err != nil {
		return err
	}
	if len(b.files) == 0 {
		return nil
	}
	var err error
	b.Round.Author, err = authorOf(ctx, b.state, author)
	if err != nil {
		return err
	}
	if err := b.choosePanel(by); err != nil {
		return err
	}
	if err := b.addGuidance(by.source); err != nil {
		return err
	}
	if changed := b.Round.JudgeChanged; len(changed) > 0 {
		ob.Warn(msg.ReviewJudgeChanged(strings.Join(changed, ", ")))
	}
	err = b.addContext(ctx, messages)
	for _, warning := range b.warnings {
		ob.Warn(warning)
	}
	return err
}

func (b Brief) kind() record.Kind { return b.Round.Subject.Kind() }

// stores reports whether the round is for the record, and not a second opinion.
func (b Brief) stores() bool { return b.command != "" }

func (b Brief) failed(failures []record.Failure) Outcome {
	return Outcome{Result: Failed, Round: record.Round{Subject: b.Round.Subject, Failures: failures}}
}

// findWhatIsDue gives the scope of the round that has to run. Where none has to, as when this content was reviewed already,
// it gives the outcome instead.
func (b *Brief) findWhatIsDue(ctx context.Context, repays due.Repayment) (due.Scope, *Outcome, error) {
	need, err := due.Find(ctx, b.state, due.Ask{Kind: b.kind(), Inputs: b.Round.Inputs, Repays: repays})
	switch {
	case err != nil:
		return due.Scope{}, nil, err
	case need.Stored != nil:
		outcome, err := outcomeOf(ctx, b.state, *need.Stored)
		if err != nil {
			return due.Scope{}, nil, err
		}
		outcome.Earlier = true
		return due.Scope{}, &outcome, nil
	case !need.Due:
		return due.Scope{}, &Outcome{Result: NothingToReview, Round: record.Round{Subject: b.Round.Subject}}, nil
	}
	if b.kind().Series() == record.Change {
		b.Round.BuildsOn, err = b.state.BuildsOn(ctx, b.Round.Repays)
	}
	return need.Scope, nil, err
}
