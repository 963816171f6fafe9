package cmd

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"parecer/hooks"
	"parecer/internal/enforce"
	"parecer/internal/msg"
	"parecer/internal/ui"
	"parecer/scaffold"
)

func init() {
	register(groupCalls, func(a *app) *cobra.Command {
		return &cobra.Command{Use: "hook pre-commit|pre-push", Args: cobra.ArbitraryArgs, DisableFlagParsing: true, RunE: a.hook}
	})
}

func (a *app) hook(c *cobra.Command, args []string) error {
	if asksForHelp(args) {
		return c.Help()
	}
	if len(args) == 0 || !slices.Contains(hooks.Names(), args[0]) {
		return msg.Usage(msg.HookUnknown())
	}
	repo, err := a.repository(c.Context())
	if err != nil {
		return err
	}
	call := hooks.Call{Name: args[0], Args: args[1:], Stdout: a.ui.Out, Stderr: a.ui.Err}
	// Git leaves pre-push's stdout as the user's, where "git push --porcelain" has its own output.
	a.ui.Out = a.ui.Err
	gate := enforce.Enforcer{Repo: repo, Observer: narrator{a.ui}}
	if call.Name == hooks.PreCommit {
		return hooks.Dispatch(c.Context(), repo, call, func(ctx context.Context, call hooks.Call) error {
			return gate.PreCommit(ctx, enforce.Commit{FilesHidden: call.FilesHidden, StaleShells: scaffold.Stale})
		})
	}
	if in, ok := a.ui.In.(io.Writer); ok && ui.IsTerminal(in) {
		return msg.Usage(msg.HookBadInput())
	}
	if call.Stdin, err = io.ReadAll(a.ui.In); err != nil {
		return err
	}
	return hooks.Dispatch(c.Context(), repo, call, func(ctx context.Context, call hooks.Call) error {
		return gate.PrePush(ctx, append(call.Args, "")[0], string(call.Stdin))
	})
}
