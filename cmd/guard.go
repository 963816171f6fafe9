package cmd

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"parecer/hooks"
	"parecer/internal/aitool"
	"parecer/internal/aitool/guard"
	"parecer/internal/text/msg"
)

func init() { register(groupCalls, guardCommand) }

func guardCommand(a *app) *cobra.Command {
	var name string
	c := &cobra.Command{Use: "guard", RunE: func(*cobra.Command, []string) error {
		client := guard.Client(name)
		dialect, known := aitool.Dialect(client)
		if !known {
			return msg.Usage(msg.GuardUnknownTool(name))
		}
		if a.ui.Interactive() {
			return msg.Usage(msg.GuardBadInput())
		}
		kind, err := hooks.Guard(client, a.ui.In)
		answer := dialect.Passing(kind)
		if err != nil {
			answer = dialect.Denial(a.denialReason(err))
		}
		if answer != "" {
			a.ui.Println(answer)
		}
		if err == nil {
			return nil
		}
		// The AI tools take only this exit code as a denial, so every error must end in it.
		a.ui.Fail(err)
		return exit(msg.ExitUsage)
	}}
	c.Flags().StringVar(&name, "tool", "claude", "")
	return c
}

func (a *app) denialReason(err error) string {
	lines := []string{a.ui.Describe(err)}
	if e, ok := errors.AsType[*msg.Error](err); ok {
		lines = append(lines, a.ui.Hints(e.Message)...)
	}
	return strings.Join(lines, "\n")
}
