package testrun

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"parecer/internal/sys/proc"
)

// borrow gives the copy a file or a folder of the work tree, unless the reviewed content has its own.
// One link is enough, except for a folder that leads back to the work tree's code.
func (p place) borrow(ctx context.Context, name string) error {
	original, borrowed := filepath.Join(p.workTree, name), filepath.Join(p.dir, name)
	// The entry's folder is absent where the content lacks that project, and a link where it was borrowed whole.
	parent, err := os.Lstat(filepath.Dir(borrowed))
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(borrowed), 0o700)
	} else if err == nil && !parent.IsDir() {
		return nil
	}
	if err != nil {
		return err
	}
	if _, err := os.Lstat(borrowed); err == nil {
		return nil
	}
	if p.leadsBack(original) {
		return p.rebuild(ctx, original, borrowed)
	}
	return link(ctx, original, original, borrowed)
}

// leadsBack reports whether code that is loaded from a folder would go on to load the work tree's. npm, pnpm and
// Yarn install a workspace's packages as links to it, and Composer's loader finds the project from its own real path.
func (p place) leadsBack(folder string) bool {
	if _, err := os.Stat(filepath.Join(folder, "composer", "autoload_real.php")); err == nil {
		return true
	}
	found := false
	// The walk passes over what it cannot read, since the tests could not read that either.
	_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, _ error) error {
		if entry == nil || !isLink(entry) {
			return nil
		}
		if target := targetOf(name); isInside(p.workTree, target) && !isInside(folder, target) {
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// rebuild makes a real folder with the same files, in which each link to the work tree leads to the copy instead.
func (p place) rebuild(ctx context.Context, original, borrowed string) error {
	return filepath.WalkDir(original, func(name string, entry fs.DirEntry, err error) error {
		at := borrowed + strings.TrimPrefix(name, original)
		switch {
		case err != nil:
			return err
		case name == p.dir:
			return fs.SkipDir // the folder for temporary files is inside the work tree
		case isLink(entry):
			target := targetOf(name)
			if isInside(p.workTree, target) {
				target = p.dir + strings.TrimPrefix(target, p.workTree)
			}
			return link(ctx, name, target, at)
		case entry.IsDir():
			return os.Mkdir(at, 0o700)
		case entry.Type().IsRegular():
			return duplicate(name, at)
		}
		return nil
	})
}

// isLink also accepts a junction on Windows, which Go calls irregular.
func isLink(entry fs.DirEntry) bool { return entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// targetOf is the real path that a link leads to, through any other links. It is empty for a broken link.
func targetOf(name string) string {
	// EvalSymlinks does not follow a junction, whose target is always absolute.
	if target, err := os.Readlink(name); err == nil && filepath.IsAbs(target) {
		name = target
	}
	target, _ := filepath.EvalSymlinks(name)
	return target
}

func isInside(folder, name string) bool {
	return strings.HasPrefix(name+string(filepath.Separator), folder+string(filepath.Separator))
}

// link makes a link at a path to target, which stands for original. It makes none where original does not exist.
func link(ctx context.Context, original, target, at string) error {
	info, err := os.Stat(original)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case runtime.GOOS != "windows":
		return os.Symlink(target, at)
	case !info.IsDir():
		return duplicate(original, at)
	}
	// Windows allows links only to administrators, but a junction to anyone.
	result, err := proc.Run(ctx, proc.Shell(`mklink /J "`+at+`" "`+target+`"`))
	if err == nil && result.Code != 0 {
		err = errors.New(strings.TrimSpace(string(result.Stderr)))
	}
	return err
}

// duplicate gives a file a second name, or copies it where the two names are on different disks.
func duplicate(original, at string) error {
	if os.Link(original, at) == nil {
		return nil
	}
	info, err := os.Stat(original)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	return os.WriteFile(at, data, info.Mode())
}
