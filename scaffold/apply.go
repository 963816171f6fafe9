package scaffold

import (
	"io/fs"
	"path"
	"runtime"

	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
)

// write is one change to the disk.
type write struct {
	Path       string // with its links followed
	OldSum     string // the digest of the file before the write
	Content    []byte
	Remove     bool
	Executable *bool // nil leaves the file's mode as it is
}

// Apply makes the writes. The manifest lists each owned file before that file is written.
// So if the run stops at any point, the next one knows which files are ours, and finishes the work.
func (j *Job) Apply() error { return applyAll(j.tree.root, j.writes()) }

// writes gives the edits, the manifest as it must be during the work, the owned files, and the final manifest.
func (j *Job) writes() []write {
	steps, owned := j.steps()
	stored := j.stored
	saveManifest := func(m reconcile.Manifest) {
		if !m.Equal(stored) {
			old, _, _ := j.tree.read(reconcile.ManifestPath) // it was read when the job began
			steps, stored = append(steps, reconcile.Step{Path: reconcile.ManifestPath, Action: reconcile.Update, Old: old, New: m.Bytes()}), m
		}
	}
	if len(owned) > 0 {
		saveManifest(j.during)
	}
	steps = append(steps, owned...)
	saveManifest(j.after)

	writes := make([]write, len(steps))
	for i, step := range steps {
		writes[i] = write{Path: j.tree.locate(step.Path).target, OldSum: reconcile.Sum(step.Old), Content: step.New, Remove: step.Action == reconcile.Remove}
		if executable, isSet := j.tree.modes[step.Path]; isSet {
			writes[i].Executable = &executable
		}
	}
	return writes
}

// setExecutable plans whether a file may be run. Where only that changes, the file is written again as it is.
func (j *Job) setExecutable(name string, executable bool) {
	changes := j.tree.isExecutable(name) != executable
	j.tree.modes[name] = executable
	// Windows has no such mode, so there every run would write the file again.
	if _, edited := j.editAt[name]; edited || !changes || runtime.GOOS == "windows" {
		return
	}
	if content, exists, _ := j.tree.read(name); exists {
		j.addEdit(reconcile.Step{Path: name, Action: reconcile.Update, Old: content, New: append([]byte{}, content...)})
	}
}

func applyAll(dir string, writes []write) error {
	root, err := disk.Open(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, w := range writes {
		if err := w.apply(root); err != nil {
			return err
		}
	}
	return nil
}

func (w write) apply(root *disk.Root) error {
	if !w.Remove {
		perm := fs.FileMode(0o666)
		if w.Executable != nil && *w.Executable {
			perm = 0o777
		} else if w.Executable != nil {
			root.MakeUnexecutable(w.Path)
		}
		return root.Write(w.Path, w.Content, perm)
	}
	if err := root.Remove(w.Path); err != nil {
		return err
	}
	// The folders above go too, up to the first that still holds something.
	for folder := path.Dir(w.Path); folder != "." && root.Remove(folder) == nil; {
		folder = path.Dir(folder)
	}
	return nil
}
