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

// toolChange is scaffold's plan for one tool more, less or alone.
type toolChange func(root, id string) (*scaffold.Job, config.Config, error)

func changeToolsCommand(a *app, verb string, change toolChange) *cobra.Command {
	return toolCommand(a, verb+" TOOL", func(_ context.Context, _ config.Config, id string) (config.Config, error) {
		return a.changeTools(a.repo.Root, id, change)
	})
}

// toolCommand is a command that takes one tool, and changes the project's list of them.
func toolCommand(a *app, use string, run func(ctx context.Context, was config.Config, id string) (config.Config, error)) *cobra.Command {
	return &cobra.Command{Use: use, Args: cobra.ExactArgs(1), ValidArgsFunction: completeTool, RunE: func(c *cobra.Command, args []string) error {
		repo, was, err := a.resumed(c.Context())
		if err != nil {
			return err
		}
		id := strings.ToLower(args[0])
		// A name that we do not know may be removed, since that mends the list.
		if !slices.Contains(was.Tools, id) {
			if _, err := scaffold.FindTool(id); err != nil {
				return err
			}
		}
		shared, err := run(c.Context(), was, id)
		if err != nil {
			return err
		}
		return a.concludeTools(repo.Root, shared, id)
	}}
}

func (a *app) changeTools(root, id string, change toolChange) (config.Config, error) {
	job, shared, err := change(root, id)
	if err != nil {
		return shared, err
	}
	if err := a.carryOut(job, false); err != nil {
		return shared, err
	}
	a.warnAll(job.Warnings())
	return shared, nil
}

func (a *app) concludeTools(root string, shared config.Config, id string) error {
	cfg, err := config.Load(root)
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

// sayBackends says where a review sends the code, and what to do if nowhere.
func (a *app) sayBackends(root string, cfg config.Config) {
	places, usable := destinations(root, cfg)
	if len(places) > 0 {
		a.ui.Say(msg.ToolsDestinations())
	}
	for _, place := range places {
		a.ui.Say(place)
	}
	if !usable {
		a.ui.Say(msg.ToolsNoReviewer())
	}
}

// destinations gives a line for each back end, and whether any of them can review now.
func destinations(root string, cfg config.Config) (places []msg.Message, usable bool) {
	for _, name := range cfg.BackendNames() {
		b, err := backend.New(name, cfg.Backends[name], root)
		switch {
		case err != nil:
			places = append(places, msg.ToolsDestinationUnknown(name))
		case !b.Installed():
			places = append(places, msg.ToolsDestinationMissing(name, b.Destination()))
		case b.LacksModel():
			places = append(places, msg.ToolsDestinationNoModel(name, b.Destination()))
		default:
			usable = true
			places = append(places, msg.ToolsDestination(name, b.Destination()))
		}
	}
	return places, usable
}
