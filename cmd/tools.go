package cmd

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"parecer/internal/aitool"
	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/text/msg"
	"parecer/scaffold"
)

func init() { register(groupSetup, toolsCommand) }

func toolsCommand(a *app) *cobra.Command {
	c := &cobra.Command{Use: "tools list|add|remove|switch"}
	c.AddCommand(
		&cobra.Command{Use: "list", RunE: func(c *cobra.Command, _ []string) error { return a.listTools(c) }},
		changeToolsCommand(a, "add", scaffold.AddTool),
		changeToolsCommand(a, "remove", scaffold.RemoveTool),
		switchToolCommand(a),
	)
	return c
}

func completeTool(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return scaffold.ToolIDs(), cobra.ShellCompDirectiveNoFileComp
}

func changeToolsCommand(a *app, verb string, change func(id string) scaffold.ToolChange) *cobra.Command {
	return toolCommand(a, verb+" TOOL", func(_ context.Context, _ config.Config, id string) (*scaffold.Job, error) {
		return a.changeTools(change(id))
	})
}

// toolCommand is a command that takes one tool, and changes the project's list of them.
func toolCommand(a *app, use string, run func(ctx context.Context, was config.Config, id string) (*scaffold.Job, error)) *cobra.Command {
	return &cobra.Command{Use: use, Args: cobra.ExactArgs(1), ValidArgsFunction: completeTool, RunE: func(c *cobra.Command, args []string) error {
		was, err := a.resume(c.Context())
		if err != nil {
			return err
		}
		id := strings.ToLower(args[0])
		// An unknown name that the list has is accepted, so that the user can remove it.
		if _, err := scaffold.FindTool(id); err != nil && !slices.Contains(was.Tools, id) {
			return err
		}
		job, err := run(c.Context(), was, id)
		if err != nil {
			return err
		}
		return a.reportTools(job.Config, id)
	}}
}

func (a *app) changeTools(change scaffold.ToolChange) (*scaffold.Job, error) {
	job, err := scaffold.ChangeTools(a.repo.Root, change)
	if err != nil {
		return nil, err
	}
	if err := a.applyJob(job, false); err != nil {
		return nil, err
	}
	a.warnAll(job.Warnings())
	return job, nil
}

// reportTools ends a change of tools. shared is config.toml alone, which the local settings may override.
func (a *app) reportTools(shared config.Config, id string) error {
	cfg, err := config.Load(a.repo.Root)
	if err != nil {
		return err
	}
	a.ui.Say(msg.ToolsNow(strings.Join(cfg.Tools, ", ")))
	if t, _ := aitool.Get(id); slices.Contains(cfg.Tools, id) {
		a.ui.Say(msg.InitLock(a.lockOf(t), t.Name))
		if caution, ok := t.Caution(); ok {
			a.ui.Say(caution)
		}
	}
	if !slices.Equal(cfg.Review.Backends, shared.Review.Backends) {
		a.ui.Warn(msg.ToolsOverridden(strings.Join(shared.Review.Backends, ", ")))
	}
	a.sayEach(a.backendLines(cfg, false))
	a.ui.Say(msg.ToolsNext())
	return nil
}

// listTools works outside a project too, where it marks no tool as in use.
func (a *app) listTools(c *cobra.Command) error {
	_, cfg, err := a.configured(c.Context())
	if config.IsMissing(err) || msg.Is(err, msg.GitNoRepositoryID) {
		cfg.Tools = nil
	} else if err != nil {
		return err
	}
	answer := map[bool]string{true: a.ui.Text(msg.ToolsYes()), false: "-"}
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprint(table, a.ui.Text(msg.ToolsHeader()))
	for _, t := range aitool.All() {
		_, _ = fmt.Fprintf(table, "\n%s\t%s\t%s\t%s", t.ID, answer[slices.Contains(cfg.Tools, t.ID)], answer[t.Installed()], a.lockOf(t))
	}
	err = table.Flush()
	a.ui.Println(b.String())
	return err
}

// lockOf says what holds a tool's read-only roles, and how we know.
func (a *app) lockOf(t aitool.Tool) string {
	strength := map[aitool.Strength]msg.Message{
		aitool.ByTools: msg.ToolsLockTools(),
		aitool.ByGuard: msg.ToolsLockGuard(),
		aitool.ByFlag:  msg.ToolsLockFlag(),
	}[t.Lock.Strength]
	evidence := msg.ToolsUntested()
	if t.Lock.Tested != "" {
		evidence = msg.ToolsTested(t.Lock.Tested)
	}
	return a.ui.Text(strength) + " (" + a.ui.Text(evidence) + ")"
}

// backendLines says where a review sends the code, and what to do if no back end can review now.
// With short, a long list of destinations goes on one line.
func (a *app) backendLines(cfg config.Config, short bool) []msg.Message {
	var lines []msg.Message
	usable := false
	for _, name := range cfg.BackendNames() {
		b, err := backend.New(name, cfg.Backends[name], a.repo.Root)
		switch {
		case err != nil:
			lines = append(lines, msg.ToolsDestinationUnknown(name))
		case !b.Installed():
			lines = append(lines, msg.ToolsDestinationMissing(name, b.Destination()))
		case b.LacksModel():
			lines = append(lines, msg.ToolsDestinationNoModel(name, b.Destination()))
		default:
			usable = true
			lines = append(lines, msg.ToolsDestination(name, b.Destination()))
		}
	}
	const longList = 3
	if short && len(lines) >= longList {
		var texts []string
		for _, line := range lines {
			texts = append(texts, strings.TrimSpace(a.ui.Text(line)))
		}
		lines = []msg.Message{msg.SyncPlain("  " + strings.Join(texts, "; "))}
	}
	if len(lines) > 0 {
		lines = slices.Insert(lines, 0, msg.ToolsDestinations())
	}
	if !usable {
		lines = append(lines, msg.ToolsNoReviewer())
	}
	return lines
}

// switchRun is one run of tools switch.
type switchRun struct {
	*app
	withImport, yes bool
}

func switchToolCommand(a *app) *cobra.Command {
	r := &switchRun{app: a}
	c := toolCommand(a, "switch TOOL [--import] [--yes]", r.run)
	c.Flags().BoolVar(&r.withImport, "import", false, "")
	c.Flags().BoolVarP(&r.yes, "yes", "y", false, "")
	return c
}

func (r *switchRun) run(ctx context.Context, was config.Config, id string) (*scaffold.Job, error) {
	others := slices.DeleteFunc(slices.Clone(was.Tools), func(other string) bool { return other == id })
	keep, err := r.keepsOtherTools(ctx, others)
	if err != nil {
		return nil, err
	}
	change := scaffold.SwitchTool(id)
	if keep {
		change = scaffold.AddTool(id)
	}
	job, err := r.apply(change, id)
	if err != nil {
		return nil, err
	}
	for _, t := range aitool.Among(others) {
		if keep {
			r.ui.Say(msg.ToolsKept(t.ID, t.Name))
		} else {
			r.ui.Say(msg.ToolsGone(t.ID, t.Name))
		}
	}
	return job, nil
}

// keepsOtherTools reports whether the other tools stay. The shells are committed, so removing
// one removes it for everyone. Where others work in the repository, that takes the user's yes.
func (r *switchRun) keepsOtherTools(ctx context.Context, others []string) (bool, error) {
	if r.yes || len(others) == 0 {
		return false, nil
	}
	authors, err := r.repo.OtherAuthors(ctx)
	if err != nil || len(authors) == 0 || !r.ui.Interactive() {
		return len(authors) > 0, err
	}
	question := msg.ToolsAskKeep(authors[0], strings.Join(others, ", "))
	remove, err := r.askToChange(ctx, question, msg.ToolsOptionKeep(), msg.ToolsOptionRemove())
	return !remove, err
}

// apply makes the change with an import, or else names what an import would have copied.
func (r *switchRun) apply(change scaffold.ToolChange, id string) (*scaffold.Job, error) {
	choices := scaffold.ImportChoices{Change: change}
	if r.withImport {
		return r.runImport(choices, false)
	}
	// The search comes first: afterwards the manifest no longer tells our files from the user's.
	_, items, searchErr := scaffold.Import(r.repo.Root, choices)
	job, err := r.changeTools(change)
	if err != nil {
		return nil, err
	}
	if searchErr != nil {
		r.ui.Warn(msg.ImportNotSearched(r.ui.Describe(searchErr)))
	}
	t, _ := aitool.Get(id)
	r.sayLeftBehind(items, t)
	return job, nil
}
