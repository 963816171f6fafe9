package cmd

import (
	"github.com/spf13/cobra"

	"parecer/internal/gate/leak"
	"parecer/internal/text/msg"
)

func init() { register(groupWork, allowCommand) }

func allowCommand(a *app) *cobra.Command {
	var reason string
	c := &cobra.Command{Use: "allow ID... --reason TEXT", Args: cobra.ArbitraryArgs, RunE: func(c *cobra.Command, ids []string) error {
		if err := a.caller.RequirePerson(typed()); err != nil {
			return err
		}
		repo, cfg, err := a.configured(c.Context())
		if err != nil {
			return err
		}
		leak.Learn(repo, cfg)
		if err := leak.Allow(c.Context(), repo, ids, cfg.Gate.CommitMessage(a.ui.Text(msg.AllowCommitMessage())), reason); err != nil {
			return err
		}
		a.ui.Say(msg.AllowDone())
		return nil
	}}
	c.Flags().StringVar(&reason, "reason", "", "")
	return c
}
