// Package calibrate sends small changes, some with a planted fault and some
// clean, through a real round's prompt and parser, and counts what comes back.
package calibrate

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"sync"
	"testing/fstest"

	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/review"
	"parecer/internal/setup/agents"
	"parecer/internal/text/msg"
	"parecer/templates"
)

// DefaultCases fits into a free plan's day, with calls to spare.
const DefaultCases = 12

// judgeSpecToo is added to the code reviewer's text. That text leaves the spec to a second reviewer, who would cost a second call.
const judgeSpecToo = "\nThis time no other reviewer sees the change. So, whatever is said above, also judge whether it meets the spec.\n"

// Plan is a calibration before anything is sent: each back end costs one call for each case.
type Plan struct {
	Backends []*backend.Backend
	Skipped  []string // named by the settings, and not set up on this machine
	Cases    []Case

	config config.Config
	root   string
}

// NewPlan takes the first count cases, or all where there are fewer. With no names, it takes
// the back ends of the project at root, or where root is "" those that this machine offers.
func NewPlan(cfg config.Config, root string, names []string, count int) (Plan, error) {
	all, err := Cases()
	if err != nil {
		return Plan{}, err
	}
	if count < 1 {
		return Plan{}, msg.Usage(msg.CalibrateBadCount(len(all)))
	}
	machine, err := backend.Discover(cfg, root)
	if err != nil {
		return Plan{}, err
	}
	p := Plan{Cases: all[:min(count, len(all))], config: machine, root: root}
	chosen := len(names) > 0
	switch {
	case chosen:
	case root == "":
		names = machine.Review.Backends
	default:
		names = cfg.BackendNames()
	}
	for _, name := range names {
		b, err := backend.New(name, machine.Backends[name], root)
		if err != nil {
			return Plan{}, err
		}
		switch {
		case b.Installed() && !b.LacksModel():
			p.Backends = append(p.Backends, b)
		case chosen:
			return Plan{}, msg.Usage(msg.BackendsNotReady(name))
		default:
			p.Skipped = append(p.Skipped, name)
		}
	}
	if p.Backends == nil {
		return Plan{}, msg.Other(msg.CalibrateNoBackend())
	}
	return p, nil
}

// Run asks the back ends side by side. It stores nothing.
func (p Plan) Run(ctx context.Context, ob review.Observer) ([]Tally, error) {
	texts, err := reviewerText(p.config.Language)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(p.Backends))
	for i, b := range p.Backends {
		names[i] = b.Name
	}
	show, done := ob.Rows(names)
	tallies := make([]Tally, len(names))
	var group sync.WaitGroup
	for row, name := range names {
		group.Go(func() {
			tallies[row] = p.try(ctx, name, texts, onRow{ob, func(state msg.Message) { show(row, state, false) }})
			show(row, msg.CalibrateRowDone(len(tallies[row].Scored), len(p.Cases)), true)
		})
	}
	group.Wait()
	done()
	return tallies, ctx.Err()
}

// try asks one case at a time, so that an outage or a spent quota costs one call.
func (p Plan) try(ctx context.Context, name string, texts fs.FS, ob onRow) Tally {
	cfg := p.config
	// Nothing may send a case to another back end, or refuse it for who its author is.
	cfg.Review.Backends, cfg.Reviewers, cfg.Gate.Independent = []string{name}, nil, config.Prefer
	tally := Tally{Backend: name}
	for i, c := range p.Cases {
		ob.show(msg.CalibrateRowCase(i+1, len(p.Cases)))
		outcome, err := review.Try(ctx, review.Sample{
			Config: cfg, Texts: texts, Root: p.root, Reviewers: []string{config.Roles(cfg.Language).Code},
			Spec: c.specText(), Patch: []byte(c.Patch()), Content: c.After.fs(), Once: true,
		}, ob)
		switch {
		case err == nil:
			tally.Scored = append(tally.Scored, Scored{c, c.score(outcome.Verdict)})
		case msg.ExitOf(err) == msg.ExitUnreadable:
			tally.Scored = append(tally.Scored, Scored{c, Unreadable})
		default:
			tally.Stopped = err
			return tally
		}
	}
	return tally
}

// reviewerText is the built-in code reviewer, and no text of the project's, so that counts can be compared across projects.
func reviewerText(language config.Language) (fs.FS, error) {
	file := config.Roles(language).Code + ".md"
	text, err := fs.ReadFile(templates.Agents, path.Join("agents", string(language), "agents", file))
	return Files{path.Join(agents.RolesDir, file): string(text) + judgeSpecToo}.fs(), err
}

// specText leaves the case's name out, as everything that is sent does: a name could give the fault away.
func (c Case) specText() string { return "# Spec\n\n## Acceptance criteria\n\n- [ ] " + c.Spec + "\n" }

func (f Files) fs() fs.FS {
	files := fstest.MapFS{}
	for name, text := range f {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

// onRow shows a round's waits on its back end's row, and drops the progress that the row already gives.
type onRow struct {
	review.Observer
	show func(msg.Message)
}

func (o onRow) Rows([]string) (set func(int, msg.Message, bool), done func()) {
	routine := []msg.ID{msg.ReviewRowAskingID, msg.ReviewRowFailedID}
	return func(_ int, state msg.Message, final bool) {
		if !final && !slices.ContainsFunc(routine, state.Is) {
			o.show(state)
		}
	}, func() {}
}
