package cmd

import (
	"slices"

	"github.com/spf13/cobra"

	"parecer/internal/enforce"
	"parecer/internal/msg"
)

func init() {
	register(groupWork, func(a *app) *cobra.Command {
		return &cobra.Command{Use: "push [GIT PUSH ARGUMENT...]", Args: cobra.ArbitraryArgs, DisableFlagParsing: true, RunE: a.push}
	})
}

func (a *app) push(c *cobra.Command, args []string) error {
	if asksForHelp(args) {
		return c.Help()
	}
	repo, _, err := a.configured(c.Context())
	if err != nil {
		return err
	}
	dryRun := slices.Contains(args, "--dry-run") || slices.Contains(args, "-n")
	if err := (enforce.Enforcer{Repo: repo, Observer: narrator{a.ui}}).ReadyPush(c.Context(), args, dryRun); err != nil {
		return err
	}
	pushed, err := repo.Push(c.Context(), args, a.ui.In, a.ui.Out, a.ui.Err)
	if err == nil && !pushed {
		return exit(msg.ExitBlocked)
	}
	return err
}

// asksForHelp serves the commands that leave their flags to another program.
func asksForHelp(args []string) bool {
	return slices.Contains(args, "--help") || slices.Contains(args, "-h")
}
