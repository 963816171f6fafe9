package git

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/sys/proc"
)

// Blobs holds files that were read together. Waiting for git's answer to each, one at a time, would be half of a report's time.
type Blobs struct {
	repo *Repo
	ctx  context.Context
	data map[ID][]byte
}

// Blobs asks for all the files at once. It keeps the small ones, up to a total, and the rest are read when they are needed.
func (r *Repo) Blobs(ctx context.Context, ids []ID) (Blobs, error) {
	const largest, most = 256 << 10, 16 << 20
	blobs, total := Blobs{r, ctx, map[ID][]byte{}}, 0
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	var questions strings.Builder
	for _, id := range ids {
		questions.WriteString("contents " + string(id) + "\n")
	}
	return blobs, r.reader.ask(ctx, r.readerCommand(), func(git *proc.Session) error {
		// Git answers as it reads, so the questions are written while the answers are taken. If the write fails, so does a read.
		go func() { _, _ = io.WriteString(git.In, questions.String()) }()
		for _, id := range ids {
			_, err := receive(git, func(body io.Reader) error {
				data, err := io.ReadAll(io.LimitReader(body, largest))
				if len(data) < largest && total < most {
					blobs.data[id], total = data, total+len(data)
				}
				return err
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Get gives a file, up to just past the size that disk.Read accepts.
func (b Blobs) Get(id ID) ([]byte, error) {
	if data, kept := b.data[id]; kept {
		return data, nil
	}
	return b.repo.Blob(b.ctx, id, disk.MaxText+1)
}

// Folder shows some files as one folder, whatever path that folder is asked for by.
func (b Blobs) Folder(files []Entry) fs.FS { return flatFolder{b.repo.Tree(b.ctx, ""), b, files} }

type flatFolder struct {
	Versioned
	blobs Blobs
	files []Entry
}

func (f flatFolder) Open(name string) (fs.File, error) {
	i := slices.IndexFunc(f.files, func(e Entry) bool { return e.Name == path.Base(name) && e.hasBlob() })
	if i < 0 {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	data, err := f.blobs.Get(f.files[i].ID)
	return treeFile{bytes.NewReader(data), entryInfo{f.files[i], int64(len(data))}}, err
}

func (f flatFolder) ReadDir(string) (entries []fs.DirEntry, _ error) {
	for _, file := range f.files {
		entries = append(entries, fs.FileInfoToDirEntry(entryInfo{entry: file}))
	}
	return entries, nil
}
