package git

import "io/fs"

const linkMode = "120000"

// Lstat describes a path without reading it, so its size is zero. With ReadLink it makes a Tree an fs.ReadLinkFS.
func (t Tree) Lstat(name string) (fs.FileInfo, error) {
	entry, err := t.Find(name)
	if err != nil {
		return nil, err
	}
	info := entryInfo{entry: entry}
	switch {
	case entry.Mode == linkMode:
		return specialInfo{info, fs.ModeSymlink}, nil
	case !entry.IsDir() && !entry.hasBlob(): // a submodule
		return specialInfo{info, fs.ModeIrregular}, nil
	}
	return info, nil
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

// specialInfo describes what is neither a file nor a folder.
type specialInfo struct {
	entryInfo
	mode fs.FileMode
}

func (i specialInfo) Mode() fs.FileMode { return i.mode }
