// Package diff reads git's patches and cuts them into pieces that fit a reviewer.
package diff

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// File is the change to one path.
type File struct {
	Path    string // after the change; for a deleted file, the path that it had
	OldPath string // before it; "" for a new file

	header string
	hunks  []*gitdiff.TextFragment
	gutter gutter
}

// Numbered is the file with the new side's line number before each line, so that a reviewer need not count.
// It leaves out the header line that names /dev/null, which small models take for the file's path.
func (f File) Numbered() File {
	f.header = strings.NewReplacer("\n--- /dev/null\n", "\n", "\n+++ /dev/null\n", "\n").Replace(f.header)
	for _, hunk := range f.hunks {
		f.gutter = max(f.gutter, gutter(len(strconv.FormatInt(hunk.NewPosition+hunk.NewLines, 10))+1))
	}
	return f
}

// Parse reads a patch that git wrote with its default "a/" and "b/" prefixes.
func Parse(patch []byte) ([]File, error) {
	parsed, preamble, err := gitdiff.Parse(bytes.NewReader(patch))
	if err != nil {
		return nil, fmt.Errorf("read patch: %w", err)
	}
	if strings.TrimSpace(preamble) != "" {
		return nil, errors.New("read patch: it does not start with a file header")
	}
	files := make([]File, len(parsed))
	for i, f := range parsed {
		files[i] = File{Path: cmp.Or(f.NewName, f.OldName), OldPath: f.OldName, header: header(f), hunks: f.TextFragments}
	}
	return files, nil
}

// Size is the length of the file's patch in bytes.
func (f File) Size() int {
	size := len(f.header)
	for _, hunk := range f.hunks {
		size += f.gutter.hunkSize(hunk)
	}
	return size
}

// String is the file's patch.
func (f File) String() string {
	var b strings.Builder
	b.WriteString(f.header)
	for _, hunk := range f.hunks {
		f.gutter.writeHunk(&b, hunk.Header(), startOf(hunk), hunk.Lines)
	}
	return b.String()
}
