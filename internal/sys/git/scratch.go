package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// Scratch is the same repository, except that new objects, such as a snapshot's,
// go to a temporary folder. Close it.
func (r *Repo) Scratch() (*Repo, error) {
	dir, err := os.MkdirTemp("", "parecer-objects-")
	if err != nil {
		return nil, err
	}
	view := &Repo{
		Root: r.Root, Dir: r.Dir, CommonDir: r.CommonDir, HooksDir: r.HooksDir, Index: r.Index, Shallow: r.Shallow,
		sha256: r.sha256, objects: dir, scratch: dir, env: append(slices.Clone(r.env), "GIT_OBJECT_DIRECTORY="+dir),
	}
	info := filepath.Join(dir, "info")
	err = errors.Join(os.Mkdir(info, 0o700), os.WriteFile(filepath.Join(info, "alternates"), []byte(r.objects+"\n"), 0o600))
	if err != nil {
		view.Close()
		return nil, err
	}
	return view, nil
}
