package cmd

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"parecer/hooks"
	"parecer/internal/ci"
	"parecer/internal/config"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/tool"
	"parecer/internal/ui"
	"parecer/scaffold"
)

func init() { register(groupSetup, initCommand) }

// initRun is one run of init.
type initRun struct {
	*app
	choices     scaffold.Choices
	yes, dryRun bool

	root   string
	survey scaffold.Survey
}

func initCommand(a *app) *cobra.Command {
	r := &initRun{app: a}
	var preset, language, test, forge string
	c := &cobra.Command{Use: "init [flags]", RunE: func(c *cobra.Command, _ []string) error {
		if c.Flags().Changed("test") {
			r.choices.Test = &test
		}
		r.choices.CI = forge != ""
		if err := cmp.Or(
			pick("--language", language, &r.choices.Language, config.English, config.Portuguese),
			pick("--preset", preset, &r.choices.Preset, scaffold.Course, scaffold.Panel),
			pick("--ci", forge, &r.choices.Forge, ci.Forges()...),
			scaffold.CheckPrefix(r.choices.Prefix),
			r.checkNames(),
		); err != nil {
			return err
		}
		return r.run(c.Context())
	}}
	f := c.Flags()
	f.StringSliceVar(&r.choices.Tools, "tools", nil, "")
	f.StringSliceVar(&r.choices.Backends, "backends", nil, "")
	f.StringVar(&preset, "preset", "", "")
	f.StringVar(&language, "language", "", "")
	f.StringVar(&test, "test", "", "")
	f.StringVar(&r.choices.Prefix, "prefix", "", "")
	f.StringVar(&forge, "ci", "", "")
	f.BoolVar(&r.choices.MoveRules, "move-rules", false, "")
	f.BoolVarP(&r.yes, "yes", "y", false, "")
	f.BoolVar(&r.dryRun, "dry-run", false, "")
	return c
}

// pick sets into to the allowed value that a flag names, in any letter case.
func pick[T ~string](flag, value string, into *T, allowed ...T) error {
	names := make([]string, len(allowed))
	for i, candidate := range allowed {
		if names[i] = string(candidate); strings.EqualFold(value, names[i]) {
			*into = candidate
			return nil
		}
	}
	if value == "" {
		return nil
	}
	return msg.Usage(msg.InitBadValue(strings.Join(names, ", "), flag, value))
}

// checkNames settles the spelling of tools and back ends. A back end that we
// do not know is let through, since its table may be written afterwards.
func (r *initRun) checkNames() error {
	for i, name := range r.choices.Tools {
		t, err := scaffold.FindTool(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		r.choices.Tools[i] = t.ID
	}
	for i, name := range r.choices.Backends {
		r.choices.Backends[i] = strings.TrimSpace(name)
		if t, err := scaffold.FindTool(r.choices.Backends[i]); err == nil {
			r.choices.Backends[i] = t.Backend
		}
	}
	r.choices.Tools, r.choices.Backends = distinct(r.choices.Tools), distinct(r.choices.Backends)
	return nil
}

func distinct(names []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

func (r *initRun) run(ctx context.Context) error {
	if err := r.locate(ctx); err != nil {
		return err
	}
	if err := r.settle(ctx); err != nil {
		return err
	}
	job, cfg, err := scaffold.Init(r.root, r.choices)
	if err != nil {
		return err
	}
	r.ui.Speak(cfg.Language)
	if err := r.createRepository(ctx); err != nil {
		return err
	}
	changed := len(job.Changes()) > 0
	if err := r.carryOut(job, r.dryRun); err != nil {
		return err
	}
	installed, err := r.installHooks(ctx)
	if err != nil {
		return err
	}
	r.warnAll(job.Warnings())
	switch {
	case r.dryRun:
		r.ui.Say(msg.InitDryRun())
		return nil
	case !changed && !installed:
		r.ui.Say(msg.InitCurrent())
		return nil
	}
	return r.conclude(changed)
}

// locate finds the project's root: the repository's, or this folder where there is none.
func (r *initRun) locate(ctx context.Context) error {
	repo, err := r.repository(ctx)
	switch {
	case err == nil:
		r.root = repo.Root
		r.choices.Trunk, err = repo.GuessTrunk(ctx)
	case git.Absent(ctx, "."):
		r.root, err = os.Getwd()
	}
	if err != nil {
		return err
	}
	if isHome(r.root) {
		return msg.Usage(msg.InitHome(r.root))
	}
	r.survey, err = scaffold.Look(r.root)
	return err
}

// isHome matters because the shells' places there are the tools' settings for every project.
func isHome(dir string) bool {
	home, _ := os.UserHomeDir()
	a, errA := os.Stat(home)
	b, errB := os.Stat(dir)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// settle fills in what the flags left open, by asking where there is someone to ask.
func (r *initRun) settle(ctx context.Context) error {
	if r.survey.Configured {
		return nil
	}
	given, c := r.choices, &r.choices
	c.Language = cmp.Or(c.Language, r.survey.Language, ui.SystemLanguage())
	if c.Tools == nil {
		c.Tools = r.survey.Tools
	}
	// A wrapper script is spelled differently on each system, so it is left to be detected.
	if c.Test == nil && !config.IsPortable(r.survey.Test) {
		c.Test = new("")
	}
	c.Test = cmp.Or(c.Test, new(r.survey.Test))
	if r.yes || !r.ui.Interactive() {
		return nil
	}
	return r.interview(ctx, given)
}

func (r *initRun) createRepository(ctx context.Context) error {
	switch {
	case r.repo != nil:
		return nil
	case r.dryRun:
		r.ui.Say(msg.InitWouldCreateRepository())
		return nil
	}
	if err := git.Create(ctx, r.root); err != nil {
		return err
	}
	r.ui.Say(msg.InitCreatedRepository())
	_, err := r.repository(ctx)
	return err
}

func (r *initRun) installHooks(ctx context.Context) (changed bool, err error) {
	if r.repo == nil {
		return true, nil
	}
	if err := r.settleJobs(ctx); err != nil {
		return false, err
	}
	done, err := hooks.Install(ctx, r.repo, r.dryRun)
	for _, m := range done {
		r.ui.Say(m)
	}
	return len(done) > 0, err
}

// conclude says how strong the locks are, where code will go and what to do next.
func (r *initRun) conclude(changed bool) error {
	cfg, err := config.Load(r.root)
	if err != nil {
		return err
	}
	now, err := scaffold.Look(r.root)
	if err != nil {
		return err
	}
	if r.choices.CI && cfg.CI.Source == "" && cfg.CI.Binary == "" {
		r.ui.Warn(msg.InitNoSource())
	}
	r.ui.Println("")
	if len(now.Movable) > 0 && !r.survey.Configured {
		r.ui.Say(msg.InitMovable(strings.Join(now.Movable, ", ")))
	}
	for _, id := range cfg.Tools {
		t, _ := tool.Get(id)
		r.ui.Say(msg.InitLock(r.lockOf(t), t.Name))
	}
	if test := cmp.Or(cfg.Project.Test, now.Test); test != "" {
		r.ui.Say(msg.InitTest(test))
	} else {
		r.ui.Say(msg.InitNoTest())
	}
	r.sayBackends(r.root, cfg)
	r.ui.Println("")
	switch {
	case !changed:
		r.ui.Say(msg.InitNextClone())
	case r.survey.Configured || r.survey.Prefix != "" || !cfg.Gate.RequireSpec:
		r.ui.Say(msg.InitNext())
	default:
		r.ui.Say(msg.InitNextCourse(now.Prefix))
	}
	return nil
}
