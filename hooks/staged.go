package hooks

import (
	"context"
	"os"
	"path/filepath"

	"parecer/internal/hookmanager"
)

// noteStaged tells the gate what was staged before the project's pre-commit jobs, unless an earlier step has.
// With no note, a formatter's rewrite is only reviewed as any other edit, so a failure stops nothing.
func (d *dispatch) noteStaged(ctx context.Context) {
	if _, err := os.Stat(d.stagedFile()); err == nil || d.Name != PreCommit {
		return
	}
	if tree, err := d.repo.Staged(ctx); err == nil {
		_ = os.WriteFile(d.stagedFile(), []byte(tree), 0o666)
	}
}

func (d *dispatch) forgetStaged() {
	if d.Name == PreCommit {
		_ = os.Remove(d.stagedFile())
	}
}

func (d *dispatch) stagedFile() string { return filepath.Join(d.repo.Dir, hookmanager.StagedFile) }
