package cmd

import (
	"context"

	"parecer/internal/msg"
	"parecer/internal/ui"
)

// consentToCalls follows a statement of the cost. Enter declines, which ends the command with exit 0.
func (a *app) consentToCalls(ctx context.Context, given bool) error {
	if given {
		return nil
	}
	if !a.ui.Interactive() {
		return msg.Person(msg.CalibrateNeedsYes(typed()))
	}
	const yes = "yes"
	options := []ui.Option{{Label: a.ui.Text(msg.CalibrateOptionNo())}, {Label: a.ui.Text(msg.CalibrateOptionYes()), Value: yes}}
	var answer string
	if err := a.ui.Form(ctx, a.ui.OneOf(msg.CalibrateAskSpend(), options, &answer)); err != nil {
		return err
	}
	if answer != yes {
		a.ui.Note(msg.CalibrateDeclined())
		return exit(0)
	}
	return nil
}
