package cmd

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/ci"
	"parecer/internal/setup/migrate"
	"parecer/internal/setup/reconcile"
	"parecer/internal/text/msg"
	"parecer/scaffold"
)

// screenLines is all that init prints without --verbose, warnings included.
const screenLines = 15

// summary is the end of init, in the order in which it is printed.
type summary struct {
	done     []msg.Message
	details  []msg.Message // the first to go when there is no room
	warnings []msg.Message
	backends []msg.Message
	next     msg.Message
}

// reportDryRun ends a dry run.
func (r *initRun) reportDryRun() {
	r.sayEach(append(r.aboutTemplate(), r.dropped...))
	r.warnAll(r.warnings)
	r.ui.Say(msg.InitDryRun())
}

// report says what was set up, where code will go and what to do next.
func (r *initRun) report(ctx context.Context, changes reconcile.Plan, installed bool) error {
	files := len(changes)
	cfg, err := config.Load(r.root)
	if err != nil {
		return err
	}
	now, err := scaffold.Look(r.root)
	if err != nil {
		return err
	}
	s := summary{warnings: r.warnings, next: r.nextStep(cfg, now, files)}
	if files > 0 && r.needsBranch(ctx, changes) {
		s.next = msg.InitNextBranch()
	}
	if files == 0 && !installed && len(r.notes) == 0 {
		s.next = msg.InitCurrent()
	} else {
		s.done = slices.Concat([]msg.Message{r.headline(cfg, files)}, r.aboutTemplate(), r.dropped)
		s.details, s.backends = r.details(cfg, now), r.backendLines(cfg, !r.verbose)
	}
	if r.choices.Forge != ci.None && cfg.CI.Source == "" && cfg.CI.Binary == "" {
		s.warnings = slices.Insert(s.warnings, 0, msg.InitNoSource())
	}
	if len(migrate.Faults(os.DirFS(r.root))) > 0 {
		s.details, s.next = []msg.Message{msg.CoursePending()}, msg.CourseNext()
		s.warnings = slices.DeleteFunc(s.warnings, isFixedByMigration)
	}
	if !r.verbose {
		r.fit(&s)
	}
	r.sayEach(slices.Concat(s.done, s.details))
	r.warnAll(s.warnings)
	r.sayEach(append(s.backends, s.next))
	return nil
}

// isFixedByMigration reports whether the advised migration also clears a warning, which then need not be shown.
func isFixedByMigration(m msg.Message) bool {
	return slices.ContainsFunc([]msg.ID{msg.SyncForeignID, msg.SyncOpenShellID, msg.SyncOpenHeaderID, msg.SyncNoToolsID}, m.Is)
}

func (r *initRun) headline(cfg config.Config, files int) msg.Message {
	var names []string
	for _, t := range aitool.Among(cfg.Tools) {
		names = append(names, t.Name)
	}
	tools := cmp.Or(strings.Join(names, ", "), "-")
	switch {
	case r.createdRepository:
		return msg.InitDoneNew(tools, files)
	case files > 0:
		return msg.InitDone(tools, files)
	}
	return msg.InitDoneHooks()
}

func (r *initRun) aboutTemplate() []msg.Message {
	if r.template == nil {
		return nil
	}
	lines := []msg.Message{msg.TemplateFrom(r.template.String())}
	if commands, ok := r.commandsToRun(r.choices.From.Files); ok {
		lines = append(lines, commands)
	}
	return lines
}

// details gives the lines that may be cut from the summary, the most important first.
func (r *initRun) details(cfg config.Config, now scaffold.Survey) []msg.Message {
	lines := slices.Clone(r.notes)
	if _, err := os.Stat(filepath.Join(r.root, migrate.KeptDir)); err == nil && r.choices.Migrate {
		lines = append(lines, msg.CourseMigrated(migrate.KeptDir, now.Prefix))
	}
	if len(now.Movable) > 0 && !r.survey.Configured {
		lines = append(lines, msg.InitMovable(strings.Join(now.Movable, ", ")))
	}
	for _, t := range aitool.Among(cfg.Tools) {
		if r.verbose || t.Lock.Strength != aitool.ByTools {
			lines = append(lines, msg.InitLock(r.lockOf(t), t.Name))
		}
		if caution, ok := t.Caution(); ok {
			lines = append(lines, caution)
		}
	}
	if test := cmp.Or(cfg.Project.Test, now.Test); test != "" {
		return append(lines, msg.InitTest(test))
	}
	return append(lines, msg.InitNoTest())
}

func (r *initRun) nextStep(cfg config.Config, now scaffold.Survey, files int) msg.Message {
	_, err := os.Stat(filepath.Join(r.root, agents.WorkflowsDir, now.Prefix+"-prd.md"))
	startsWithPRD := err == nil && cfg.Gate.RequireSpec && !r.survey.Configured && r.survey.Prefix == ""
	switch {
	case files == 0:
		return msg.InitNextClone()
	case startsWithPRD:
		return msg.InitNextCourse(now.Prefix)
	}
	return msg.InitNext()
}

// needsBranch reports whether the gate would refuse these files here, as it does a
// template's own code on a protected branch. It only picks the advice, so a failure counts as no.
func (r *initRun) needsBranch(ctx context.Context, written reconcile.Plan) bool {
	p, err := r.project(ctx)
	if err != nil {
		return false
	}
	var files []string
	for _, step := range written {
		files = append(files, step.Path)
	}
	refused, _ := p.Refuses(ctx, files)
	return refused
}

// fit shortens a summary to one screen. The last details go first, then the hints, then the last warnings.
func (r *initRun) fit(s *summary) {
	const alwaysTold = 2 // this many details are never cut
	room := screenLines - r.height(slices.Concat(s.done, s.backends, []msg.Message{s.next}))
	isTooLong := func() bool { return r.height(s.details)+r.warningsHeight(s.warnings) > room }
	for isTooLong() && len(s.details) > alwaysTold {
		s.details = s.details[:len(s.details)-1]
	}
	if !isTooLong() || len(s.warnings) == 0 {
		return
	}
	// One warning of each kind comes before the second of any.
	var bare, repeated []msg.Message
	for i, warning := range s.warnings {
		text, _, _ := strings.Cut(r.ui.Text(warning), "\n")
		if slices.ContainsFunc(s.warnings[:i], func(earlier msg.Message) bool { return earlier.ID == warning.ID }) {
			repeated = append(repeated, msg.SyncPlain(text))
		} else {
			bare = append(bare, msg.SyncPlain(text))
		}
	}
	bare = append(bare, repeated...)
	shown := min(len(bare), max(room-r.height(s.details)-1, 0))
	s.warnings = append(bare[:shown], msg.InitMoreWarnings(len(s.warnings)))
}

func (r *initRun) height(messages []msg.Message) int {
	lines := 0
	for _, m := range messages {
		lines += strings.Count(r.ui.Text(m), "\n") + 1
	}
	return lines
}

func (r *initRun) warningsHeight(warnings []msg.Message) int {
	lines := r.height(warnings)
	for _, m := range r.withSharedHints(warnings) {
		lines += len(r.ui.Hints(m))
	}
	return lines
}
