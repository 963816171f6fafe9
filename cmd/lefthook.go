package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"parecer/hooks"
	"parecer/internal/text/msg"
)

func init() {
	register(groupCalls, func(a *app) *cobra.Command {
		return &cobra.Command{
			Use: "lefthook [ARGUMENT...]", Args: cobra.ArbitraryArgs, DisableFlagParsing: true,
			RunE: func(c *cobra.Command, args []string) error { return a.lefthook(c.Context(), args) },
		}
	})
	// The hook files that "parecer lefthook install" writes call this binary as if it were lefthook.
	register(groupCalls, func(a *app) *cobra.Command {
		return &cobra.Command{
			Use: "run HOOK", Hidden: true, Args: cobra.MinimumNArgs(1), DisableFlagParsing: true,
			RunE: func(c *cobra.Command, args []string) error {
				return a.lefthook(c.Context(), append([]string{"run"}, args...))
			},
		}
	})
}

func (a *app) lefthook(ctx context.Context, args []string) error {
	// Outside a repository lefthook can still print its help, and says what is wrong otherwise.
	if repo, err := a.repository(ctx); err == nil {
		var partly bool
		args, partly, err = hooks.KeepUnstaged(ctx, repo, args)
		if err != nil {
			return err
		}
		if partly {
			a.ui.Note(msg.LefthookPartlyStaged())
		}
	}
	switch err := hooks.Lefthook(ctx, args); {
	case err == nil:
		return nil
	case err.Error() == "": // a job failed, and lefthook has said so
		return exit(msg.ExitBlocked)
	default:
		return msg.Blocked(msg.LefthookFailed()).Because(err)
	}
}
