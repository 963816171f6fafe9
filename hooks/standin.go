package hooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// standIn is a short-lived twin of a hooks folder, in which an earlier hook has its own name again.
// A hook in any language may look at that name, at the files beside it, or up the tree from
// there. So the twin stands beside the real folder, and links to everything else in it.
type standIn struct {
	dir, real string
	hook      string // the earlier hook, under its own name
}

func newStandIn(h hookFile, name string) (*standIn, error) {
	real := filepath.Dir(h.path)
	dir, err := os.MkdirTemp(filepath.Dir(real), "before-parecer-*-hooks")
	if err != nil {
		return nil, err
	}
	s := &standIn{dir: dir, real: real, hook: filepath.Join(dir, name)}
	if err := s.fill(h); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return s, nil
}

func (s *standIn) fill(h hookFile) error {
	if err := s.placeHook(h); err != nil {
		return err
	}
	entries, err := os.ReadDir(s.real)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		twin := filepath.Join(s.dir, entry.Name())
		if twin == s.hook || strings.HasSuffix(twin, ".sample") {
			continue
		}
		if err := linkEntry(filepath.Join(s.real, entry.Name()), twin, entry); err != nil {
			return err
		}
	}
	return nil
}

// placeHook keeps a link a link and a file a file, since a hook may resolve its own path.
func (s *standIn) placeHook(h hookFile) error {
	if !h.link {
		return os.WriteFile(s.hook, []byte(h.text), h.mode)
	}
	target, err := os.Readlink(h.path)
	if err != nil {
		return err
	}
	return os.Symlink(target, s.hook)
}

func linkEntry(real, twin string, entry fs.DirEntry) error {
	if os.Symlink(real, twin) == nil {
		return nil
	}
	// Windows lets few users make symbolic links.
	if entry.IsDir() {
		return os.CopyFS(twin, os.DirFS(real))
	}
	return os.Link(real, twin)
}

// close moves what the hook wrote beside itself to the real folder, and removes the twin.
func (s *standIn) close() error {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		twin, real := filepath.Join(s.dir, entry.Name()), filepath.Join(s.real, entry.Name())
		if !s.isNew(twin, real, entry) {
			continue
		}
		if err := os.Rename(twin, real); err != nil {
			return err
		}
	}
	return os.RemoveAll(s.dir)
}

func (s *standIn) isNew(twin, real string, entry fs.DirEntry) bool {
	original, err := os.Stat(real)
	if err != nil {
		return twin != s.hook && entry.Type()&fs.ModeSymlink == 0
	}
	// A file in place of one of our links is the hook's rewrite of it.
	written, err := entry.Info()
	return err == nil && twin != s.hook && written.Mode().IsRegular() && !os.SameFile(original, written)
}
