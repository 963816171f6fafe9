package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"parecer/internal/gate/branch"
	"parecer/internal/review"
	"parecer/internal/text/msg"
)

func init() { register(groupWork, waiveCommand) }

func waiveCommand(a *app) *cobra.Command {
	var reason string
	var staged bool
	c := &cobra.Command{Use: "waive --reason TEXT", RunE: func(c *cobra.Command, _ []string) error {
		if err := a.caller.RequirePerson(typed()); err != nil {
			return err
		}
		state, err := a.uncommitted(c.Context(), staged)
		if err != nil {
			return err
		}
		outcome, err := review.Waive(c.Context(), state, reason, a.ui)
		if err != nil {
			return err
		}
		if outcome.Result == review.NothingToReview {
			a.ui.Say(msg.WaiveNeedless())
			return nil
		}
		narrator{a.ui}.Show(outcome)
		return a.warnUncommitted(c.Context(), state)
	}}
	c.Flags().StringVar(&reason, "reason", "", "")
	c.Flags().BoolVar(&staged, "staged", false, "")
	return c
}

// warnUncommitted points out a waiver that will not let the last commit through.
func (a *app) warnUncommitted(ctx context.Context, state branch.State) error {
	own, err := state.OwnChanges(ctx)
	if beyond := state.Paths.Content(own); state.Source == branch.WorkTree && !beyond.Empty() {
		a.ui.Note(msg.WaiveUncommitted(beyond.Changes[0].Path))
	}
	return err
}
