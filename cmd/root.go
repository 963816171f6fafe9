// Package cmd is parecer's command line: each file reads one command's flags, calls a use case and prints.
package cmd

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"parecer/internal/aitool"
	"parecer/internal/sys/debug"
	"parecer/internal/text/msg"
)

// version is set by the release build.
var version = "dev"

// The groups of the help page.
const (
	groupSetup = "setup"
	groupWork  = "work"
	groupAudit = "audit"
	groupCalls = "calls"
)

// commands is filled by each command's file.
var commands []func(*app) *cobra.Command

func register(group string, build func(*app) *cobra.Command) {
	commands = append(commands, func(a *app) *cobra.Command {
		c := build(a)
		c.GroupID = group
		return c
	})
}

// exit ends a command that has already said all there is to say.
type exit msg.Exit

func (e exit) Error() string { return "exit" }

// Main runs the command line of this process and returns its exit code.
func Main() int {
	started := time.Now()
	debug.Logf(debug.Command, "parecer %s (%s, %s/%s)", strings.Join(os.Args[1:], " "), version, runtime.GOOS, runtime.GOARCH)
	code := runCommand()
	debug.Logf(debug.Command, "exit %d after %s", code, debug.Took(started))
	return code
}

func runCommand() int {
	a := newApp()
	defer a.close()
	// The guard runs before each of an agent's calls. It has nothing to clean up after a signal, and needs no other command.
	if len(os.Args) > 1 && os.Args[1] == "guard" {
		return execute(context.Background(), a, rootOf(a, guardCommand))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// "parecer init | head" must not die before the hooks are in. Children would inherit signal.Ignore.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// A hook runs at each commit and push, so it does not wait for the other commands to be built either.
	if len(os.Args) > 1 && os.Args[1] == "hook" {
		return execute(ctx, a, rootOf(a, hookCommand))
	}
	return execute(ctx, a, newRoot(a))
}

func execute(ctx context.Context, a *app, root *cobra.Command) int {
	ran, err := root.ExecuteContextC(aitool.WithCaller(ctx, a.caller))
	if code, ok := errors.AsType[exit](err); ok {
		return int(code)
	}
	if err == nil {
		return 0
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == os.Stdout.Name() && errors.Is(e, syscall.EPIPE) {
		return int(msg.ExitOther)
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	debug.Logf(debug.Command, "stopped by %v", err)
	a.ui.Fail(err)
	if ran.Flags().Lookup("json") != nil && (slices.Contains(os.Args, "--json") || slices.Contains(os.Args, "--json=true")) && !a.ui.WroteJSON() {
		_ = a.ui.JSON(struct {
			Result string `json:"result"`
			Error  string `json:"error"`
		}{"failed", a.ui.Describe(err)})
	}
	return int(msg.ExitOf(err))
}

func newRoot(a *app) *cobra.Command { return rootOf(a, commands...) }

func rootOf(a *app, builders ...func(*app) *cobra.Command) *cobra.Command {
	root := &cobra.Command{Use: "parecer", Version: version, SilenceErrors: true, SilenceUsage: true}
	for _, id := range []string{groupSetup, groupWork, groupAudit, groupCalls} {
		root.AddGroup(&cobra.Group{ID: id})
	}
	for _, build := range builders {
		root.AddCommand(build(a))
	}
	root.SetOut(a.ui.Out)
	root.SetErr(a.ui.Err)
	root.SetHelpFunc(a.help)
	root.SetFlagErrorFunc(usageError)
	a.guardSparse(root)
	checkUsage(root)
	return root
}

// checkUsage makes wrong arguments and unknown subcommands usage errors, all the way down.
// A command that declares no Args takes none.
func checkUsage(c *cobra.Command) {
	check := c.Args
	if check == nil {
		check = noArguments
	}
	c.Args = func(c *cobra.Command, args []string) error {
		if err := check(c, args); msg.ExitOf(err) == msg.ExitUsage {
			return err
		} else if err != nil {
			c.DisableFlagsInUseLine = true
			return msg.Usage(msg.UsageArguments(c.CommandPath(), c.UseLine()))
		}
		return usageError(c, c.ValidateFlagGroups())
	}
	if !c.Runnable() {
		c.RunE = func(c *cobra.Command, _ []string) error { return c.Help() }
	}
	for _, sub := range c.Commands() {
		checkUsage(sub)
	}
}

func noArguments(c *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	c.SuggestionsMinimumDistance = 2
	if near := c.SuggestionsFor(args[0]); len(near) > 0 {
		return msg.Usage(msg.UsageMistyped(c.CommandPath()+" "+near[0], args[0]))
	}
	return msg.Usage(msg.UsageUnexpected(c.CommandPath(), args[0]))
}

func usageError(c *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok {
		// After a mistyped subcommand, its flags are unknown too.
		if words := c.Flags().Args(); c.HasSubCommands() && len(words) > 0 {
			return noArguments(c, words)
		}
		return msg.Usage(msg.UsageNoFlag(c.CommandPath(), e.GetSpecifiedName()))
	}
	if e, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return msg.Usage(msg.UsageNoValue(c.CommandPath(), e.GetFlag().Name))
	}
	return msg.Usage(msg.UsageWrong(c.CommandPath())).Because(err)
}
