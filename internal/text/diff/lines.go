package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Moves says where the lines of a text are in a later version of it.
type Moves []int

// Follow compares two versions of a text.
func Follow(before, after string) Moves {
	// An added last line must not count as an edit of the one before it.
	before, after = strings.TrimSuffix(before, "\n")+"\n", strings.TrimSuffix(after, "\n")+"\n"
	var moves Moves
	offset, next := 0, 1
	keep := func(text string) {
		for range strings.Count(text, "\n") {
			moves, next = append(moves, next), next+1
		}
	}
	for _, edit := range udiff.Lines(before, after) {
		keep(before[offset:edit.Start])
		moves = append(moves, make([]int, strings.Count(before[edit.Start:edit.End], "\n"))...)
		offset, next = edit.End, next+strings.Count(edit.New, "\n")
	}
	keep(before[offset:])
	return moves
}

// To is a line's later number; 0 if it was edited or removed, or never was.
func (m Moves) To(line int) int {
	if line < 1 || line > len(m) {
		return 0
	}
	return m[line-1]
}
