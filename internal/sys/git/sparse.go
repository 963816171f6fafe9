package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// LeftOut lists the tracked files that a sparse checkout keeps off the disk. Any other checkout starts no process.
func (r *Repo) LeftOut(ctx context.Context) ([]string, error) {
	if !r.hasSparsePatterns() {
		return nil, nil
	}
	out, err := r.output(ctx, "ls-files", "-t", "-z")
	var files []string
	for entry := range strings.SplitSeq(out, "\x00") {
		if file, skipped := strings.CutPrefix(entry, "S "); skipped {
			files = append(files, file)
		}
	}
	return files, err
}

func (r *Repo) hasSparsePatterns() bool {
	_, err := os.Stat(filepath.Join(r.Dir, "info", "sparse-checkout"))
	return err == nil
}
