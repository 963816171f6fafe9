package git

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"sync"

	"parecer/internal/sys/proc"
)

// Past either of these, a tree is streamed for each export instead of being held in memory.
const (
	maxHeldPaths = 2000
	maxHeldBytes = 8 << 20
)

var errTooLargeToHold = errors.New("git: the tree is too large to hold")

// Edit gives the bytes that an exported file is to have.
type Edit func(path string, data []byte) []byte

// maxEdited is the size of the largest file that is edited, in bytes. A larger one is left out.
const maxEdited = 32 << 20

// of applies the edit to each file of a source.
func (edit Edit) of(next blobSource) blobSource {
	return func(path string, file Entry, read func(io.Reader) error) error {
		return next(path, file, func(body io.Reader) error {
			data, err := io.ReadAll(io.LimitReader(body, maxEdited+1))
			if err != nil || len(data) > maxEdited {
				return err
			}
			return read(bytes.NewReader(edit(path, data)))
		})
	}
}

// Exporter writes a tree's files into any number of empty folders. No filter
// or hook runs, and a link becomes a file that holds its target.
type Exporter struct {
	tree Tree
	keep func(path string) bool
	edit Edit
	held func() (held, error)
	// edited gives a held tree's files by their paths. They are edited once, for the first export, however many follow.
	edited func() map[string][]byte
}

// held is a small tree in memory: its folders, and the bytes of their files.
type held struct {
	folders []folder
	blobs   map[ID][]byte
	room    int64 // in bytes
}

// Exporter starts to read the files that keep accepts, so that a small tree is at hand when the first folder is asked for.
func (t Tree) Exporter(keep func(path string) bool, edit Edit) Exporter {
	read := proc.Ahead(func() (held, error) { return t.hold(keep) })
	edited := sync.OnceValue(func() map[string][]byte {
		h, _ := read() // To reports the error before it asks for the files.
		return h.editedBy(edit)
	})
	return Exporter{tree: t, keep: keep, edit: edit, held: read, edited: edited}
}

// Close waits for that reading, which must not outlive the repository.
func (e Exporter) Close() { _, _ = e.held() }

// IsLarge reports whether the tree has thousands of files or many megabytes, so that an export takes a while.
func (e Exporter) IsLarge() bool {
	_, err := e.held()
	return errors.Is(err, errTooLargeToHold)
}

// To writes the files into dir, in which none of them may exist yet.
func (e Exporter) To(dir string) error {
	h, err := e.held()
	if errors.Is(err, errTooLargeToHold) {
		return e.tree.stream(dir, e.keep, e.edit)
	}
	if err != nil {
		return err
	}
	return writeFolders(dir, h.folders, func(name string, _ Entry, read func(io.Reader) error) error {
		return read(bytes.NewReader(e.edited()[name]))
	})
}

func (h *held) editedBy(edit Edit) map[string][]byte {
	files := map[string][]byte{}
	for _, f := range h.folders {
		for _, file := range f.files {
			name := path.Join(f.path, file.Name)
			files[name] = edit(name, h.blobs[file.ID])
		}
	}
	return files
}

func (t Tree) hold(keep func(path string) bool) (held, error) {
	// The listing stops at the limit, since it may turn out that no reviewer needs a copy.
	paths := 0
	folders, err := t.folders(".", t.ID, func(path string) bool {
		paths++
		return paths <= maxHeldPaths && keep(path)
	})
	if err != nil {
		return held{}, err
	}
	if paths > maxHeldPaths {
		return held{}, errTooLargeToHold
	}
	h := held{folders, map[ID][]byte{}, maxHeldBytes}
	err = h.takeFromGit(t, h.takeFromWorkTree(t.repo))
	return h, err
}

// takeFromWorkTree adds each file whose bytes on the disk have its id, which is far quicker than git, and lists the others.
func (h *held) takeFromWorkTree(repo *Repo) (lacking []Entry) {
	for _, f := range h.folders {
		for _, file := range f.files {
			data, found := readSmall(filepath.Join(repo.Root, f.path, file.Name), h.room)
			if found && repo.idOf("blob", data) == file.ID {
				h.add(file.ID, data)
			} else {
				lacking = append(lacking, file)
			}
		}
	}
	return lacking
}

// readSmall reads a regular file of at most limit bytes.
func readSmall(name string, limit int64) (data []byte, found bool) {
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, false
	}
	data, err = os.ReadFile(name)
	return data, err == nil
}

func (h *held) takeFromGit(t Tree, files []Entry) error {
	if len(files) == 0 {
		return nil
	}
	next, stop, err := t.readBlobs(files)
	if err != nil {
		return err
	}
	defer stop()
	for _, file := range files {
		err := next("", file, func(body io.Reader) error {
			data, err := io.ReadAll(io.LimitReader(body, h.room+1))
			h.add(file.ID, data)
			return err
		})
		if err != nil {
			return err
		}
		if h.room < 0 {
			return errTooLargeToHold
		}
	}
	return nil
}

func (h *held) add(id ID, data []byte) { h.blobs[id], h.room = data, h.room-int64(len(data)) }
