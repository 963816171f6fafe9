package cmd

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
	"parecer/scaffold"
)

func init() { register(groupSetup, syncCommand) }

// syncRun is one run of sync.
type syncRun struct {
	*app
	check, dryRun, force bool
}

func syncCommand(a *app) *cobra.Command {
	r := &syncRun{app: a}
	c := &cobra.Command{Use: "sync [--check] [--dry-run] [--force]", RunE: func(c *cobra.Command, _ []string) error {
		return r.run(c.Context())
	}}
	c.PreRun = func(*cobra.Command, []string) {
		go aitool.All() // the tools' descriptions are read while git finds the repository
	}
	c.Flags().BoolVar(&r.check, "check", false, "")
	c.Flags().BoolVar(&r.dryRun, "dry-run", false, "")
	c.Flags().BoolVar(&r.force, "force", false, "")
	return c
}

func (r *syncRun) run(ctx context.Context) error {
	repo, cfg, err := r.configured(ctx)
	if err != nil {
		return err
	}
	job, err := scaffold.Sync(repo.Root, cfg, r.force)
	if err != nil {
		return err
	}
	changes, preview := job.Changes(), r.check || r.dryRun
	// Files as another release wrote them pass a check, though a real run renews them.
	onlyOld := r.check && !r.force && len(changes) > 0 && job.IsAnotherReleases()
	if onlyOld {
		changes = nil
	} else if err := r.applyJob(job, preview); err != nil {
		return err
	}
	hookFiles, err := r.syncHookLines(repo.Root, cfg, preview)
	if err != nil {
		return err
	}
	if r.dryRun {
		r.showDiffs(changes)
	}
	if !preview && len(cfg.Backends) > 0 {
		if err := r.agreeToVariables(ctx, false); err != nil {
			return err
		}
	}
	r.warnAll(job.Warnings())
	switch count := len(changes) + hookFiles; {
	case count > 0 && r.check:
		return msg.Blocked(msg.SyncStale(count))
	case onlyOld:
		r.ui.Say(msg.SyncRenewable())
	case count == 0:
		r.ui.Say(msg.SyncCurrent())
	}
	return nil
}

// resume finishes what a stopped run of this same command left undone, and then loads the settings.
func (a *app) resume(ctx context.Context) (config.Config, error) {
	repo, err := a.repository(ctx)
	if err != nil {
		return config.Config{}, err
	}
	finished, err := scaffold.Resume(repo.Root, repo.StateDir(), os.Args[1:])
	if err != nil {
		return config.Config{}, err
	}
	if finished {
		a.ui.Say(msg.SyncResumed())
	}
	_, cfg, err := a.configured(ctx)
	return cfg, err
}

// applyJob applies a job, unless this is only a preview, and lists its changes.
func (a *app) applyJob(job *scaffold.Job, preview bool) error {
	type wording map[reconcile.Action]func(path string) msg.Message
	changes := job.Changes()
	say := wording{reconcile.Create: msg.SyncWouldCreate, reconcile.Update: msg.SyncWouldUpdate, reconcile.Remove: msg.SyncWouldRemove}
	if !preview {
		say = wording{reconcile.Create: msg.SyncCreated, reconcile.Update: msg.SyncUpdated, reconcile.Remove: msg.SyncRemoved}
		if err := job.ApplyResumably(a.repo.StateDir(), os.Args[1:]); err != nil {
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
		if step.Path != reconcile.ManifestPath {
			diff := udiff.Unified("a/"+step.Path, "b/"+step.Path, disk.Text(step.Old), disk.Text(step.New))
			a.ui.Println("\n" + strings.TrimSuffix(diff, "\n"))
		}
	}
}

func (a *app) sayEach(lines []msg.Message) {
	for _, line := range lines {
		a.ui.Say(line)
	}
}

func (a *app) warnAll(warnings []msg.Message) {
	for _, m := range a.withSharedHints(warnings) {
		a.ui.Warn(m)
	}
}

// withSharedHints avoids repeating a hint. Where several warnings in a row have the same one, only the last keeps it.
func (a *app) withSharedHints(warnings []msg.Message) []msg.Message {
	shared := slices.Clone(warnings)
	for i, m := range warnings {
		if i+1 < len(warnings) && slices.Equal(a.ui.Hints(m), a.ui.Hints(warnings[i+1])) {
			shared[i] = msg.SyncPlain(a.ui.Text(m))
		}
	}
	return shared
}

// staleShells is pre-commit's check of the shells. Those of an older release only get advice.
func (a *app) staleShells(root string, cfg config.Config) ([]string, error) {
	stale, isOld, err := scaffold.Stale(root, cfg)
	if isOld {
		a.ui.Note(msg.SyncRenewable())
	}
	return stale, err
}
