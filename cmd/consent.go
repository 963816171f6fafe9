package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"parecer/internal/text/msg"
)

// consentToCalls asks whether to go on, after the caller has said how many calls that takes. given is the --yes flag.
// Enter declines, which ends the command with exit 0.
func (a *app) consentToCalls(ctx context.Context, given bool) error {
	if given {
		return nil
	}
	if !a.ui.Interactive() {
		return msg.Person(msg.CalibrateNeedsYes(typed()))
	}
	agreed, err := a.askToChange(ctx, msg.CalibrateAskSpend(), msg.CalibrateOptionNo(), msg.CalibrateOptionYes())
	if agreed || err != nil {
		return err
	}
	a.ui.Note(msg.CalibrateDeclined())
	return exit(0)
}

// backendsFlag adds --backends. An empty list, as an unset variable gives, must not send code to the default back ends.
func backendsFlag(c *cobra.Command, names *[]string) {
	c.Flags().StringSliceVar(names, "backends", nil, "")
	c.PreRunE = func(c *cobra.Command, _ []string) error {
		*names = distinct(*names)
		if c.Flags().Changed("backends") && len(*names) == 0 {
			return msg.Usage(msg.UsageNoValue(c.CommandPath(), "backends"))
		}
		return nil
	}
}
