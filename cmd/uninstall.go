package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"parecer/hooks"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
	"parecer/scaffold"
)

func init() { register(groupSetup, uninstallCommand) }

func uninstallCommand(a *app) *cobra.Command {
	var yes bool
	c := &cobra.Command{Use: "uninstall [--yes]", RunE: func(c *cobra.Command, _ []string) error {
		repo, err := a.repository(c.Context())
		if err != nil {
			return err
		}
		job, err := scaffold.Uninstall(repo.Root)
		if err != nil {
			return err
		}
		if !yes {
			if err := a.confirmUninstall(c.Context(), job); err != nil {
				return err
			}
		}
		if err := a.carryOut(job, false); err != nil {
			return err
		}
		done, err := hooks.Uninstall(c.Context(), repo)
		for _, m := range done {
			a.ui.Say(m)
		}
		if err != nil {
			return err
		}
		a.warnAll(job.Warnings())
		a.ui.Say(msg.UninstallDone())
		return nil
	}}
	c.Flags().BoolVarP(&yes, "yes", "y", false, "")
	return c
}

func (a *app) confirmUninstall(ctx context.Context, job *scaffold.Job) error {
	if err := a.carryOut(job, true); err != nil {
		return err
	}
	answer := "no"
	if a.ui.Interactive() {
		options := []ui.Option{
			{Label: a.ui.Text(msg.UninstallKeep()), Value: "no"},
			{Label: a.ui.Text(msg.UninstallRemove()), Value: "yes"},
		}
		if err := a.ui.Form(ctx, a.ui.OneOf(msg.UninstallAsk(), options, &answer)); err != nil {
			return err
		}
	}
	if answer != "yes" {
		return msg.Usage(msg.UninstallUnconfirmed())
	}
	return nil
}
