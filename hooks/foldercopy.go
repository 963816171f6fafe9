package hooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// hookFolderCopy is a temporary copy of a hooks folder, in which an earlier hook has its own name again.
// A hook in any language may look at that name, at the files beside it, or up the tree from
// there. So the copy is made beside the real folder, and has links to everything else in it.
type hookFolderCopy struct {
	dir, real string
	hook      string // the earlier hook, under its own name
}

func copyHookFolder(h hookFile, name string) (*hookFolderCopy, error) {
	real := filepath.Dir(h.path)
	dir, err := os.MkdirTemp(filepath.Dir(real), "before-parecer-*-hooks")
	if err != nil {
		return nil, err
	}
	s := &hookFolderCopy{dir: dir, real: real, hook: filepath.Join(dir, name)}
	if err := s.fill(h); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return s, nil
}

func (s *hookFolderCopy) fill(h hookFile) error {
	if err := s.placeHook(h); err != nil {
		return err
	}
	entries, err := os.ReadDir(s.real)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		copied := filepath.Join(s.dir, entry.Name())
		if copied == s.hook || strings.HasSuffix(copied, ".sample") {
			continue
		}
		if err := linkEntry(filepath.Join(s.real, entry.Name()), copied, entry); err != nil {
			return err
		}
	}
	return nil
}

// placeHook keeps a link a link and a file a file, since a hook may resolve its own path.
func (s *hookFolderCopy) placeHook(h hookFile) error {
	if !h.link {
		return os.WriteFile(s.hook, []byte(h.text), h.mode)
	}
	target, err := os.Readlink(h.path)
	if err != nil {
		return err
	}
	return os.Symlink(target, s.hook)
}

func linkEntry(real, copied string, entry fs.DirEntry) error {
	if os.Symlink(real, copied) == nil {
		return nil
	}
	// Windows lets few users make symbolic links.
	if entry.IsDir() {
		return os.CopyFS(copied, os.DirFS(real))
	}
	return os.Link(real, copied)
}

// close moves what the hook wrote beside itself to the real folder, and removes the copy.
func (s *hookFolderCopy) close() error {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		copied, real := filepath.Join(s.dir, entry.Name()), filepath.Join(s.real, entry.Name())
		if !s.isNew(copied, real, entry) {
			continue
		}
		if err := os.Rename(copied, real); err != nil {
			return err
		}
	}
	return os.RemoveAll(s.dir)
}

func (s *hookFolderCopy) isNew(copied, real string, entry fs.DirEntry) bool {
	original, err := os.Stat(real)
	if err != nil {
		return copied != s.hook && entry.Type()&fs.ModeSymlink == 0
	}
	// A file in place of one of our links is the hook's rewrite of it.
	written, err := entry.Info()
	return err == nil && copied != s.hook && written.Mode().IsRegular() && !os.SameFile(original, written)
}
