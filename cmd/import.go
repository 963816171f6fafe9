package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/importer"
	"parecer/internal/text/msg"
	"parecer/scaffold"
)

func init() { register(groupSetup, importCommand) }

func importCommand(a *app) *cobra.Command {
	var from string
	var dryRun bool
	c := &cobra.Command{Use: "import [--from TOOL] [--dry-run]", RunE: func(c *cobra.Command, _ []string) error {
		repo, _, err := a.resumed(c.Context())
		if err != nil {
			return err
		}
		if c.Flags().Changed("from") {
			t, err := scaffold.FindTool(from)
			if err != nil {
				return err
			}
			from = t.ID
		}
		_, changed, err := a.bringIn(repo.Root, importer.Choices{From: from}, dryRun)
		if err != nil {
			return err
		}
		if changed && !dryRun {
			a.ui.Say(msg.ToolsNext())
		}
		return nil
	}}
	c.Flags().StringVar(&from, "from", "", "")
	c.Flags().BoolVar(&dryRun, "dry-run", false, "")
	_ = c.RegisterFlagCompletionFunc("from", completeTool)
	return c
}

// bringIn carries an import out, or shows it, and says what became of each thing.
func (a *app) bringIn(root string, choices importer.Choices, preview bool) (shared config.Config, changed bool, err error) {
	choices.ByPerson = !a.caller.IsAgent()
	job, shared, items, err := scaffold.Import(root, choices)
	if err != nil {
		return shared, false, err
	}
	if err := a.carryOut(job, preview); err != nil {
		return shared, false, err
	}
	var notes []msg.Message
	heading := map[bool]msg.Message{false: msg.ImportBrought(), true: msg.ImportWouldBring()}[preview]
	brought := slices.DeleteFunc(slices.Clone(items), func(item importer.Item) bool { return item.Outcome != importer.Brought })
	if len(brought) == 0 {
		heading = msg.ImportNothing()
	}
	a.ui.Say(heading)
	for _, item := range brought {
		line := msg.ImportLine(item.Target, a.ui.Text(thingOf(item)))
		if item.Writes && slices.Contains(shared.Writers, item.Name) {
			line = msg.ImportLineWriter(item.Target, a.ui.Text(thingOf(item)))
		}
		a.ui.Say(line)
	}
	for _, item := range items {
		notes = append(notes, item.Notes...)
	}
	a.warnAll(append(notes, job.Warnings()...))
	return shared, len(job.Changes()) > 0, nil
}

// sayLeftBehind names the user's things that are not in .agents/, after a switch that did not bring them.
func (a *app) sayLeftBehind(items []importer.Item, t aitool.Tool) {
	var unseen, borrowed []string
	for _, item := range items {
		line := "  " + a.ui.Text(thingOf(item))
		switch {
		case item.Outcome == importer.Present:
		case !item.Seen:
			unseen = append(unseen, line)
		case !item.IsFrom(t):
			borrowed = append(borrowed, line)
		}
	}
	if len(borrowed) > 0 {
		a.ui.Say(msg.ImportBorrowed(strings.Join(borrowed, "\n"), t.Name))
	}
	if len(unseen) > 0 {
		a.ui.Warn(msg.ImportUnseen(t.ID, strings.Join(unseen, "\n"), t.Name))
	}
}

func thingOf(item importer.Item) msg.Message {
	switch {
	case item.Kind == importer.Rule:
		return msg.ImportRule(item.Path)
	case item.Name == "":
		return msg.ImportFile(item.Path)
	case item.Kind == importer.Command:
		return msg.ImportCommand(item.Name, item.Path)
	case item.Kind == importer.Role:
		return msg.ImportRole(item.Name, item.Path)
	case item.Kind == importer.Skill:
		return msg.ImportSkill(item.Name, item.Path)
	case item.Kind == importer.Server:
		return msg.ImportServer(item.Name, item.Path)
	default:
		return msg.ImportSettings(item.Name, item.Path)
	}
}
