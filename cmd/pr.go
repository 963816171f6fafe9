package cmd

import (
	"github.com/spf13/cobra"

	"parecer/internal/class/report"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

func init() { register(groupAudit, prCommand) }

func prCommand(a *app) *cobra.Command {
	return &cobra.Command{Use: "pr", PreRunE: a.onlyRead, RunE: func(c *cobra.Command, _ []string) error {
		p, err := a.project(c.Context())
		if err != nil {
			return err
		}
		pull, err := report.PullOf(c.Context(), p)
		if err != nil {
			return err
		}
		if !pull.Reviewed {
			a.ui.Warn(msg.PrUnreviewed())
		}
		_, err = a.ui.Out.Write(render.PullRequest(pull.Pull, a.ui.Text))
		return err
	}}
}
