package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"parecer/hooks"
	"parecer/internal/text/msg"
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
		if err := a.applyJob(job, false); err != nil {
			return err
		}
		done, err := hooks.Uninstall(c.Context(), repo)
		a.sayEach(done)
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
	if err := a.applyJob(job, true); err != nil {
		return err
	}
	if a.ui.Interactive() {
		confirmed, err := a.askToChange(ctx, msg.UninstallAsk(), msg.UninstallKeep(), msg.UninstallRemove())
		if confirmed || err != nil {
			return err
		}
	}
	return msg.Usage(msg.UninstallUnconfirmed())
}
