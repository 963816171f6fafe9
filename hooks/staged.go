package hooks

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"parecer/internal/setup/hookmanager"
)

// noteStaged tells the gate what was staged before the project's pre-commit jobs, unless an earlier step has.
// With no note, a formatter's rewrite is only reviewed as any other edit, so a failure stops nothing.
func (d *dispatch) noteStaged(ctx context.Context, unstaged ...string) {
	if _, err := os.Stat(d.stagedFile()); err == nil || d.Name != PreCommit {
		return
	}
	if tree, err := d.repo.Staged(ctx); err == nil {
		_ = os.WriteFile(d.stagedFile(), []byte(string(tree)+"\n"+strings.Join(unstaged, "\x00")), 0o666)
	}
}

// noteUnstaged is noteStaged ahead of a plain hook. Lefthook hides unstaged edits from its jobs, but such a hook may stage them.
func (d *dispatch) noteUnstaged(ctx context.Context) {
	if d.Name != PreCommit {
		return
	}
	if unstaged, err := d.repo.Unstaged(ctx); err == nil {
		d.noteStaged(ctx, unstaged...)
	}
}

func (d *dispatch) forgetStaged() {
	if d.Name == PreCommit {
		_ = os.Remove(d.stagedFile())
	}
}

func (d *dispatch) stagedFile() string { return filepath.Join(d.repo.Dir, hookmanager.StagedFile) }
