package scaffold

import (
	"bytes"
	"strconv"

	"parecer/internal/setup/migrate"
	"parecer/internal/setup/reconcile"
)

// migrate plans a course repository's edits, each after a copy of the file that it replaces.
func (j *Job) migrate(m migrate.Migration) error {
	j.Dropped = m.Dropped
	for _, edit := range m.Edits {
		old, exists, err := j.tree.read(edit.Path)
		if err != nil {
			return err
		}
		if exists {
			if err := j.keepCopy(edit.Path, old); err != nil {
				return err
			}
		}
		if err := j.edit(edit.Path, []byte(edit.Text)); err != nil {
			return err
		}
	}
	return nil
}

// keepReplacedShells copies the team's own files that force is about to replace or remove.
func (j *Job) keepReplacedShells() error {
	for _, step := range j.owned.Changes() {
		want, isWanted := j.shells.wanted[step.Path]
		entry, wasOurs := j.stored.Shells[step.Path]
		isWholeShell := isWanted && want.Kind == reconcile.File || wasOurs && entry.Kind == reconcile.File
		if !isWholeShell || step.Old == nil || entry.Has(step.Old) {
			continue
		}
		if err := j.keepCopy(step.Path, step.Old); err != nil {
			return err
		}
	}
	return nil
}

// keepCopy never writes over an earlier copy.
func (j *Job) keepCopy(name string, content []byte) error {
	place := migrate.KeptAt(name)
	for n := 2; ; n++ {
		earlier, exists, err := j.tree.read(place)
		if err != nil {
			return err
		}
		if !exists || bytes.Equal(earlier, content) {
			return j.edit(place, content)
		}
		place = migrate.KeptAt(name) + "." + strconv.Itoa(n)
	}
}
