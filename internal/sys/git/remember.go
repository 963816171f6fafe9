package git

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"parecer/internal/text/diff"
)

// This file keeps small notes in the git directory. A note only saves a later command some time, so it is
// never an error that one cannot be written or read.

// thisProgram is the first line of every note. Another release may work a value out by other rules, so it trusts none of ours.
var thisProgram = sync.OnceValue(func() string {
	binary, _ := os.Executable()
	info, err := os.Stat(binary)
	if err != nil {
		return fmt.Sprintln("process", os.Getpid())
	}
	return fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
})

// Remember keeps a value under a name. A Scratch view, which is to leave no trace, keeps nothing.
func (r *Repo) Remember(name string, value any) {
	isScratchView := r.scratch != "" && r.scratch != r.Dir
	data, err := json.Marshal(value)
	// JSON puts this mark in place of a byte that is not UTF-8, and the value would not be read back as it was.
	exact := err == nil && !bytes.Contains(data, []byte(`\ufffd`))
	if exact && !isScratchView && os.MkdirAll(r.StateDir(), 0o777) == nil {
		_ = os.WriteFile(filepath.Join(r.StateDir(), name), append([]byte(thisProgram()), data...), 0o666)
	}
}

// Recall reads what Remember kept into value, and reports whether there was a whole one.
func (r *Repo) Recall(name string, value any) bool {
	data, _ := os.ReadFile(filepath.Join(r.StateDir(), name))
	data, isOurs := bytes.CutPrefix(data, []byte(thisProgram()))
	return isOurs && json.Unmarshal(data, value) == nil
}

// Matching lists the files of a tree that wanted accepts, in order. A large tree takes long to list, so the answer is
// remembered under a name, and the next call only asks git what has changed since.
func (t Tree) Matching(name string, wanted func(file string) bool) ([]string, error) {
	return UpToDate(t, name, func(files []string, changes []diff.Change) ([]string, error) {
		removed := map[string]bool{}
		for _, change := range changes {
			switch {
			case !wanted(change.Path):
			case !change.New.Exists():
				removed[change.Path] = true
			case !change.Old.Exists():
				files = append(files, change.Path)
			}
		}
		slices.Sort(files)
		return slices.DeleteFunc(files, func(file string) bool { return removed[file] }), nil
	})
}

// UpToDate gives a value that is worked out from a tree's files, and remembers it under a name. update gets the value
// of the last call, with the changes since that call's tree. The first time it gets the zero value, and every file as new.
func UpToDate[T any](t Tree, name string, update func(last T, changes []diff.Change) (T, error)) (T, error) {
	type note struct {
		Tree  ID
		Value T
	}
	var last note
	if !t.repo.Recall(name, &last) {
		last = note{}
	}
	changes, err := t.repo.Changes(t.ctx, last.Tree, t.ID)
	if err != nil && last.Tree != "" { // Git may have removed that tree.
		last = note{}
		changes, err = t.repo.Changes(t.ctx, last.Tree, t.ID)
	}
	if err != nil || len(changes) == 0 {
		return last.Value, err
	}
	value, err := update(last.Value, changes)
	if err == nil {
		t.repo.Remember(name, note{t.ID, value})
	}
	return value, err
}
