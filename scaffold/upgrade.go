package scaffold

import (
	"cmp"

	"parecer/internal/config"
	"parecer/internal/setup/ci"
	"parecer/internal/setup/handover"
)

// Upgrade plans the newer texts of the project's template, or of this release. It gives the decision on each text.
func Upgrade(root string, cfg config.Config, o handover.Options) (*Job, []handover.Step, error) {
	j, err := newJob(root, false)
	if err != nil {
		return nil, nil, err
	}
	mode := handover.Renew
	if o.Merge {
		mode = handover.Merge
	}
	var steps []handover.Step
	// If the project has a template that was not read, the texts are left alone: the built-in ones would replace the template's.
	if o.Template != nil || j.stored.Source.URL == "" {
		steps, err = j.planTexts(cfg, cmp.Or(j.tree.prefixFor(o.Template), DefaultPrefix), mode, o)
		if err != nil {
			return nil, nil, err
		}
	}
	if err := j.configure(cfg); err != nil {
		return nil, nil, err
	}
	if err := j.planSetup(ci.None, false); err != nil {
		return nil, nil, err
	}
	return j, steps, j.planShells(false)
}

// Uninstall plans the removal of the shells, the ignore blocks and the CI
// workflow. It reads no settings, so it works when they are broken.
func Uninstall(root string) (*Job, error) {
	j, err := newJob(root, false)
	if err != nil {
		return nil, err
	}
	j.during.Shells, j.after.Shells = j.own(nil, j.storedShells(), false)
	j.during.Setup, j.after.Setup = j.own(nil, j.storedSetup(), false)
	// An edited block stays in the manifest. Marking the set-up as unfinished makes the next init write the other blocks again.
	j.after.Unfinished = len(j.after.Setup) > 0
	return j, nil
}
