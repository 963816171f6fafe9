package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/story"
	"parecer/internal/text/msg"
)

func init() { register(groupWork, evidenceCommand) }

func evidenceCommand(a *app) *cobra.Command {
	c := &cobra.Command{Use: "evidence -- COMMAND...", Args: cobra.MinimumNArgs(1), RunE: func(c *cobra.Command, argv []string) error {
		p, err := a.project(c.Context())
		if err != nil {
			return err
		}
		kept, err := story.Evidence(c.Context(), p, argv, a.ui)
		if err != nil {
			return err
		}
		if kept.Output != "" {
			a.ui.Println(strings.TrimSuffix(kept.Output, "\n"))
		}
		a.ui.Say(msg.EvidenceKept(kept.Code, kept.Path))
		return nil
	}}
	// PowerShell drops a bare "--", so the command's own flags must need none.
	c.Flags().SetInterspersed(false)
	return c
}
