package cmd

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"parecer/hooks"
	"parecer/internal/gate/branch"
	"parecer/internal/setup/agents"
	"parecer/internal/story"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
	"parecer/scaffold"
)

func init() { register(groupWork, statusCommand) }

func statusCommand(a *app) *cobra.Command {
	var asJSON bool
	c := &cobra.Command{Use: "status", PreRunE: a.onlyRead, RunE: func(c *cobra.Command, _ []string) error {
		state, setup, err := a.storyState(c.Context())
		if err != nil {
			return err
		}
		status, err := story.Status(c.Context(), state, setup)
		if err != nil {
			return err
		}
		a.warnOfStatus(status)
		status = a.forCaller(status)
		if asJSON {
			return a.ui.JSON(status.JSON())
		}
		a.ui.Println(status.Text(a.ui.Text))
		return nil
	}}
	c.Flags().BoolVar(&asJSON, "json", false, "")
	return c
}

// storyState reads the work tree as it is, and what status needs to know of the set-up.
func (a *app) storyState(ctx context.Context) (branch.State, story.Setup, error) {
	state, err := a.uncommitted(ctx, false)
	if err != nil {
		return branch.State{}, story.Setup{}, err
	}
	own, err := scaffold.PrefixOf(state.Repo.Root)
	if err != nil {
		return branch.State{}, story.Setup{}, err
	}
	leftOut, err := branch.SetupLeftOut(ctx, state.Repo)
	prefix := cmp.Or(own, agents.LayoutOf(leftOut).Prefix(), scaffold.DefaultPrefix)
	return state, story.Setup{Prefix: prefix, Hooked: hooks.Connected(state.Repo)}, err
}

// forCaller fits a status to an agent, where one is asking. In a story with a spec, the person decides on each finding first.
func (a *app) forCaller(status render.Status) render.Status {
	if !a.caller.IsAgent() {
		return status
	}
	return status.ForAgent(status.Spec == nil)
}

func (a *app) warnOfStatus(status render.Status) {
	if len(status.Loosened) > 0 {
		a.ui.Warn(msg.GateLoosened(strings.Join(status.Loosened, ", ")))
	}
	if len(status.Repeated) > 0 {
		a.ui.Warn(msg.StatusRepeated(strings.Join(status.Repeated, ", ")))
	}
}
