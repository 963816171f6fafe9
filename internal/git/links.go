package git

import "io/fs"

const linkMode = "120000"

// Lstat describes a path without reading it, so its size is zero. With ReadLink it makes a Tree an fs.ReadLinkFS.
func (t Tree) Lstat(name string) (fs.FileInfo, error) {
	entry, err := t.Find(name)
	if err != nil {
		return nil, err
	}
	if entry.Mode == linkMode {
		return linkInfo{entryInfo{entry: entry}}, nil
	}
	return entryInfo{entry: entry}, nil
}

// ReadLink gives the target of a link.
func (t Tree) ReadLink(name string) (string, error) {
	const longestPath = 4096
	entry, err := t.Find(name)
	if err != nil {
		return "", err
	}
	if entry.Mode != linkMode {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := t.repo.Blob(t.ctx, entry.ID, longestPath)
	return string(target), err
}

type linkInfo struct{ entryInfo }

func (linkInfo) Mode() fs.FileMode { return fs.ModeSymlink | 0o777 }
