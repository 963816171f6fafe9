package cmd

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"parecer/hooks"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/enforce"
	"parecer/internal/gate/followup"
	"parecer/internal/review/background"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
)

func init() { register(groupCalls, hookCommand) }

func hookCommand(a *app) *cobra.Command {
	return &cobra.Command{Use: "hook pre-commit|pre-push", Args: cobra.ArbitraryArgs, DisableFlagParsing: true, RunE: a.hook}
}

func (a *app) hook(c *cobra.Command, args []string) error {
	if asksForHelp(args) {
		return c.Help()
	}
	followsUp := len(args) == 3 && args[0] == followup.Hook
	detached := len(args) == 2 && args[0] == background.Hook
	if !followsUp && !detached && (len(args) == 0 || !slices.Contains(hooks.Names(), args[0])) {
		return msg.Usage(msg.HookUnknown())
	}
	go branch.WarmUp(!followsUp)
	repo, err := a.repository(c.Context())
	if err != nil {
		return err
	}
	gate := enforce.Enforcer{Repo: repo, Observer: narrator{a.ui}}
	switch {
	case detached:
		return gate.Background(c.Context(), args[1])
	case followsUp:
		return a.refMoved(c.Context(), gate, args[1], git.ID(args[2]))
	case args[0] == hooks.PreCommit:
		return a.reasonFirst(func() error { return a.preCommit(c.Context(), gate, args[1:]) })
	}
	return a.reasonFirst(func() error { return a.prePush(c.Context(), gate, args[1:]) })
}

func (a *app) preCommit(ctx context.Context, gate enforce.Enforcer, args []string) error {
	// Git sends pre-commit's stdout to stderr.
	a.ui.Out = a.ui.Err
	// Our own hook file runs the project's jobs first. On any other route, a hook manager decides the order.
	managed := len(args) > 0 && args[0] != "--via="+string(hooks.ViaFile)
	call := hooks.Call{Name: hooks.PreCommit, Args: args, Stdout: a.ui.Err, Stderr: a.ui.Err}
	return hooks.Dispatch(ctx, gate.Repo, call, func(ctx context.Context, call hooks.Call) error {
		return gate.PreCommit(ctx, enforce.Commit{FilesHidden: call.FilesHidden, JobsMayFollow: managed, StaleShells: a.staleShells})
	})
}

func (a *app) prePush(ctx context.Context, gate enforce.Enforcer, args []string) error {
	if in, ok := a.ui.In.(io.Writer); ok && ui.IsTerminal(in) {
		return msg.Usage(msg.HookBadInput())
	}
	refs, err := io.ReadAll(a.ui.In)
	if err != nil {
		return err
	}
	call := hooks.Call{Name: hooks.PrePush, Args: args, Stdin: refs, Stdout: a.ui.Out, Stderr: a.ui.Err}
	// Git leaves pre-push's stdout as the user's, where "git push --porcelain" has its own output.
	a.ui.Out = a.ui.Err
	err = hooks.Dispatch(ctx, gate.Repo, call, func(ctx context.Context, call hooks.Call) error {
		// Git gives the remote's name and its address.
		remote := append(call.Args, "", "")
		return gate.PrePush(ctx, remote[0], remote[1], string(call.Stdin))
	})
	a.rememberPush(ctx, gate.Repo, err)
	return err
}

func (a *app) refMoved(ctx context.Context, gate enforce.Enforcer, ref string, to git.ID) error {
	err := gate.RefMoved(ctx, ref, to)
	if msg.Is(err, msg.PushNotSentID) {
		a.rememberPush(ctx, gate.Repo, err) // git exits 0 all the same, and an editor then shows nothing
	}
	return err
}
