package review

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/review/panel"
	"parecer/internal/review/prompt"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Consultation asks for a review that is not stored: Prepare, Compose and Ask.
// It runs no tests, takes no lock and keeps no reply.
type Consultation struct {
	State  *branch.State // the content; its Config is all the settings that are used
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

// Consult reviews content for someone who chooses the judges, and writes nothing.
func Consult(ctx context.Context, c Consultation, ob Observer) (Outcome, error) {
	if err := refuseNesting(); err != nil {
		return Outcome{Result: Failed}, err
	}
	brief, err := identify(ctx, Request{State: c.State, Kind: c.Kind, Tasks: c.Tasks})
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	brief.command = ""
	about, err := c.scope(ctx, &brief)
	if err != nil {
		return brief.failed(nil), err
	}
	if len(about.changes) == 0 {
		return Outcome{Result: NothingToReview, Round: record.Round{Subject: brief.Round.Subject}}, nil
	}

	ask := brief.asker(contentCopies(looseCopies, c.State.Tree, c.Kind), brief.acceptorInMemory(), ob)
	defer ask.copies.discard()
	if c.Trusted != nil {
		ask.trusted = treeCopies(looseCopies, *c.Trusted, func(string) bool { return true })
		defer ask.trusted.discard()
	}
	by, err := c.judges(ask.trusted)
	if err != nil {
		return brief.failed(nil), err
	}
	if err := brief.describe(ctx, about, by, c.Author, ob); err != nil {
		return brief.failed(nil), err
	}
	return opinion(ctx, brief, ask, c.Announce, ob)
}

func (c Consultation) scope(ctx context.Context, brief *Brief) (scope, error) {
	switch {
	case !c.Whole || c.Kind == record.Plan:
		about, _, err := brief.findScope(ctx, debt{})
		return about, err
	case c.Kind == record.Tests:
		return wholeBranch(c.State).onlyTests(), nil
	}
	return wholeBranch(c.State), nil
}

func (c Consultation) judges(trusted *copies) (by judges, err error) {
	cfg := c.State.Config
	by = judges{source: panel.Fixed(c.Texts, cfg), marks: panel.MarksIn(c.Texts, cfg.Review.Skip), root: c.Root, blind: trusted != nil}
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

// opinion composes, asks and judges, with no record to show for it.
func opinion(ctx context.Context, brief Brief, ask *asker, announce bool, ob Observer) (Outcome, error) {
	var answers Answers
	brief.Round.NoCall = len(brief.files) == 0
	if !brief.Round.NoCall {
		questions, err := Compose(brief, TestRun{})
		if err != nil {
			return brief.failed(brief.absent()), err
		}
		if announce {
			ob.Note(msg.ReviewGoesTo(strings.Join(brief.destinations(), ", ")))
		}
		answers, err = ask.askAll(ctx, questions)
		if err != nil {
			return brief.failed(answers.Failures), err
		}
	}
	round := brief.filled(TestRun{}, answers)
	verdict.Read(&round)
	if brief.state != nil {
		if err := ground(ctx, &round, brief.state); err != nil {
			return brief.failed(answers.Failures), err
		}
	}
	outcome := Outcome{Result: Changes, Round: round, Verdict: verdict.Judge(round, brief.Config.Gate.BlockOn)}
	if outcome.Verdict.Passed {
		outcome.Result = Approved
	}
	return outcome, nil
}

// destinations names each place that the code may be sent to, in the order of trying.
func (b Brief) destinations() []string {
	var places []string
	for _, s := range b.seats {
		for _, c := range usable(s.backends) {
			if place := c.Name + " (" + c.Destination() + ")"; !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return places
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

// Try reviews a sample with the prompt and the parser of a real round.
func Try(ctx context.Context, s Sample, ob Observer) (Outcome, error) {
	brief, err := s.brief(ctx)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	ask := brief.asker(newCopies(looseCopies, func(dir string) error { return os.CopyFS(dir, s.Content) }), brief.acceptorInMemory(), ob)
	ask.once = s.Once
	defer ask.copies.discard()
	return opinion(ctx, brief, ask, false, ob)
}

func (s Sample) brief(ctx context.Context) (Brief, error) {
	b := Brief{Config: s.Config, maxParts: MaxParts, Round: record.Round{Version: Version, Subject: record.Subject(record.Change)}}
	if s.Once {
		b.maxParts, b.oneCall = 1, true // each part would be a call
	}
	b.Config.Review.Change, b.Config.Paths = s.Reviewers, nil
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
	if err := b.seat(judges{source: panel.Fixed(s.Texts, b.Config), root: s.Root}); err != nil {
		return b, err
	}
	b.add(prompt.Spec, path.Join(gate.Specs, gate.SpecFile), s.Spec)
	b.openContent(ctx, s.Content, func(string) bool { return false })
	return b, nil
}
