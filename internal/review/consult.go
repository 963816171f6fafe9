package review

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/due"
	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/review/prompt"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// Consultation asks for a review that is not stored.
// It runs no tests, takes no lock and keeps no reply.
type Consultation struct {
	State  branch.State // the content; its Config is all the settings that are used
	Kind   record.Kind
	Tasks  []string
	Author string
	Whole  bool // review all from the base, whatever rounds there are

	Texts   fs.FS     // the only source of texts, rules and instructions; built-in texts fill its gaps
	Marks   fs.FS     // the commit that says which files are generated; nil for Texts, with State's review.skip
	Trusted *git.Tree // if set, command back ends run in a copy of it, and not of the content
	Root    string    // where their programs are looked for; "" for a copy of Trusted

	Announce bool // say where the code will go, before it goes
}

// Consult reviews content with reviewers that the caller chooses, and stores nothing. verify --review, recheck and --preview use it.
func Consult(ctx context.Context, c Consultation, ob Observer) (Outcome, error) {
	if err := refuseNesting(); err != nil {
		return Outcome{Result: Failed}, err
	}
	brief, err := newBrief(ctx, Request{State: c.State, Kind: c.Kind, Tasks: c.Tasks})
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	brief.command = ""
	about, err := c.scope(ctx)
	if err != nil {
		return brief.failed(nil), err
	}
	if len(about.Changes) == 0 {
		return Outcome{Result: NothingToReview, Round: record.Round{Subject: brief.Round.Subject}}, nil
	}

	in := workplaces{content: contentCopies(looseCopies, c.State.Tree, c.Kind)}
	defer in.content.discard()
	if c.Trusted != nil {
		in.trusted = treeCopies(looseCopies, *c.Trusted, func(string) bool { return true })
		defer in.trusted.discard()
	}
	by, err := c.sources(in.trusted)
	if err != nil {
		return brief.failed(nil), err
	}
	if err := brief.describe(ctx, about, by, c.Author, ob); err != nil {
		return brief.failed(nil), err
	}
	var places []string
	for _, to := range brief.installedBackends() {
		places = append(places, to.Name+" ("+to.Destination()+")")
	}
	if c.Announce && len(places) > 0 {
		ob.Note(msg.ReviewGoesTo(strings.Join(places, ", ")))
	}
	return brief.opinion(ctx, TestRun{}, in, ob)
}

func (c Consultation) scope(ctx context.Context) (due.Scope, error) {
	switch {
	case !c.Whole || c.Kind == record.Plan:
		need, err := due.Anew(ctx, c.State, due.Ask{Kind: c.Kind})
		return need.Scope, err
	case c.Kind == record.Tests:
		return due.WholeBranch(c.State).Only(diff.IsTest), nil
	}
	return due.WholeBranch(c.State), nil
}

func (c Consultation) sources(trusted *copies) (by sources, err error) {
	cfg := c.State.Config
	by = sources{source: panel.Fixed(c.Texts, cfg), marks: panel.MarksIn(c.Texts, cfg.Review.Skip), root: c.Root, blind: trusted != nil}
	if c.Marks != nil {
		by.marks, err = panel.MarksOf(c.Marks)
		if err != nil {
			return by, err
		}
	}
	switch {
	case c.Root != "":
		return by, nil
	case trusted == nil:
		// The working directory may be the reviewed branch, whose programs must not run.
		return by, errors.New("review: a consultation needs Root or Trusted")
	}
	by.root, err = trusted.shared()
	return by, err
}

// opinion asks and judges as a round does, and stores nothing.
func (b Brief) opinion(ctx context.Context, run TestRun, in workplaces, ob Observer) (Outcome, error) {
	var answers Answers
	var err error
	if b.Round.NoCall = len(b.files) == 0; !b.Round.NoCall {
		answers, err = b.ask(ctx, run, in, ob)
	}
	round := b.filled(run, answers)
	if err == nil {
		err = b.readFindings(ctx, &round, b.state)
	}
	if err != nil {
		return b.failed(answers.Failures), err
	}
	return judged(round, b.Config.Gate.BlockOn), nil
}

// Sample is a change that lives in no repository.
type Sample struct {
	Config    config.Config
	Texts     fs.FS  // nil for the built-in texts
	Root      string // where a command back end's program is looked for
	Reviewers []string
	Spec      string
	Patch     []byte // as git writes it
	Content   fs.FS  // the files after the change
	Once      bool   // one call for each reviewer, even if its reply cannot be read
}

// Try reviews a sample with the prompt and the contract of a real round.
func Try(ctx context.Context, s Sample, ob Observer) (Outcome, error) {
	brief, err := s.brief(ctx)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	content := newCopies(looseCopies, func(dir string) error { return os.CopyFS(dir, s.Content) })
	defer content.discard()
	return brief.opinion(ctx, TestRun{}, workplaces{content: content}, ob)
}

func (s Sample) brief(ctx context.Context) (Brief, error) {
	b := Brief{Config: s.Config, maxParts: MaxParts, Round: record.Round{Version: Version, Subject: record.Subject(record.Change)}}
	if s.Once {
		b.maxParts, b.oneCall = 1, true // each part would be a call
	}
	b.Config.Review.Change, b.Config.Paths = s.Reviewers, nil
	b.Config.Review.Challenge = false // a sample measures the reviewer alone
	if err := b.setPatch(s.Patch); err != nil {
		return b, err
	}
	for _, file := range b.files {
		b.Round.Files = append(b.Round.Files, file.Path)
	}
	if s.Spec != "" {
		b.Round.Spec = panel.Digest(s.Spec)
	}
	if s.Texts == nil {
		s.Texts = embed.FS{} // no files, so every text is the built-in one
	}
	if err := b.choosePanel(sources{source: panel.Fixed(s.Texts, b.Config), root: s.Root}); err != nil {
		return b, err
	}
	b.add(prompt.Spec, path.Join(gate.Specs, gate.SpecFile), s.Spec)
	b.openContent(ctx, s.Content, func(string) bool { return false })
	return b, nil
}
