package cmd

import (
	"github.com/spf13/cobra"

	"parecer/internal/history"
	"parecer/internal/msg"
	"parecer/internal/render"
)

func init() { register(groupAudit, prCommand) }

func prCommand(a *app) *cobra.Command {
	return &cobra.Command{Use: "pr", RunE: func(c *cobra.Command, _ []string) error {
		p, err := a.project(c.Context())
		if err != nil {
			return err
		}
		pull, err := history.PullOf(c.Context(), p)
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
