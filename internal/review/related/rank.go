package related

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
)

// candidate is a line that has names of the change, with what they are worth together.
type candidate struct {
	place
	text    string
	score   float64
	defines bool

	chiefName  string // the name that adds most to the score
	chiefScore float64
}

func bestFirst(a, b *candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line))
}

// rankHits lists the lines that are worth an excerpt, the best first.
func (f *finder) rankHits() []*candidate {
	ranked := slices.SortedFunc(maps.Values(f.candidates()), bestFirst)
	ranked = ranked[:min(len(ranked), maxCompared)]
	for _, c := range ranked {
		likeness := f.likenessToRemoved(c.text)
		c.score *= 1 + copyFactor*likeness*likeness
	}
	slices.SortFunc(ranked, bestFirst)
	// The tenth caller of one function says less than the first caller of another.
	seen := map[string]float64{}
	for _, c := range ranked {
		seen[c.chiefName]++
		c.score /= math.Pow(seen[c.chiefName], repetition)
	}
	ranked = slices.DeleteFunc(ranked, func(c *candidate) bool { return c.score < minScore })
	slices.SortFunc(ranked, bestFirst)
	return ranked[:min(len(ranked), maxExcerpts)]
}

// candidates adds up the scores that each line gets from its names.
func (f *finder) candidates() map[place]*candidate {
	all := map[place]*candidate{}
	for _, word := range slices.Sorted(maps.Keys(f.names)) {
		for h, score := range f.names[word].scored() {
			at := place{h.in.path, h.line}
			c := all[at]
			if c == nil {
				c = &candidate{place: at, text: h.text}
				all[at] = c
			}
			c.score, c.defines = c.score+score, c.defines || h.usage != mentioned
			if score > c.chiefScore {
				c.chiefName, c.chiefScore = word, score
			}
		}
	}
	return all
}

// likenessToRemoved is the share of words that a line has in common with the removed line that is most like it.
// It counts one more word that differs, so that two short lines are never very alike.
func (f *finder) likenessToRemoved(line string) float64 {
	own, best := wordsOf(line), 0.0
	for _, removed := range f.removed {
		common := 0
		for word := range own {
			if removed[word] {
				common++
			}
		}
		best = max(best, float64(common)/float64(len(own)+len(removed)-common+1))
	}
	return best
}

// scored shares a name's worth among its hits. The more lines have the name, the less each of them gets.
func (n *name) scored() iter.Seq2[hit, float64] {
	return func(yield func(hit, float64) bool) {
		inFile := map[*searched]int{}
		for _, h := range n.hits {
			inFile[h.in]++
		}
		for _, h := range n.hits {
			near, rivals := h.in.nearness, n.lines
			if h.in.changed && n.shared {
				// In a changed file the name nearly always means the same thing, however common it is elsewhere.
				rivals = min(rivals, inFile[h.in])
			} else if !n.shared {
				rivals *= 3
			}
			if n.definitions == 1 || n.lines <= maxRare {
				near = max(near, 1) // such a name means the same everywhere
			}
			score := n.changed / math.Pow(float64(rivals), crowding)
			switch h.usage {
			case defined:
				score += n.used / math.Pow(float64(min(n.definitions, rivals)), crowding)
			case assigned:
				score += n.used / 2 / math.Pow(float64(min(n.definitions, rivals)), crowding)
			}
			if !yield(h, near*h.in.weight*score) {
				return
			}
		}
	}
}

// nearness says how likely a name in a file is to mean the same thing as in the change.
func (f *finder) nearness(file string) float64 {
	if f.changed[file] {
		return inChangedFile
	}
	near := inOtherLanguage
	if folders := f.folders[path.Ext(file)]; slices.Contains(folders, path.Dir(file)) {
		near = inSameFolder
	} else if len(folders) > 0 {
		near = inOtherFolder
	}
	if stem, _, _ := strings.Cut(path.Base(file), "."); f.vocabulary[stem] {
		near *= importedFactor
	}
	return min(near, 1)
}
