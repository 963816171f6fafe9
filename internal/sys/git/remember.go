package git

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
)

// Remember keeps a small value in the git directory, where it may save a later command some time.
// So a failure is not reported, and a Scratch view, which is to leave no trace, keeps nothing.
func (r *Repo) Remember(name string, value any) {
	isScratchView := r.scratch != "" && r.scratch != r.Dir
	data, err := json.Marshal(value)
	// JSON puts this mark in place of a byte that is not UTF-8, and the value would not be read back as it was.
	exact := err == nil && !bytes.Contains(data, []byte(`\ufffd`))
	if exact && !isScratchView && os.MkdirAll(r.StateDir(), 0o777) == nil {
		_ = os.WriteFile(filepath.Join(r.StateDir(), name), data, 0o666)
	}
}

// Recall reads what Remember kept into value, and reports whether there was a whole one.
func (r *Repo) Recall(name string, value any) bool {
	data, err := os.ReadFile(filepath.Join(r.StateDir(), name))
	return err == nil && json.Unmarshal(data, value) == nil
}
