package git

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// folder is the files of one folder of a tree.
type folder struct {
	path  string
	files []Entry
}

// blobSource hands a file's bytes to read.
type blobSource func(path string, file Entry, read func(body io.Reader) error) error

// stream writes the files that keep accepts into an empty folder, as git gives them.
func (t Tree) stream(dir string, keep func(path string) bool, edit Edit) error {
	folders, err := t.folders(".", t.ID, keep)
	if err != nil {
		return err
	}
	// Creating and editing the files is most of the work, so each core takes a share of the folders.
	const maxWorkers = 4
	shares := make([][]folder, min(runtime.GOMAXPROCS(0), maxWorkers))
	for i, f := range folders {
		shares[i%len(shares)] = append(shares[i%len(shares)], f)
	}
	var group errgroup.Group
	for _, share := range shares {
		group.Go(func() error { return t.streamFolders(dir, share, edit) })
	}
	return group.Wait()
}

func (t Tree) streamFolders(dir string, folders []folder, edit Edit) error {
	var files []Entry
	for _, f := range folders {
		files = append(files, f.files...)
	}
	next, stop, err := t.readBlobs(files)
	if err != nil {
		return err
	}
	defer stop()
	return writeFolders(dir, folders, edit.of(next))
}

// readBlobs asks a git of its own for all the files at once, so that nobody waits for each. They must be taken in order.
func (t Tree) readBlobs(files []Entry) (next blobSource, stop func(), err error) {
	blobs, err := proc.Start(t.ctx, t.repo.command([]string{"cat-file", "--batch", "--buffer"}))
	if err != nil {
		return nil, nil, msg.Other(msg.GitMissing()).Because(err)
	}
	var ids strings.Builder
	for _, file := range files {
		ids.WriteString(string(file.ID) + "\n")
	}
	go func() {
		// A failure shows in the answers, the last of which git holds back until its input ends.
		_, _ = io.WriteString(blobs.In, ids.String())
		_ = blobs.In.Close()
	}()
	return func(_ string, file Entry, read func(io.Reader) error) error {
		found, err := receive(blobs, read)
		if err != nil {
			return err
		}
		if found == "" {
			return msg.Other(msg.GitNoObject(string(file.ID)))
		}
		return nil
	}, blobs.Close, nil
}

func writeFolders(dir string, folders []folder, next blobSource) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, f := range folders {
		if err := f.write(root, next); err != nil {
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
	if len(all[0].files) == 0 {
		all = all[1:] // A folder is made along with the files under it, so one with none is left out.
	}
	return all, err
}

func (f folder) write(root *os.Root, next blobSource) error {
	if err := root.MkdirAll(f.path, 0o700); err != nil {
		return err
	}
	dir, err := root.OpenRoot(f.path)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	for _, file := range f.files {
		err := next(path.Join(f.path, file.Name), file, func(body io.Reader) error { return writeBlob(dir, file, body) })
		if err != nil {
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
