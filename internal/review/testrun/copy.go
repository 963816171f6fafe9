package review

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/diff"
	"parecer/internal/git"
	"parecer/internal/proc"
)

// workTreeDiffers names a file in which the work tree differs from the reviewed content; "" when there is none.
func workTreeDiffers(ctx context.Context, state *branch.State) (string, error) {
	if state.Source == branch.WorkTree {
		return overlookedEdit(ctx, state)
	}
	untracked := proc.Ahead(func() ([]string, error) { return state.Repo.Untracked(ctx) })
	edited, err := trackedDiffers(ctx, state, func(diff.Change) bool { return true })
	if err != nil {
		return "", err
	}
	if edited != "" {
		return edited, nil
	}
	// A new file that was never added can make the tests pass here, and nowhere else.
	files, err := untracked()
	for _, file := range files {
		if installedIn(file) == "" && state.Paths.Covers(diff.Change{Path: file}) {
			return file, err
		}
	}
	return "", err
}

// overlookedEdit names an edited file that a snapshot of the work tree lacks, since git is told to take it as unchanged.
func overlookedEdit(ctx context.Context, state *branch.State) (string, error) {
	overlooked, err := state.Repo.Overlooked(ctx)
	if err != nil {
		return "", err
	}
	if len(overlooked) == 0 {
		return "", nil
	}
	return trackedDiffers(ctx, state, func(c diff.Change) bool { return slices.Contains(overlooked, c.Path) })
}

// changedUnderTests names a file that changed while the tests ran in the work
// tree, by a switch, a pull or an edit. Their result is then about other content.
func changedUnderTests(ctx context.Context, state *branch.State) (string, error) {
	return trackedDiffers(ctx, state, func(c diff.Change) bool {
		// Reviewed work may have new files, which git does not track yet.
		_, err := os.Lstat(filepath.Join(state.Repo.Root, c.Path))
		return c.New.Exists() || err != nil
	})
}

func trackedDiffers(ctx context.Context, state *branch.State, counts func(diff.Change) bool) (string, error) {
	tree, err := state.Repo.Tracked(ctx)
	if err != nil {
		return "", err
	}
	content, err := state.Between(ctx, state.Tree.ID, tree)
	if i := slices.IndexFunc(content.Changes, counts); i >= 0 {
		return content.Changes[i].Path, err
	}
	return "", err
}

// testCopies makes checkouts of the reviewed content in which its tests can run.
func testCopies(ctx context.Context, state *branch.State) *copies {
	return newCopies(copyPrefix(state.Repo), func(dir string) error {
		submodules, err := state.Repo.Checkout(ctx, state.Tree.ID, state.Head, dir)
		if err != nil {
			return err
		}
		for _, name := range submodules {
			_ = os.Remove(filepath.Join(dir, name)) // the empty folder that stands for it
		}
		local, err := localEntries(ctx, state.Repo)
		if err != nil {
			return err
		}
		for _, name := range append(submodules, local...) {
			if err := lend(ctx, filepath.Join(state.Repo.Root, name), filepath.Join(dir, name)); err != nil {
				return err
			}
		}
		return nil
	})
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

// lend links a file or a folder of the work tree into the copy, unless the reviewed content has its own.
func lend(ctx context.Context, original, link string) error {
	info, err := os.Stat(original)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	// The entry's folder is absent where the content lacks that project, and a link where it was lent whole.
	parent, err := os.Lstat(filepath.Dir(link))
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(link), 0o700)
	} else if err == nil && !parent.IsDir() {
		return nil
	}
	if err != nil {
		return err
	}
	if _, err := os.Lstat(link); err == nil {
		return nil
	}
	if runtime.GOOS != "windows" {
		return os.Symlink(original, link)
	}
	// Windows allows links only to administrators, but a junction to anyone.
	if info.IsDir() {
		result, err := proc.Run(ctx, proc.Shell(`mklink /J "`+link+`" "`+original+`"`))
		if err == nil && result.Code != 0 {
			err = errors.New(strings.TrimSpace(string(result.Stderr)))
		}
		return err
	}
	data, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	return os.WriteFile(link, data, 0o600)
}
