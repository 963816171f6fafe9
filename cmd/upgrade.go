package cmd

import (
	"github.com/spf13/cobra"

	"parecer/internal/msg"
	"parecer/internal/reconcile"
	"parecer/scaffold"
)

func init() { register(groupSetup, upgradeCommand) }

func upgradeCommand(a *app) *cobra.Command {
	var dryRun bool
	c := &cobra.Command{Use: "upgrade [--dry-run]", RunE: func(c *cobra.Command, _ []string) error {
		repo, cfg, err := a.configured(c.Context())
		if err != nil {
			return err
		}
		job, edited, err := scaffold.Upgrade(repo.Root, cfg)
		if err != nil {
			return err
		}
		changes := job.Changes()
		if err := a.carryOut(job, dryRun); err != nil {
			return err
		}
		if dryRun {
			a.showDiffs(changes)
		}
		for _, step := range edited {
			a.ui.Println("")
			a.ui.Say(msg.UpgradeEdited(step.Path))
			a.showDiffs(reconcile.Plan{step})
		}
		a.warnAll(job.Warnings())
		if len(changes)+len(edited) == 0 {
			a.ui.Say(msg.UpgradeCurrent())
		}
		return nil
	}}
	c.Flags().BoolVar(&dryRun, "dry-run", false, "")
	return c
}
