package git

import (
	"context"
	"path/filepath"
	"strings"
)

// WorkTrees lists the folders of the clone's work trees.
func (r *Repo) WorkTrees(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "worktree", "list", "--porcelain", "-z")
	var folders []string
	for field := range strings.SplitSeq(out, "\x00") {
		if folder, ok := strings.CutPrefix(field, "worktree "); ok {
			folders = append(folders, filepath.FromSlash(folder))
		}
	}
	return folders, err
}
