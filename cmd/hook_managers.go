package cmd

import (
	"context"
	"os"
	"strings"

	"parecer/internal/config"
	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// holdBackJobs names the lefthook jobs that the hooks would start to run, and holds them back without consent.
func (r *initRun) holdBackJobs(ctx context.Context) error {
	dormant := hookmanager.FindDormant(r.repo)
	var lists []string
	for _, d := range dormant {
		lists = append(lists, d.Hook+": "+strings.Join(d.Jobs, ", "))
	}
	jobs := strings.Join(lists, "; ")
	switch {
	case r.dryRun && len(dormant) > 0:
		r.ui.Say(msg.JobsDormant(jobs))
		return nil
	case r.dryRun:
		return nil
	case len(dormant) == 0:
		return hookmanager.Hold(r.repo, nil)
	}
	agreed, err := r.agreesToJobs(ctx, jobs)
	if err != nil {
		return err
	}
	if !agreed {
		r.warnings = append(r.warnings, msg.JobsHeld(jobs))
		return hookmanager.Hold(r.repo, dormant)
	}
	r.notes = append(r.notes, msg.JobsStarted(jobs))
	return hookmanager.Hold(r.repo, nil)
}

func (r *initRun) agreesToJobs(ctx context.Context, jobs string) (bool, error) {
	if !r.mayAsk() {
		return r.yes, nil
	}
	r.ui.Note(msg.JobsDormant(jobs))
	return r.askToChange(ctx, msg.JobsAsk(), msg.JobsAskNo(), msg.JobsAskYes())
}

// syncHookLines makes the committed husky and lefthook lines follow gate.without_parecer, and counts the files.
func (a *app) syncHookLines(dir string, cfg config.Config, preview bool) (int, error) {
	edits, err := hookmanager.Outdated(os.DirFS(dir), cfg)
	if err != nil || len(edits) == 0 {
		return 0, err
	}
	root, err := disk.Open(dir)
	if err != nil {
		return 0, err
	}
	defer root.Close()
	for _, edit := range edits {
		if preview {
			a.ui.Say(msg.SyncWouldUpdate(edit.Path))
			continue
		}
		if err := root.Write(edit.Path, []byte(edit.New), edit.Mode); err != nil {
			return 0, err
		}
		a.ui.Say(msg.SyncUpdated(edit.Path))
	}
	return len(edits), nil
}
