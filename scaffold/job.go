// Package scaffold writes a project's .agents/ folder and each AI tool's shell.
//
// Each use case, such as [Init] or [Sync], plans a [Job], and nothing is written until that job is applied.
// A job has two kinds of write. An edit changes one of the user's own files, such as config.toml or a role.
// An owned file is one that parecer keeps up to date, such as a shell: package reconcile plans those, and
// the manifest remembers what was written, so that a user's change to one is never overwritten.
package scaffold

import (
	"bytes"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/migrate"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// Job is a planned set of writes.
type Job struct {
	Config  config.Config     // the settings as the job leaves them
	Dropped []migrate.Dropped // the course's own steps that a migration leaves out

	tree *tree
	// The manifest in three states: as it is on disk, as it must be while files are written, and as the job leaves it.
	stored, during, after reconcile.Manifest

	edits    reconcile.Plan // to the user's own files; they come first, in this order
	editAt   map[string]int // where each path's last edit is in edits
	owned    reconcile.Plan // of what the manifest owns
	source   *source        // nil unless shells were planned
	renderer renderer
	shells   renderedShells
	warnings []msg.Message
	early    ignoreQuery
}

// newJob reads the manifest. With ignoreBroken, one that cannot be read counts as empty.
func newJob(root string, ignoreBroken bool) (*Job, error) {
	t, err := openTree(root)
	if err != nil {
		return nil, err
	}
	j := &Job{tree: t, editAt: map[string]int{}}
	content, exists, err := t.read(reconcile.ManifestPath)
	if err != nil {
		return nil, err
	}
	if !exists {
		return j, nil
	}
	j.stored, err = reconcile.ParseManifest([]byte(disk.Text(content)))
	if err != nil && !ignoreBroken {
		return nil, msg.Usage(msg.SyncBadManifest()).Because(err)
	}
	j.during, j.after = j.stored, j.stored
	return j, nil
}

// configure fixes the settings from which the shells and the set-up files are planned.
// They are cfg, unless the job has edited config.toml.
func (j *Job) configure(cfg config.Config) (err error) {
	j.Config, err = j.plannedConfig(cfg)
	if err != nil {
		return err
	}
	j.renderer, err = newRenderer(j.Config.Language)
	return err
}

// tools are the project's AI tools.
func (j *Job) tools() []aitool.Tool { return aitool.Among(j.Config.Tools) }

// edit plans a change to one of the user's own files. Nil content removes it.
func (j *Job) edit(name string, content []byte) error {
	old, exists, err := j.tree.read(name)
	if err != nil {
		return err
	}
	step := reconcile.Step{Path: name, Action: reconcile.Update, Old: old, New: content}
	earlier, again := j.editAt[name]
	switch {
	case exists == (content != nil) && bytes.Equal(old, content):
		return nil
	case again && exists && content != nil: // two edits of a file are one write
		j.edits[earlier].New, j.tree.edited[name] = content, content
		return nil
	case !exists:
		step.Action = reconcile.Create
	case content == nil:
		step.Action = reconcile.Remove
	}
	j.addEdit(step)
	return nil
}

func (j *Job) addEdit(step reconcile.Step) {
	j.editAt[step.Path], j.tree.edited[step.Path] = len(j.edits), step.New
	j.edits = append(j.edits, step)
}

// own plans the files of one table of the manifest. It gives that table as it must be while they are written, and afterwards.
// A file that is named in leave, or that cannot be read, stays as it is and keeps its entry.
func (j *Job) own(wanted map[string]reconcile.Want, last reconcile.Entries, force bool, leave ...string) (during, after reconcile.Entries) {
	wanted, last = maps.Clone(wanted), maps.Clone(last)
	j.redirectBlocks(wanted)
	present, skipped := map[string][]byte{}, reconcile.Entries{}
	skip := func(name string) {
		if entry, ok := last[name]; ok {
			skipped[name] = entry
		}
		delete(wanted, name)
		delete(last, name)
	}
	for _, name := range leave {
		skip(name)
	}
	for _, name := range reconcile.Paths(wanted, last) {
		content, exists, err := j.readOwned(name, wanted)
		if err != nil {
			j.warn(err)
			skip(name)
		} else if exists {
			present[name] = content
		}
	}
	steps := reconcile.Make(wanted, last, present, force)
	j.owned = append(j.owned, steps...)
	during, after = steps.During(), steps.After()
	maps.Copy(during, skipped)
	maps.Copy(after, skipped)
	return during, after
}

// redirectBlocks moves a block that is wanted in a link to the file that the link leads to. Where CLAUDE.md
// is a link to AGENTS.md and both are wanted, the target's own block serves both.
func (j *Job) redirectBlocks(wanted map[string]reconcile.Want) {
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if wanted[name].Kind != reconcile.Block {
			continue
		}
		target := j.tree.locate(name).target
		if target == "" || target == name || isSource(target) {
			continue
		}
		if _, taken := wanted[target]; !taken {
			wanted[target] = wanted[name]
		}
		delete(wanted, name)
	}
}

// readOwned reads a file that we may write, and refuses a link by which that
// write would land on the source or on another file of ours.
func (j *Job) readOwned(name string, wanted map[string]reconcile.Want) ([]byte, bool, error) {
	if p := j.tree.locate(name); p.err == nil && p.target != name {
		_, taken := wanted[p.target]
		_, recorded := j.stored.Shells[p.target]
		if taken || recorded || isSource(p.target) || (p.isLink && path.Ext(name) != ".json") {
			return nil, false, msg.Usage(msg.SyncLinkIn(name, p.target))
		}
	}
	return j.tree.read(name)
}

// isSource reports whether a path is in one of the folders that the shells are written from.
func isSource(name string) bool {
	return slices.ContainsFunc(agents.Folders(), func(folder string) bool {
		return strings.HasPrefix(name, folder+"/")
	})
}

// warn turns an error into a warning, unless the job has that warning already.
func (j *Job) warn(err error) {
	m := msg.SyncCannotRead(err.Error())
	if e, ok := errors.AsType[*msg.Error](err); ok {
		m = e.Message
	}
	if !slices.ContainsFunc(j.warnings, func(w msg.Message) bool { return w.ID == m.ID && slices.Equal(w.Args, m.Args) }) {
		j.warnings = append(j.warnings, m)
	}
}

// steps gives the edits, which are written before the manifest, and the owned files, which are
// written after it. A file that is both edited and owned is written once, with the owned ones.
func (j *Job) steps() (edits, owned reconcile.Plan) {
	edits, owned = slices.Clone(j.edits), j.owned.Changes()
	for i, step := range owned {
		if at, edited := j.editAt[step.Path]; edited {
			owned[i].Old = edits[at].Old
			if step.Action == reconcile.Create {
				owned[i].Action = reconcile.Update
			}
			edits[at].Action = reconcile.Current
		}
	}
	return edits.Changes(), owned
}

// Changes lists every write, in the order that Apply makes them.
func (j *Job) Changes() reconcile.Plan {
	changes := slices.Concat(j.steps())
	if !j.after.Equal(j.stored) {
		step := reconcile.Step{Path: reconcile.ManifestPath, Action: reconcile.Update}
		if j.tree.locate(reconcile.ManifestPath).info == nil {
			step.Action = reconcile.Create
		}
		changes = append(changes, step)
	}
	return changes
}
