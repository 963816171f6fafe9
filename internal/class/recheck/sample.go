// Package recheck has an instructor's own reviewers read a sample of a class's approved
// work again. It runs nothing from the clones, and writes nothing into them.
package recheck

import (
	"cmp"
	"slices"

	"parecer/internal/class/report"
)

// Item is one piece of a student's approved work.
type Item struct {
	report.Piece
	Clone, Name string
}

// Sample picks size pieces, or with 0 one for each repository. Every repository gives one piece before any gives a second,
// and those with more attention come first. The same class always gives the same sample, and a larger sample holds every
// smaller one.
func Sample(readings []report.Reading, size int) []Item {
	ranked := slices.SortedStableFunc(slices.Values(readings), func(a, b report.Reading) int { return report.ByAttention(a.Repo, b.Repo) })
	var turns [][]Item
	for _, reading := range ranked {
		for turn, piece := range slices.SortedFunc(slices.Values(reading.Approved), storiesFirst) {
			if turn == len(turns) {
				turns = append(turns, nil)
			}
			turns[turn] = append(turns[turn], Item{piece, reading.Path, reading.Name})
		}
	}
	if len(turns) == 0 {
		return nil
	}
	items := slices.Concat(turns...)
	return items[:min(cmp.Or(size, len(turns[0])), len(items))]
}

// storiesFirst puts stories before chores, and among each first what only unconfirmed reviewers read.
// It orders the rest by their keys, which are digests and so favour no story.
func storiesFirst(a, b report.Piece) int {
	return cmp.Or(trueFirst(a.InStory, b.InStory), trueFirst(a.Doubtful, b.Doubtful), cmp.Compare(a.Key, b.Key))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Pending counts the pieces that have no opinion yet. Two clones that share a round share its opinion.
func Pending(items []Item, done report.Opinions) int {
	keys := map[string]bool{}
	for _, item := range items {
		if _, known := done[item.Key]; !known {
			keys[item.Key] = true
		}
	}
	return len(keys)
}
