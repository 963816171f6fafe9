package cmd

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"parecer/hooks"
	"parecer/internal/gate/branch"
	"parecer/internal/setup/agents"
	"parecer/internal/story"
	"parecer/internal/text/msg"
	"parecer/scaffold"
)

func init() { register(groupWork, statusCommand) }

func statusCommand(a *app) *cobra.Command {
	var asJSON bool
	c := &cobra.Command{Use: "status", PreRunE: a.onlyRead, RunE: func(c *cobra.Command, _ []string) error {
		p, err := a.project(c.Context())
		if err != nil {
			return err
		}
		survey, err := scaffold.Look(p.Repo.Root)
		if err != nil {
			return err
		}
		leftOut, err := branch.SetupLeftOut(c.Context(), p.Repo)
		if err != nil {
			return err
		}
		prefix := cmp.Or(survey.Prefix, agents.LayoutOf(leftOut).Prefix(), scaffold.DefaultPrefix)
		setup := story.Setup{Prefix: prefix, Hooked: hooks.Connected(p.Repo)}
		status, err := story.Status(c.Context(), p, setup)
		if err != nil {
			return err
		}
		if len(status.Loosened) > 0 {
			a.ui.Warn(msg.GateLoosened(strings.Join(status.Loosened, ", ")))
		}
		if asJSON {
			return a.ui.JSON(status.JSON())
		}
		a.ui.Println(status.Text(a.ui.Text))
		return nil
	}}
	c.Flags().BoolVar(&asJSON, "json", false, "")
	return c
}
