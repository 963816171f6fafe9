package cmd

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"parecer/internal/disk"
	"parecer/internal/manifest"
	"parecer/internal/msg"
	"parecer/internal/reconcile"
	"parecer/scaffold"
)

func init() { register(groupSetup, syncCommand) }

func syncCommand(a *app) *cobra.Command {
	var check, dryRun, force bool
	c := &cobra.Command{Use: "sync [--check] [--dry-run] [--force]", RunE: func(c *cobra.Command, _ []string) error {
		repo, cfg, err := a.configured(c.Context())
		if err != nil {
			return err
		}
		job, err := scaffold.Sync(repo.Root, cfg, force)
		if err != nil {
			return err
		}
		changes := job.Changes()
		if check && !force && len(changes) > 0 {
			stale, err := scaffold.Stale(repo.Root, cfg)
			if err != nil {
				return err
			}
			if len(stale) == 0 {
				a.warnAll(job.Warnings())
				a.ui.Say(msg.SyncRenewable())
				return nil
			}
		}
		if err := a.carryOut(job, check || dryRun); err != nil {
			return err
		}
		lines, err := a.syncHookLines(repo.Root, cfg, check || dryRun)
		if err != nil {
			return err
		}
		if dryRun {
			a.showDiffs(changes)
		}
		a.warnAll(job.Warnings())
		switch {
		case len(changes)+lines == 0:
			a.ui.Say(msg.SyncCurrent())
		case check:
			return msg.Blocked(msg.SyncStale(len(changes) + lines))
		}
		return nil
	}}
	c.Flags().BoolVar(&check, "check", false, "")
	c.Flags().BoolVar(&dryRun, "dry-run", false, "")
	c.Flags().BoolVar(&force, "force", false, "")
	return c
}

// carryOut applies a job, unless this is only a preview, and lists its changes.
func (a *app) carryOut(job *scaffold.Job, preview bool) error {
	type wording map[reconcile.Action]func(path string) msg.Message
	changes := job.Changes()
	say := wording{reconcile.Create: msg.SyncWouldCreate, reconcile.Update: msg.SyncWouldUpdate, reconcile.Remove: msg.SyncWouldRemove}
	if !preview {
		say = wording{reconcile.Create: msg.SyncCreated, reconcile.Update: msg.SyncUpdated, reconcile.Remove: msg.SyncRemoved}
		if err := job.Apply(); err != nil {
			return err
		}
	}
	for _, step := range changes {
		a.ui.Say(say[step.Action](step.Path))
	}
	return nil
}

func (a *app) showDiffs(steps reconcile.Plan) {
	for _, step := range steps {
		if step.Path != manifest.Path {
			diff := udiff.Unified("a/"+step.Path, "b/"+step.Path, disk.Text(step.Old), disk.Text(step.New))
			a.ui.Println("\n" + strings.TrimSuffix(diff, "\n"))
		}
	}
}

// warnAll prints warnings, and a hint that several in a row share only after the last.
func (a *app) warnAll(warnings []msg.Message) {
	for i, m := range warnings {
		if i+1 < len(warnings) && strings.Join(a.ui.Hints(m), "") == strings.Join(a.ui.Hints(warnings[i+1]), "") {
			m = msg.SyncPlain(a.ui.Text(m))
		}
		a.ui.Warn(m)
	}
}
