package git

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"parecer/internal/disk"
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
	const nursery = ".git.parecer-tmp"
	root, err := disk.Open(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.RemoveAll(nursery); err != nil {
		return err
	}
	defer disk.Discard(filepath.Join(dir, nursery))
	if err := initialise(ctx, filepath.Join(dir, nursery)); err != nil {
		return err
	}
	return root.Rename(nursery+"/.git", ".git")
}

func initialise(ctx context.Context, dir string) error {
	// go-git's top package would do this in one call, and have every hook set up its SSH and PGP code.
	repo := filesystem.NewStorage(osfs.New(filepath.Join(dir, ".git")), cache.NewObjectLRUDefault())
	if err := repo.Init(); err != nil {
		return err
	}
	if err := repo.SetReference(plumbing.NewSymbolicReference(plumbing.HEAD, plumbing.Main)); err != nil {
		return err
	}
	settings, err := repo.Config()
	if err != nil {
		return err
	}
	// git learns these only when it creates a repository itself.
	core := settings.Raw.Section("core")
	if _, err := os.Stat(filepath.Join(dir, ".GIT")); err == nil {
		core.SetOption("ignorecase", "true")
	}
	if runtime.GOOS == "darwin" {
		core.SetOption("precomposeunicode", "true")
	}
	if err := repo.SetConfig(settings); err != nil {
		return err
	}
	// Run again by git, init adds the user's template and finds out whether file modes work.
	_, err = (&Repo{Root: dir, env: slices.DeleteFunc(os.Environ(), locatesRepository)}).output(ctx, "init", "--quiet")
	return err
}
