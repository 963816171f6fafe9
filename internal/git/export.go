package git

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path"
	"strings"
	"syscall"

	"parecer/internal/msg"
	"parecer/internal/proc"
)

// folder is the files of one folder of a tree.
type folder struct {
	path  string
	files []Entry
}

// Export writes the files that keep accepts into an empty folder. No filter or
// hook runs, and a link becomes a file that holds its target.
func (t Tree) Export(dir string, keep func(path string) bool) error {
	folders, err := t.folders(".", t.ID, keep)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()

	// A git of its own, asked for everything at once: several exports run side by side, and none waits for each file.
	blobs, err := proc.Start(t.ctx, t.repo.command([]string{"cat-file", "--batch"}))
	if err != nil {
		return msg.Other(msg.GitMissing()).Because(err)
	}
	defer blobs.Close()
	var ids strings.Builder
	for _, f := range folders {
		for _, file := range f.files {
			ids.WriteString(string(file.ID) + "\n")
		}
	}
	go func() { _, _ = io.WriteString(blobs.In, ids.String()) }() // a failure shows in the answers
	put := func(dir *os.Root, file Entry) error {
		found, err := receive(blobs, func(body io.Reader) error { return writeBlob(dir, file, body) })
		if err != nil {
			return err
		}
		if found == "" {
			return msg.Other(msg.GitNoObject(string(file.ID)))
		}
		return nil
	}
	for _, f := range folders {
		if err := f.write(root, put); err != nil {
			return err
		}
	}
	return nil
}

func (t Tree) folders(dir string, id ID, keep func(string) bool) ([]folder, error) {
	list, err := t.repo.entries(t.ctx, id)
	all := []folder{{path: dir}}
	for _, entry := range list {
		switch name := path.Join(dir, entry.Name); {
		case strings.EqualFold(entry.Name, ".git") || !keep(name):
		case entry.IsDir():
			inner, innerErr := t.folders(name, entry.ID, keep)
			all, err = append(all, inner...), cmp.Or(err, innerErr)
		case entry.hasBlob():
			all[0].files = append(all[0].files, entry)
		}
	}
	return all, err
}

func (f folder) write(root *os.Root, put func(dir *os.Root, file Entry) error) error {
	if err := root.MkdirAll(f.path, 0o700); err != nil {
		return err
	}
	dir, err := root.OpenRoot(f.path)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	for _, file := range f.files {
		if err := put(dir, file); err != nil {
			return err
		}
	}
	return nil
}

func writeBlob(dir *os.Root, entry Entry, body io.Reader) error {
	// O_NONBLOCK means nothing to a plain file. Without it, Go sets and clears it on each: four system calls of eight.
	f, err := dir.OpenFile(entry.Name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NONBLOCK, entryInfo{entry: entry}.Mode())
	if err != nil {
		return err
	}
	_, err = io.Copy(f, body)
	return errors.Join(err, f.Close())
}
