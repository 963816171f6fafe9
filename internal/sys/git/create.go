package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"parecer/internal/sys/disk"
)

// Absent reports whether dir is in no repository at all. Open also fails in a
// bare or damaged one and in another user's, where a new one would be wrong.
func Absent(ctx context.Context, dir string) bool {
	r := &Repo{Root: dir, env: append(os.Environ(), "LC_ALL=C")}
	result, _ := r.run(ctx, call{args: []string{"rev-parse", "--git-dir"}})
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err != nil && strings.Contains(string(result.Stderr), "not a git repository (or any")
}

// Create makes dir a repository on the branch main. It appears whole or not at all.
func Create(ctx context.Context, dir string) error {
	const unfinished = ".git.parecer-tmp"
	root, err := disk.Open(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.RemoveAll(unfinished); err != nil {
		return err
	}
	defer disk.Discard(filepath.Join(dir, unfinished))
	outside := inFolder(dir)
	if _, err := outside.output(ctx, "init", "--quiet", "--initial-branch=main", unfinished); err != nil {
		return err
	}
	return root.Rename(unfinished+"/.git", ".git")
}
