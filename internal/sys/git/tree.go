package git

import (
	"bytes"
	"context"
	"io/fs"
	"slices"
	"strings"
	"time"

	"parecer/internal/sys/disk"
)

// Tree is the content of a commit, an index or a snapshot, readable as an fs.FS.
type Tree struct {
	ID ID // a commit or a tree

	repo *Repo
	ctx  context.Context // fs.FS has no room for one
}

// Tree opens a commit or a tree. The empty ID, an unborn branch's, has no files.
func (r *Repo) Tree(ctx context.Context, id ID) Tree {
	if id == "" {
		id = r.EmptyTree()
	}
	return Tree{ID: id, repo: r, ctx: ctx}
}

// Find looks a path up. The error for an absent one is fs.ErrNotExist.
func (t Tree) Find(name string) (Entry, error) {
	entry := Entry{Name: ".", Mode: "40000", ID: t.ID}
	if name == "." {
		return entry, nil
	}
	for part := range strings.SplitSeq(name, "/") {
		list, err := t.list(entry)
		if err != nil {
			return Entry{}, err
		}
		i := slices.IndexFunc(list, func(e Entry) bool { return e.Name == part })
		if i < 0 {
			return Entry{}, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		entry = list[i]
	}
	return entry, nil
}

func (t Tree) list(dir Entry) ([]Entry, error) {
	if !dir.IsDir() {
		return nil, nil
	}
	return t.repo.entries(t.ctx, dir.ID)
}

// Open reads a file, up to just past the size that disk.Read accepts.
func (t Tree) Open(name string) (fs.File, error) {
	entry, err := t.Find(name)
	if err != nil {
		return nil, err
	}
	var data []byte
	if entry.hasBlob() {
		data, err = t.repo.Blob(t.ctx, entry.ID, disk.MaxText+1)
	}
	return treeFile{bytes.NewReader(data), entryInfo{entry, int64(len(data))}}, err
}

// ReadDir lists a folder.
func (t Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := t.Find(name)
	if err != nil {
		return nil, err
	}
	list, err := t.list(dir)
	out := make([]fs.DirEntry, len(list))
	for i, entry := range list {
		out[i] = fs.FileInfoToDirEntry(entryInfo{entry: entry})
	}
	return out, err
}

func (e Entry) hasBlob() bool { return !e.IsDir() && e.Mode != "160000" }

type treeFile struct {
	*bytes.Reader
	info entryInfo
}

func (f treeFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (treeFile) Close() error                 { return nil }

type entryInfo struct {
	entry Entry
	size  int64
}

func (i entryInfo) Name() string     { return i.entry.Name }
func (i entryInfo) Size() int64      { return i.size }
func (i entryInfo) IsDir() bool      { return i.entry.IsDir() }
func (entryInfo) ModTime() time.Time { return time.Time{} }
func (entryInfo) Sys() any           { return nil }

func (i entryInfo) Mode() fs.FileMode {
	switch {
	case i.IsDir():
		return fs.ModeDir | 0o755
	case i.entry.Mode == "100755":
		return 0o755
	}
	return 0o644
}
