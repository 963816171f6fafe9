package scaffold

import (
	"cmp"

	"parecer/internal/ci"
	"parecer/internal/config"
	"parecer/internal/reconcile"
	"parecer/internal/tool"
)

// Upgrade plans this release's texts in place of those that were never edited.
// It also gives the edited ones, each with the text that this release has for it.
func Upgrade(root string, cfg config.Config) (j *Job, edited reconcile.Plan, err error) {
	if j, err = newJob(root, false); err != nil {
		return nil, nil, err
	}
	texts, err := j.tree.texts(cmp.Or(j.tree.roleLanguage(), cfg.Language), cmp.Or(j.tree.prefix(), DefaultPrefix))
	if err != nil {
		return nil, nil, err
	}
	if edited, err = j.planTexts(texts, true); err != nil {
		return nil, nil, err
	}
	if err := j.planSetup(cfg, ci.None, false); err != nil {
		return nil, nil, err
	}
	return j, edited, j.planShells(cfg, false)
}

// Uninstall plans the removal of the shells, the ignore blocks and the CI
// workflow. It reads no settings, so it works when they are broken.
func Uninstall(root string) (*Job, error) {
	j, err := newJob(root, false)
	if err != nil {
		return nil, err
	}
	j.during.Shells, j.after.Shells = j.own(nil, credible(j.stored.Shells, tool.IsShell), false)
	j.during.Setup, j.after.Setup = j.own(nil, j.storedSetup(), false)
	// An edited block stays on record, and must not make the next init skip the others.
	j.after.Unfinished = len(j.after.Setup) > 0
	return j, nil
}
