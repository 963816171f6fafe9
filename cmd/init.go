package cmd

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"parecer/hooks"
	"parecer/internal/backend/consent"
	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/ci"
	"parecer/internal/setup/reconcile"
	"parecer/internal/setup/template"
	"parecer/internal/sys/debug"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
	"parecer/scaffold"
)

func init() { register(groupSetup, initCommand) }

// initRun is one run of init.
type initRun struct {
	*app
	choices              scaffold.Choices
	from                 string
	set                  []string
	yes, dryRun, verbose bool

	root     string
	survey   scaffold.Survey
	template *template.Template

	// What a quiet run has to tell at its end.
	createdRepository        bool
	notes, warnings, dropped []msg.Message
}

func initCommand(a *app) *cobra.Command {
	r := &initRun{app: a}
	var preset, language, test, forge, recordsBranch string
	c := &cobra.Command{Use: "init [flags]", RunE: func(c *cobra.Command, _ []string) error {
		if c.Flags().Changed("test") {
			r.choices.Test = &test
		}
		if c.Flags().Changed("records-branch") {
			r.choices.RecordsBranch = &recordsBranch
		}
		r.verbose = r.verbose || r.dryRun
		if err := cmp.Or(
			pick("--language", language, &r.choices.Language, config.English, config.Portuguese),
			pick("--preset", preset, &r.choices.Preset, scaffold.Course, scaffold.Panel, scaffold.Review),
			pick("--ci", forge, &r.choices.Forge, ci.Forges()...),
			scaffold.CheckPrefix(r.choices.Prefix),
			config.CheckBranch(cmp.Or(r.choices.Branch, config.DefaultBranch)),
			r.checkNames(),
		); err != nil {
			return err
		}
		return r.run(c.Context())
	}}
	f := c.Flags()
	f.StringVar(&r.from, "from", "", "")
	f.StringArrayVar(&r.set, "set", nil, "")
	f.StringSliceVar(&r.choices.Tools, "tools", nil, "")
	f.StringSliceVar(&r.choices.Backends, "backends", nil, "")
	f.StringVar(&preset, "preset", "", "")
	f.StringVar(&language, "language", "", "")
	f.StringVar(&test, "test", "", "")
	f.StringVar(&r.choices.Prefix, "prefix", "", "")
	f.StringVar(&recordsBranch, "records-branch", "", "")
	f.StringVar(&r.choices.Branch, "branch", "", "")
	f.StringVar(&forge, "ci", "", "")
	f.BoolVar(&r.choices.MoveRules, "move-rules", false, "")
	f.BoolVar(&r.choices.Migrate, "migrate", false, "")
	f.BoolVarP(&r.yes, "yes", "y", false, "")
	f.BoolVarP(&r.verbose, "verbose", "v", false, "")
	f.BoolVar(&r.dryRun, "dry-run", false, "")
	return c
}

// pick sets into to the allowed value that a flag names, in any letter case.
func pick[T ~string](flag, value string, into *T, allowed ...T) error {
	if value == "" {
		return nil
	}
	var names []string
	for _, candidate := range allowed {
		if strings.EqualFold(value, string(candidate)) {
			*into = candidate
			return nil
		}
		names = append(names, string(candidate))
	}
	return msg.Usage(msg.InitBadValue(strings.Join(names, ", "), flag, value))
}

// checkNames puts the names of tools and back ends in their usual form. A back end
// that we do not know is let through, since its table may be written afterwards.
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
	if err := r.fetch(ctx); err != nil {
		return err
	}
	defer r.template.Close()
	if err := r.fillChoices(ctx); err != nil {
		return err
	}
	job, err := scaffold.Init(r.root, r.choices)
	if err != nil {
		return err
	}
	r.ui.Speak(job.Config.Language)
	changes := job.Changes()
	for _, dropped := range job.Dropped {
		r.dropped = append(r.dropped, msg.CourseDropped(dropped.Path, strings.Join(dropped.Steps, " | ")))
	}
	if err := r.authorise(ctx, changes); err != nil {
		return err
	}
	isClone := r.survey.Configured && (r.repo == nil || !consent.Initialised(r.repo))
	if commands, ok := r.clonedCommands(r.root); ok && isClone {
		r.ui.Say(commands)
	}
	if err := r.write(ctx, job); err != nil {
		return err
	}
	installed, err := r.installHooks(ctx)
	if err != nil {
		return err
	}
	r.warnings = slices.Concat(r.template.Warnings(), r.warnings, job.Warnings())
	if r.dryRun {
		for _, pair := range consent.Pairs(job.Config) {
			r.ui.Say(msg.ConsentSends(debug.Scrub(pair.Address), pair.Variable))
		}
		r.reportDryRun()
		return nil
	}
	changed := len(changes) > 0 || installed
	if err := r.agreeToVariables(ctx, changed); err != nil {
		return err
	}
	if changed && r.mayAsk() {
		if err := r.offerBackend(ctx, r.root); err != nil {
			return err
		}
	}
	return r.report(ctx, changes, installed)
}

// locate finds the project's root: the repository's, or this folder where there is none.
func (r *initRun) locate(ctx context.Context) error {
	repo, err := r.repository(ctx)
	switch {
	case err == nil:
		r.root = repo.Root
		r.choices.Trunk, err = trunkName(ctx, repo)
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

func trunkName(ctx context.Context, repo *git.Repo) (string, error) {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return "", err
	}
	trunk, err := branch.Trunk(ctx, repo, refs, "")
	return trunk.Name, err
}

// isHome reports whether dir is the user's home folder. Shells written there would be the tools' settings for every project.
func isHome(dir string) bool {
	home, _ := os.UserHomeDir()
	a, errA := os.Stat(home)
	b, errB := os.Stat(dir)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

func (r *initRun) mayAsk() bool { return !r.yes && r.ui.Interactive() }

// fetch reads the template that --from names, or that the project is a copy of, and answers its questions.
func (r *initRun) fetch(ctx context.Context) error {
	manifest, err := template.Manifest(r.root)
	if err != nil {
		return err
	}
	address, isCopy := template.ParseAddress(r.from, r.root), false
	if r.from == "" && manifest.Source.URL == "" {
		// A template.toml that cannot be read is named, and the hooks go in all the same.
		if address, isCopy, err = template.Followed(ctx, r.repo, r.root, manifest.Source); err != nil {
			r.warnings = append(r.warnings, msg.SyncPlain(r.ui.Describe(err)))
		}
	}
	switch {
	case r.from == "" && !isCopy && len(r.set) > 0:
		return msg.Usage(msg.InitSetAlone())
	case r.from == "" && !isCopy:
		return nil
	}
	r.template, r.choices.From, err = r.openTemplate(ctx, r.root, address, manifest, r.set, r.mayAsk())
	// A copy that has settings works without its template, so being offline must not keep the hooks out.
	if isCopy && r.survey.Configured && (msg.Is(err, msg.TemplateCannotFetchID) || msg.Is(err, msg.TemplateNotFoundID)) {
		r.warnings = append(r.warnings, msg.TemplateNotFollowedYet(address.String()))
		return nil
	}
	if err != nil {
		return err
	}
	r.choices.Forge = cmp.Or(r.choices.Forge, r.choices.From.Forge)
	return nil
}

// fillChoices fills in what the flags left open, by asking where there is someone to ask.
func (r *initRun) fillChoices(ctx context.Context) error {
	if r.survey.Configured {
		return nil
	}
	given, c := r.choices, &r.choices
	settings := ""
	if c.From != nil {
		settings = c.From.Source.Settings
	}
	template, _ := config.Parse(settings) // checked when it was rendered
	// What a template has set is not asked again. The tools are the exception, since each student picks their own.
	if config.Sets(settings, "language") {
		given.Language = cmp.Or(c.Language, template.Language)
	}
	if template.Project.Test != "" {
		given.Test = cmp.Or(c.Test, &template.Project.Test)
	}
	if c.Tools == nil && config.Sets(settings, "tools") {
		c.Tools = template.Tools
	}
	if c.Tools == nil {
		c.Tools = r.survey.Tools
	}
	c.Language = cmp.Or(given.Language, r.survey.Language, agents.LayoutOf(c.From.Paths()).Language(), ui.SystemLanguage())
	// In two cases the test command is not saved, and is detected on each run instead: a wrapper script
	// has another name on each system, and a later version of a template's settings may name a command.
	detected := r.survey.Test
	if !config.IsPortable(detected) || settings != "" {
		detected = ""
	}
	c.Test = cmp.Or(given.Test, &detected)
	if !r.mayAsk() {
		return nil
	}
	return r.askChoices(ctx, given)
}

// authorise lets anyone set a project up, and only a person change its settings or reviewers afterwards.
func (r *initRun) authorise(ctx context.Context, changes reconcile.Plan) error {
	if r.dryRun {
		return nil
	}
	configured := r.survey.Configured
	if !configured && r.repo != nil {
		// Deleting the settings first does not make the project a new one.
		head, err := r.repo.Commit(ctx, "HEAD")
		if err != nil {
			return err
		}
		_, err = config.Read(r.repo.Tree(ctx, head))
		configured = !config.IsMissing(err)
	}
	if !configured {
		return nil
	}
	return r.requirePersonFor(changes, r.from != "")
}

// write creates the repository if there is none, and the files.
func (r *initRun) write(ctx context.Context, job *scaffold.Job) error {
	if r.dryRun {
		if r.repo == nil {
			r.ui.Say(msg.InitWouldCreateRepository())
		}
		return r.applyJob(job, true)
	}
	if r.repo == nil {
		if err := git.Create(ctx, r.root); err != nil {
			return err
		}
		r.createdRepository = true
	}
	repo, err := r.repository(ctx)
	if err != nil {
		return err
	}
	if err := template.KeepCopies(repo, r.choices.From); err != nil {
		return err
	}
	if r.verbose {
		return r.applyJob(job, false)
	}
	return job.Apply()
}

func (r *initRun) installHooks(ctx context.Context) (changed bool, err error) {
	if r.repo == nil {
		return true, nil
	}
	if err := r.holdBackJobs(ctx); err != nil {
		return false, err
	}
	done, err := hooks.Install(ctx, r.repo, r.dryRun)
	for _, m := range done {
		switch {
		case r.verbose:
			r.ui.Say(m)
		case m.Is(msg.HooksKeptID), m.Is(msg.HooksRedirectedID): // these concern the user's own hooks
			r.notes = append(r.notes, m)
		}
	}
	return len(done) > 0, err
}
