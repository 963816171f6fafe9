package cmd

import (
	"github.com/spf13/cobra"

	"parecer/internal/gate/enforce"
	"parecer/internal/text/msg"
)

func init() { register(groupWork, restoreCommand) }

func restoreCommand(a *app) *cobra.Command {
	return &cobra.Command{Use: "restore", RunE: func(c *cobra.Command, _ []string) error {
		repo, _, err := a.configured(c.Context())
		if err != nil {
			return err
		}
		paths, err := enforce.Enforcer{Repo: repo, Observer: narrator{a.ui}}.Restore(c.Context())
		for _, path := range paths {
			a.ui.Say(msg.RestoreDone(path))
		}
		if err == nil && len(paths) == 0 {
			a.ui.Say(msg.RestoreNothing())
		}
		return err
	}}
}
