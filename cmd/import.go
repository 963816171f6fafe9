package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/aitool"
	"parecer/internal/setup/importer"
	"parecer/internal/text/msg"
	"parecer/scaffold"
)

func init() { register(groupSetup, importCommand) }

func importCommand(a *app) *cobra.Command {
	var from string
	var dryRun bool
	c := &cobra.Command{Use: "import [--from TOOL] [--dry-run]", RunE: func(c *cobra.Command, _ []string) error {
		if _, err := a.resume(c.Context()); err != nil {
			return err
		}
		if c.Flags().Changed("from") {
			t, err := scaffold.FindTool(from)
			if err != nil {
				return err
			}
			from = t.ID
		}
		job, err := a.runImport(scaffold.ImportChoices{From: from}, dryRun)
		if err != nil {
			return err
		}
		if len(job.Changes()) > 0 && !dryRun {
			a.ui.Say(msg.ToolsNext())
		}
		return nil
	}}
	c.Flags().StringVar(&from, "from", "", "")
	c.Flags().BoolVar(&dryRun, "dry-run", false, "")
	_ = c.RegisterFlagCompletionFunc("from", completeTool)
	return c
}

// runImport makes an import, or only shows it, and says what became of each item.
func (a *app) runImport(choices scaffold.ImportChoices, preview bool) (*scaffold.Job, error) {
	choices.ByPerson = !a.caller.IsAgent()
	job, items, err := scaffold.Import(a.repo.Root, choices)
	if err != nil {
		return nil, err
	}
	if err := a.applyJob(job, preview); err != nil {
		return nil, err
	}
	var lines, notes []msg.Message
	for _, item := range items {
		notes = append(notes, item.Notes...)
		switch {
		case item.Outcome != importer.Brought:
		case item.Writes && slices.Contains(job.Config.Writers, item.Name):
			lines = append(lines, msg.ImportLineWriter(item.Target, a.ui.Text(describeItem(item))))
		default:
			lines = append(lines, msg.ImportLine(item.Target, a.ui.Text(describeItem(item))))
		}
	}
	switch {
	case len(lines) == 0:
		a.ui.Say(msg.ImportNothing())
	case preview:
		a.ui.Say(msg.ImportWouldBring())
	default:
		a.ui.Say(msg.ImportBrought())
	}
	a.sayEach(lines)
	a.warnAll(append(notes, job.Warnings()...))
	return job, nil
}

// sayLeftBehind names the user's things that are not in .agents/, after a switch that did not bring them.
func (a *app) sayLeftBehind(items []importer.Item, t aitool.Tool) {
	var unseen, borrowed []string
	for _, item := range items {
		line := "  " + a.ui.Text(describeItem(item))
		switch {
		case item.Outcome == importer.Present:
		case !item.ReadByAll:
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

func describeItem(item importer.Item) msg.Message {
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
