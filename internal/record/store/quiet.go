package store

import (
	"bytes"
	"errors"
	"io/fs"
	"path"

	"parecer/internal/sys/disk"
)

// FoundNothing reports whether a round plainly has no finding and no decision. On any doubt it is false.
func FoundNothing(fsys fs.FS, dir string) bool {
	text, err := disk.Read(fsys, path.Join(dir, RoundFile))
	// Only format 2 has the digest, and its findings are all in this file.
	stored := err == nil && bytes.Contains(text, []byte("\nfindings_digest = ")) && !bytes.Contains(text, []byte("[[findings]]"))
	_, err = fs.Lstat(fsys, path.Join(dir, DecisionsFile))
	return stored && errors.Is(err, fs.ErrNotExist)
}
