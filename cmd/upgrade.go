package cmd

import (
	"context"
	"os"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"parecer/internal/config"
	"parecer/internal/setup/handover"
	"parecer/internal/setup/migrate"
	"parecer/internal/setup/reconcile"
	"parecer/internal/setup/template"
	"parecer/internal/text/msg"
	"parecer/scaffold"
)

func init() { register(groupSetup, upgradeCommand) }

// upgradeRun is one run of upgrade.
type upgradeRun struct {
	*app
	to            string
	set           []string
	merge, dryRun bool
}

func upgradeCommand(a *app) *cobra.Command {
	r := &upgradeRun{app: a}
	c := &cobra.Command{Use: "upgrade [--to REF] [--merge] [--dry-run]", RunE: func(c *cobra.Command, _ []string) error {
		return r.run(c.Context())
	}}
	c.Flags().StringVar(&r.to, "to", "", "")
	c.Flags().BoolVar(&r.merge, "merge", false, "")
	c.Flags().StringArrayVar(&r.set, "set", nil, "")
	c.Flags().BoolVar(&r.dryRun, "dry-run", false, "")
	return c
}

func (r *upgradeRun) run(ctx context.Context) error {
	cfg, err := r.resume(ctx)
	if err != nil {
		return err
	}
	repo := r.repo
	manifest, err := template.Manifest(repo.Root)
	if err != nil {
		return err
	}
	opened, rendered, err := r.follow(ctx, manifest)
	if err != nil {
		return err
	}
	defer opened.Close()
	options := handover.Options{Template: rendered, Merge: r.merge, Merger: template.Merger(ctx, repo, opened, manifest, rendered)}
	job, steps, err := scaffold.Upgrade(repo.Root, cfg, options)
	if err != nil {
		return err
	}
	changes := job.Changes()
	if !r.dryRun {
		if err := r.requirePersonFor(changes, r.to != "" || len(r.set) > 0); err != nil {
			return err
		}
		if err := template.KeepCopies(repo, rendered); err != nil {
			return err
		}
	}
	if opened != nil {
		r.ui.Say(msg.TemplateFrom(opened.String()))
	} else {
		r.ui.Say(msg.TemplateBuiltIn())
	}
	if err := r.applyJob(job, r.dryRun); err != nil {
		return err
	}
	if err := r.followSettings(ctx, cfg); err != nil {
		return err
	}
	if r.dryRun {
		r.showDiffs(changes)
	}
	shown := r.explain(steps, rendered != nil)
	if m, ok := r.commandsToRun(handover.Taken(steps)); ok {
		r.ui.Say(m)
	}
	r.warnAll(slices.Concat(opened.Warnings(), job.Warnings(), migrate.Faults(os.DirFS(repo.Root))))
	if err := conflictsOf(steps); err != nil {
		return err
	}
	if len(changes)+shown == 0 {
		r.ui.Say(msg.UpgradeCurrent())
	}
	return nil
}

// follow reads the project's template. Both results are nil where it has none.
func (r *upgradeRun) follow(ctx context.Context, manifest reconcile.Manifest) (*template.Template, *handover.Rendered, error) {
	address, follows, err := template.Followed(ctx, r.repo, r.repo.Root, manifest.Source)
	switch {
	case err != nil:
		return nil, nil, err
	case !follows && r.to != "":
		return nil, nil, msg.Usage(msg.TemplateSetAlone("--to"))
	case !follows && len(r.set) > 0:
		return nil, nil, msg.Usage(msg.TemplateSetAlone("--set"))
	case !follows:
		return nil, nil, nil
	}
	if r.to != "" {
		address.Ref = r.to
	}
	return r.openTemplate(ctx, r.repo.Root, address, manifest, r.set, r.ui.Interactive())
}

// followSettings acts on what a template may have changed in the settings: where code is sent, and gate.without_parecer.
func (r *upgradeRun) followSettings(ctx context.Context, was config.Config) error {
	_, cfg, err := r.configured(ctx)
	if err != nil {
		return err
	}
	changed := !slices.Equal(was.BackendNames(), cfg.BackendNames()) || !reflect.DeepEqual(was.Backends, cfg.Backends)
	if changed {
		r.sayEach(r.backendLines(cfg, false))
	}
	if !r.dryRun {
		if err := r.agreeToVariables(ctx, changed); err != nil {
			return err
		}
	}
	_, err = r.syncHookLines(r.repo.Root, cfg, r.dryRun)
	return err
}

// explain says what became of the edited files, and counts those that it names.
func (r *upgradeRun) explain(steps []handover.Step, hasTemplate bool) (named int) {
	behind := false
	for _, step := range steps {
		// A template's files are made to be filled in, so they are shown only when it has something new.
		isShown := step.Outcome == handover.Behind || step.Outcome == handover.Edited && !hasTemplate && !r.merge
		switch {
		case isShown:
			r.ui.Println("")
			r.ui.Say(msg.UpgradeEdited(step.Path))
			r.showDiffs(reconcile.Plan{{Path: step.Path, Old: step.Old, New: step.Content}})
		case step.Outcome == handover.Merged:
			r.ui.Say(msg.UpgradeMerged(step.Path))
		case step.Outcome == handover.Orphaned:
			r.ui.Warn(msg.UpgradeOrphaned(step.Path))
		default:
			continue
		}
		named++
		behind = behind || step.Outcome == handover.Behind
	}
	if behind {
		r.ui.Println("")
		r.ui.Say(msg.UpgradeMergeNext())
	}
	return named
}

func conflictsOf(steps []handover.Step) error {
	var details []msg.Message
	for _, step := range steps {
		if step.Outcome == handover.Conflict || step.Outcome == handover.Unresolved {
			details = append(details, msg.UpgradeConflict(step.Path))
		}
	}
	if len(details) == 0 {
		return nil
	}
	return msg.Blocked(msg.UpgradeConflicts(len(details))).With(details...)
}
