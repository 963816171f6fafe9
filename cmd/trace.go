package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/gate/branch"
	"parecer/internal/story/trace"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

func init() { register(groupWork, traceCommand) }

func traceCommand(a *app) *cobra.Command {
	var asJSON bool
	c := &cobra.Command{Use: "trace [ISSUE]", Args: cobra.MaximumNArgs(1), PreRunE: a.onlyRead, RunE: func(c *cobra.Command, args []string) error {
		state, err := a.uncommitted(c.Context(), false)
		if err != nil {
			return err
		}
		work, err := trace.WorkOf(c.Context(), state, strings.Join(args, ""))
		if err != nil {
			return err
		}
		if work.Spec == nil {
			return msg.Usage(msg.TraceNoSpec(branch.NewSpecCommand(state.Branch), work.Folder))
		}
		links := trace.LinksOf(c.Context(), state, work)
		switch {
		case asJSON:
			return a.ui.JSON(render.TraceJSON{Folder: work.Folder, Criteria: links})
		case len(links) == 0:
			a.ui.Warn(msg.TraceNoCriteria(work.Folder))
		default:
			a.ui.Println(work.Folder + "\n\n" + render.Trace(links, a.ui.Text))
		}
		return nil
	}}
	c.Flags().BoolVar(&asJSON, "json", false, "")
	return c
}
