package git

import (
	"bytes"
	"os"
	"sync"
)

// Past either of these, a tree is streamed for each export instead of being held in memory.
const (
	maxHeldFiles = 2000
	maxHeldBytes = 8 << 20
)

// held is a tree's folders with the bytes of their files.
type held struct {
	folders []folder
	blobs   map[ID][]byte // nil for a tree that is too large
}

// Exporter is Export for any number of folders. A small tree is read once for them all, with no new process.
func (t Tree) Exporter(keep func(path string) bool) func(dir string) error {
	load := sync.OnceValues(func() (held, error) { return t.hold(keep) })
	return func(dir string) error {
		h, err := load()
		if err != nil {
			return err
		}
		if h.blobs == nil {
			return t.Export(dir, keep)
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			return err
		}
		defer func() { _ = root.Close() }()
		for _, f := range h.folders {
			err := f.write(root, func(dir *os.Root, file Entry) error { return writeBlob(dir, file, bytes.NewReader(h.blobs[file.ID])) })
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func (t Tree) hold(keep func(path string) bool) (held, error) {
	folders, err := t.folders(".", t.ID, keep)
	if err != nil {
		return held{}, err
	}
	var files []Entry
	for _, f := range folders {
		files = append(files, f.files...)
	}
	if len(files) > maxHeldFiles {
		return held{}, nil
	}
	blobs, room := map[ID][]byte{}, int64(maxHeldBytes)
	for _, file := range files {
		data, err := t.repo.Blob(t.ctx, file.ID, room+1)
		if err != nil {
			return held{}, err
		}
		room -= int64(len(data))
		if room < 0 {
			return held{}, nil
		}
		blobs[file.ID] = data
	}
	return held{folders, blobs}, nil
}
