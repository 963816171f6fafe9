package cmd

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/problem"
	"parecer/internal/tool"
	"parecer/scaffold"
)

func init() { register(groupSetup, toolsCommand) }

func toolsCommand(a *app) *cobra.Command {
	c := &cobra.Command{Use: "tools list|add|remove|switch"}
	c.AddCommand(
		&cobra.Command{Use: "list", RunE: func(c *cobra.Command, _ []string) error { return a.listTools(c) }},
		changeToolsCommand(a, "add", scaffold.AddTool),
		changeToolsCommand(a, "remove", scaffold.RemoveTool),
		changeToolsCommand(a, "switch", scaffold.SwitchTool),
	)
	return c
}

func changeToolsCommand(a *app, verb string, change func(root, id string) (*scaffold.Job, config.Config, error)) *cobra.Command {
	complete := func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return scaffold.ToolIDs(), cobra.ShellCompDirectiveNoFileComp
	}
	return &cobra.Command{Use: verb + " TOOL", Args: cobra.ExactArgs(1), ValidArgsFunction: complete, RunE: func(c *cobra.Command, args []string) error {
		repo, was, err := a.configured(c.Context())
		if err != nil {
			return err
		}
		// A name that we do not know may be removed, since that mends the list.
		id := strings.ToLower(args[0])
		if _, err := scaffold.FindTool(id); err != nil && !slices.Contains(was.Tools, id) {
			return err
		}
		job, shared, err := change(repo.Root, id)
		if err != nil {
			return err
		}
		if err := a.carryOut(job, false); err != nil {
			return err
		}
		a.warnAll(job.Warnings())
		return a.concludeTools(repo.Root, shared, id)
	}}
}

func (a *app) concludeTools(root string, shared config.Config, id string) error {
	cfg, err := config.Load(root)
	if err != nil {
		return err
	}
	a.ui.Say(problem.Say("tools.now", "Tools", strings.Join(cfg.Tools, ", ")))
	if t, _ := tool.Get(id); slices.Contains(cfg.Tools, id) {
		a.ui.Say(problem.Say("init.lock", "Tool", t.Name, "Lock", a.lockOf(t)))
	}
	if !slices.Equal(cfg.Review.Backends, shared.Review.Backends) {
		a.ui.Warn(problem.Say("tools.overridden", "Backends", strings.Join(shared.Review.Backends, ", ")))
	}
	a.sayBackends(root, cfg)
	a.ui.Say(problem.Say("tools.next"))
	return nil
}

// listTools works outside a project too, where it marks no tool as in use.
func (a *app) listTools(c *cobra.Command) error {
	_, cfg, err := a.configured(c.Context())
	if config.IsMissing(err) || problem.Is(err, "git.no-repository") {
		cfg.Tools = nil
	} else if err != nil {
		return err
	}
	answer := map[bool]string{true: a.ui.Text(problem.Say("tools.yes")), false: "-"}
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprint(table, a.ui.Text(problem.Say("tools.header")))
	for _, t := range tool.All() {
		_, _ = fmt.Fprintf(table, "\n%s\t%s\t%s\t%s", t.ID, answer[slices.Contains(cfg.Tools, t.ID)], answer[t.Installed()], a.lockOf(t))
	}
	err = table.Flush()
	a.ui.Println(b.String())
	return err
}

// lockOf says what holds a tool's read-only roles, and how we know.
func (a *app) lockOf(t tool.Tool) string {
	strength := map[tool.Strength]problem.Message{
		tool.ByTools: problem.Say("tools.lock-tools"),
		tool.ByGuard: problem.Say("tools.lock-guard"),
		tool.ByFlag:  problem.Say("tools.lock-flag"),
	}[t.Lock.Strength]
	evidence := problem.Say("tools.untested")
	if t.Lock.Tested != "" {
		evidence = problem.Say("tools.tested", "Versions", t.Lock.Tested)
	}
	return a.ui.Text(strength) + " (" + a.ui.Text(evidence) + ")"
}

// sayBackends says where a review sends the code, and what to do if nowhere.
func (a *app) sayBackends(root string, cfg config.Config) {
	if len(cfg.Review.Backends) > 0 {
		a.ui.Say(problem.Say("tools.destinations"))
	}
	usable := false
	for _, name := range cfg.Review.Backends {
		b, err := backend.New(name, cfg.Backends[name], root)
		switch {
		case err != nil:
			a.ui.Say(problem.Say("tools.destination-unknown", "Backend", name))
		case !b.Installed():
			a.ui.Say(problem.Say("tools.destination-missing", "Backend", name, "Place", b.Destination()))
		case b.LacksModel():
			a.ui.Say(problem.Say("tools.destination-no-model", "Backend", name, "Place", b.Destination()))
		default:
			usable = true
			a.ui.Say(problem.Say("tools.destination", "Backend", name, "Place", b.Destination()))
		}
	}
	if !usable {
		a.ui.Say(problem.Say("tools.no-reviewer"))
	}
}
