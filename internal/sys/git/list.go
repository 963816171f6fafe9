package git

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"parecer/internal/text/diff"
)

// Paths lists every file, link and submodule of the tree, with one process.
func (t Tree) Paths() ([]string, error) {
	result, err := t.repo.run(t.ctx, call{args: []string{"ls-tree", "-r", "-z", "--name-only", "--full-tree", string(t.ID)}})
	return splitAtNUL(string(result.Stdout)), err
}

// Version is a file as the tree has it: the zero Version where it is absent, or is a folder.
func (t Tree) Version(file string) (diff.Version, error) {
	entry, err := t.Find(file)
	if errors.Is(err, fs.ErrNotExist) || entry.IsDir() {
		return diff.Version{}, nil
	}
	return diff.Version{Mode: entry.Mode, ID: string(entry.ID)}, err
}

// Has reports whether the tree holds a file or a folder at a path.
func (t Tree) Has(name string) (bool, error) {
	_, err := t.Find(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// IsValid reports whether the text is hexadecimal. It keeps a record's text from reaching git as anything but an id.
func (id ID) IsValid() bool { return id != "" && strings.Trim(string(id), "0123456789abcdef") == "" }

// RecordedTree is TreeOf for an id that a record gives. It is "" where that is no id, or this clone lacks it.
func (r *Repo) RecordedTree(ctx context.Context, id string) (ID, error) {
	if !ID(id).IsValid() {
		return "", nil
	}
	return r.TreeOf(ctx, ID(id))
}

// Folder opens one of the tree's folders as a tree of its own. One that is absent has no files.
func (t Tree) Folder(name string) (Tree, error) {
	entry, err := t.Find(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Tree{}, err
	}
	if !entry.IsDir() {
		return t.repo.Tree(t.ctx, ""), nil
	}
	return t.repo.Tree(t.ctx, entry.ID), nil
}
