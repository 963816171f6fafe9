package testrun

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/sys/git"
)

// checkOut makes a temporary checkout of a tree, in which its tests can run. The caller discards it, even after an error.
func (job Job) checkOut(ctx context.Context, tree git.ID) (place, error) {
	repo := job.State.Repo
	dir, err := os.MkdirTemp("", job.TempPrefix)
	if err != nil {
		return place{}, err
	}
	// Links are compared by their real paths.
	p := place{dir: cmp.Or(targetOf(dir), dir), workTree: cmp.Or(targetOf(repo.Root), repo.Root)}
	p.submodules, err = repo.Checkout(ctx, tree, job.State.Head, p.dir)
	if err != nil {
		return p, err
	}
	for _, name := range p.submodules {
		_ = os.Remove(filepath.Join(p.dir, name)) // the empty folder that stands for it
	}
	local, err := localEntries(ctx, repo)
	if err != nil {
		return p, err
	}
	for _, name := range slices.Concat(p.submodules, local) {
		if err := p.borrow(ctx, name); err != nil {
			return p, err
		}
	}
	if err := os.Mkdir(p.pythonFolder(), 0o700); err != nil {
		return p, err
	}
	return p, os.WriteFile(filepath.Join(p.pythonFolder(), "sitecustomize.py"), pythonRedirect, 0o600)
}

// localEntries is what is installed and configured in the work tree, which tests need and git does not have.
func localEntries(ctx context.Context, repo *git.Repo) ([]string, error) {
	ignored, err := repo.IgnoredEntries(ctx)
	if err != nil {
		return nil, err
	}
	untracked, err := repo.Untracked(ctx)
	var entries []string
	for _, file := range untracked {
		if folder := installedIn(file); folder != "" {
			entries = append(entries, folder)
		}
	}
	return append(slices.Compact(entries), slices.DeleteFunc(ignored, isBuilt)...), err
}

// installedIn gives the package manager's folder that holds a file, or "". Not every project ignores it.
func installedIn(file string) string {
	parts := strings.Split(file, "/")
	i := slices.IndexFunc(parts, func(name string) bool { return name == "node_modules" || name == ".venv" || name == "venv" })
	return path.Join(parts[:i+1]...)
}

// isBuilt reports whether an ignored entry is made from the sources. Shared, it
// would show the tests the work tree's code, and leave the copy's in the work tree.
func isBuilt(name string) bool {
	return slices.Contains([]string{".o", ".class", ".pyc", ".tsbuildinfo"}, path.Ext(name)) || slices.Contains([]string{
		"target", "build", "dist", "out", "bin", "obj", "coverage", "__pycache__", ".pytest_cache", ".gradle", ".next", ".nuxt", ".turbo", ".dart_tool",
	}, path.Base(name))
}
