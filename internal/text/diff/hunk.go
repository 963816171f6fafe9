package diff

import (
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
