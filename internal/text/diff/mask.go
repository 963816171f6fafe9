package diff

import (
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// HasLines reports whether the change shows any line, as a plain rename does not.
func (f File) HasLines() bool { return len(f.hunks) > 0 }

// WithLinesOf takes the text of each line from two other versions of the file, which have the
// same lines as the compared ones. That is how a patch comes to show a file that was masked whole.
func (f File) WithLinesOf(before, after string) File {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	lineOf := func(lines []string, number int64) string {
		if number < 1 || number > int64(len(lines)) {
			return "" // a last line that was masked away whole
		}
		return lines[number-1]
	}
	f.hunks = slices.Clone(f.hunks)
	for i, original := range f.hunks {
		hunk := *original
		// Git quotes the start of an earlier line after "@@".
		if !strings.Contains(before, hunk.Comment) {
			hunk.Comment = ""
		}
		hunk.Lines = slices.Clone(hunk.Lines)
		atOld, atNew := hunk.OldPosition, hunk.NewPosition
		for j, line := range hunk.Lines {
			hunk.Lines[j].Line = lineOf(now, atNew)
			if line.Op == gitdiff.OpDelete {
				hunk.Lines[j].Line = lineOf(old, atOld)
			}
			if line.Old() {
				atOld++
			}
			if line.New() {
				atNew++
			}
		}
		f.hunks[i] = &hunk
	}
	return f
}
