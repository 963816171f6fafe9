package scaffold

import (
	"encoding/json"
	"os"
	"slices"

	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
)

// An import or a merge moves the user's own text between files. Halfway through, the project no
// longer shows what was planned, so a second run could not plan the rest. Such a job therefore
// saves its writes in the git directory first, and the same command finishes them when it is run again.
const pendingFile = "pending-writes.json"

// pending is the saved writes of one command.
type pending struct {
	Command []string
	Writes  []write
}

// ApplyResumably is Apply for a job that Resume can finish. It saves the writes in stateDir, under the command's words.
func (j *Job) ApplyResumably(stateDir string, command []string) error {
	writes := j.writes()
	if len(j.edits) == 0 {
		return applyAll(j.tree.root, writes)
	}
	saved, err := json.Marshal(pending{command, writes})
	if err != nil {
		return err
	}
	state, err := disk.Create(stateDir)
	if err != nil {
		return err
	}
	defer state.Close()
	if err := state.Write(pendingFile, saved, 0o666); err != nil {
		return err
	}
	if err := applyAll(j.tree.root, writes); err != nil {
		return err
	}
	return state.Remove(pendingFile)
}

// Resume finishes the writes of an earlier run of this command that was stopped, and reports whether there was one.
// It drops them instead if one of their files has been changed since, because they would overwrite that change.
func Resume(root, stateDir string, command []string) (resumed bool, err error) {
	var p pending
	saved, _ := os.ReadFile(stateDir + "/" + pendingFile) // there is none unless a run was stopped
	if readable := json.Unmarshal(saved, &p) == nil; !readable || !slices.Equal(p.Command, command) {
		return false, nil
	}
	t, err := openTree(root)
	if err != nil {
		return false, err
	}
	if resumed = t.isPartWayThrough(p.Writes); resumed {
		if err := applyAll(t.root, p.Writes); err != nil {
			return false, err
		}
	}
	return resumed, os.Remove(stateDir + "/" + pendingFile)
}

// isPartWayThrough reports whether every file is as it was before the writes, or as one of them leaves it.
func (t *tree) isPartWayThrough(writes []write) bool {
	expected := map[string][]string{}
	for _, w := range writes {
		expected[w.Path] = append(expected[w.Path], w.OldSum, reconcile.Sum(w.Content))
	}
	for name, sums := range expected {
		if content, _, err := t.read(name); err != nil || !slices.Contains(sums, reconcile.Sum(content)) {
			return false
		}
	}
	return true
}
