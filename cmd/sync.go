package cmd

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"parecer/internal/disk"
	"parecer/internal/manifest"
	"parecer/internal/problem"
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
		if err := a.carryOut(job, check || dryRun); err != nil {
			return err
		}
		if dryRun {
			a.showDiffs(changes)
		}
		a.warnAll(job.Warnings())
		switch {
		case len(changes) == 0:
			a.ui.Say(problem.Say("sync.current"))
		case check:
			return problem.New(problem.Blocked, "sync.stale").N(len(changes))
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
	changes := job.Changes()
	ids := map[reconcile.Action]string{reconcile.Create: "sync.would-create", reconcile.Update: "sync.would-update", reconcile.Remove: "sync.would-remove"}
	if !preview {
		ids = map[reconcile.Action]string{reconcile.Create: "sync.created", reconcile.Update: "sync.updated", reconcile.Remove: "sync.removed"}
		if err := job.Apply(); err != nil {
			return err
		}
	}
	for _, step := range changes {
		a.ui.Say(problem.Say(ids[step.Action], "Path", step.Path))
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
func (a *app) warnAll(warnings []problem.Message) {
	for i, m := range warnings {
		if i+1 < len(warnings) && strings.Join(a.ui.Hints(m), "") == strings.Join(a.ui.Hints(warnings[i+1]), "") {
			m = problem.Say("sync.plain", "Text", a.ui.Text(m))
		}
		a.ui.Warn(m)
	}
}
