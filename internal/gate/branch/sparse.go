package branch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/gate"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
)

// SetupLeftOut lists the set-up files that a sparse checkout keeps off the disk.
func SetupLeftOut(ctx context.Context, repo *git.Repo) ([]string, error) {
	files, err := repo.LeftOut(ctx)
	paths := gate.Paths{Shell: func(file string) bool { return aitool.IsShell(file) || aitool.IsCopy(file) }}
	return slices.DeleteFunc(files, func(file string) bool { return !paths.IsSetup(file) }), err
}

// WidenCommand brings the folders of some files, in git's order, into a sparse checkout.
func WidenCommand(files []string) string {
	var folders []string
	for _, file := range files {
		folder, _, _ := strings.Cut(file, "/")
		folders = append(folders, folder)
	}
	return proc.CommandLine(append([]string{"git", "sparse-checkout", "add"}, slices.Compact(folders)...))
}

// Files is the work tree, with what a sparse checkout keeps off the disk as it is committed.
func Files(ctx context.Context, repo *git.Repo) (fs.FS, error) {
	work := os.DirFS(repo.Root)
	leftOut, err := repo.LeftOut(ctx)
	if err != nil {
		return nil, err
	}
	if len(leftOut) == 0 {
		return work, nil
	}
	head, err := repo.Commit(ctx, "HEAD")
	s := sparse{work, repo.Tree(ctx, head), map[string]bool{}}
	for _, file := range leftOut {
		for name := file; !s.leftOut[name]; name = path.Dir(name) {
			s.leftOut[name] = true
		}
	}
	return s, err
}

// sparse reads the disk first. A file that the user deleted is not left out, so it stays deleted.
type sparse struct {
	work      fs.FS
	committed git.Tree
	leftOut   map[string]bool // files, and the folders above them
}

func (s sparse) holder(name string) fs.FS {
	if _, err := fs.Lstat(s.work, name); s.leftOut[name] && errors.Is(err, fs.ErrNotExist) {
		return s.committed
	}
	return s.work
}

func (s sparse) Open(name string) (fs.File, error)      { return s.holder(name).Open(name) }
func (s sparse) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(s.holder(name), name) }
func (s sparse) ReadLink(name string) (string, error)   { return fs.ReadLink(s.holder(name), name) }

func (s sparse) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.work, name)
	if !s.leftOut[name] || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return entries, err
	}
	committed, err := s.committed.ReadDir(name)
	for _, entry := range committed {
		onDisk := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == entry.Name() })
		if !onDisk && s.leftOut[path.Join(name, entry.Name())] {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	return entries, err
}
