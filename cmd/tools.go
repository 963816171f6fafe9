package cmd

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/msg"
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
	a.ui.Say(msg.ToolsNow(strings.Join(cfg.Tools, ", ")))
	if t, _ := tool.Get(id); slices.Contains(cfg.Tools, id) {
		a.ui.Say(msg.InitLock(a.lockOf(t), t.Name))
		if caution, ok := t.Caution(); ok {
			a.ui.Say(caution)
		}
	}
	if !slices.Equal(cfg.Review.Backends, shared.Review.Backends) {
		a.ui.Warn(msg.ToolsOverridden(strings.Join(shared.Review.Backends, ", ")))
	}
	a.sayBackends(root, cfg)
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
	for _, t := range tool.All() {
		_, _ = fmt.Fprintf(table, "\n%s\t%s\t%s\t%s", t.ID, answer[slices.Contains(cfg.Tools, t.ID)], answer[t.Installed()], a.lockOf(t))
	}
	err = table.Flush()
	a.ui.Println(b.String())
	return err
}

// lockOf says what holds a tool's read-only roles, and how we know.
func (a *app) lockOf(t tool.Tool) string {
	strength := map[tool.Strength]msg.Message{
		tool.ByTools: msg.ToolsLockTools(),
		tool.ByGuard: msg.ToolsLockGuard(),
		tool.ByFlag:  msg.ToolsLockFlag(),
	}[t.Lock.Strength]
	evidence := msg.ToolsUntested()
	if t.Lock.Tested != "" {
		evidence = msg.ToolsTested(t.Lock.Tested)
	}
	return a.ui.Text(strength) + " (" + a.ui.Text(evidence) + ")"
}

// sayBackends says where a review sends the code, and what to do if nowhere.
func (a *app) sayBackends(root string, cfg config.Config) {
	if len(cfg.Review.Backends) > 0 {
		a.ui.Say(msg.ToolsDestinations())
	}
	usable := false
	for _, name := range cfg.Review.Backends {
		b, err := backend.New(name, cfg.Backends[name], root)
		switch {
		case err != nil:
			a.ui.Say(msg.ToolsDestinationUnknown(name))
		case !b.Installed():
			a.ui.Say(msg.ToolsDestinationMissing(name, b.Destination()))
		case b.LacksModel():
			a.ui.Say(msg.ToolsDestinationNoModel(name, b.Destination()))
		default:
			usable = true
			a.ui.Say(msg.ToolsDestination(name, b.Destination()))
		}
	}
	if !usable {
		a.ui.Say(msg.ToolsNoReviewer())
	}
}
