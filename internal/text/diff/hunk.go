package diff

import (
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Hunk is one run of changed lines with the unchanged lines around it. Its line numbers are those of the new file.
type Hunk struct {
	From, To       int   // the lines that it shows; To is less than From where it shows none
	Edited         []int // where each run of added or removed lines starts
	Added, Removed []string
}

// Hunks lists the file's hunks in order.
func (f File) Hunks() []Hunk {
	hunks := make([]Hunk, len(f.hunks))
	for i, fragment := range f.hunks {
		at, inRun := startOf(fragment), false
		h := Hunk{From: at.after}
		for _, line := range fragment.Lines {
			if line.Op != gitdiff.OpContext && !inRun {
				h.Edited = append(h.Edited, at.after)
			}
			switch text := strings.TrimRight(line.Line, "\r\n"); line.Op {
			case gitdiff.OpAdd:
				h.Added = append(h.Added, text)
			case gitdiff.OpDelete:
				h.Removed = append(h.Removed, text)
			}
			at, inRun = at.past(line), line.Op != gitdiff.OpContext
		}
		h.To = at.after - 1
		hunks[i] = h
	}
	return hunks
}

// HasLines reports whether the change shows any line, as a plain rename does not.
func (f File) HasLines() bool { return len(f.hunks) > 0 }

// WithLinesOf takes the text of each line from two other versions of the file, which have as many lines as the compared
// ones. A secret may span more lines than a hunk shows, so callers mask both versions whole, and pass them here.
func (f File) WithLinesOf(before, after string) File {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	lineOf := func(lines []string, number int) string {
		if number < 1 || number > len(lines) {
			return "" // a last line that was masked away whole
		}
		return lines[number-1]
	}
	f.hunks = slices.Clone(f.hunks)
	for i, original := range f.hunks {
		hunk := *original
		// Git quotes the start of an earlier line after "@@", and that line may have been masked.
		if !strings.Contains(before, hunk.Comment) {
			hunk.Comment = ""
		}
		hunk.Lines = slices.Clone(hunk.Lines)
		at := startOf(original)
		for j, line := range hunk.Lines {
			hunk.Lines[j].Line = lineOf(now, at.after)
			if line.Op == gitdiff.OpDelete {
				hunk.Lines[j].Line = lineOf(old, at.before)
			}
			at = at.past(line)
		}
		f.hunks[i] = &hunk
	}
	return f
}
