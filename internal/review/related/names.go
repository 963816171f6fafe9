package related

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"parecer/internal/text/diff"
)

// place is one line of a file.
type place struct {
	file string
	line int
}

// hit is a line outside the diff that has a name in it.
type hit struct {
	place
	usage usage
}

// name is a word of the change, with the other lines that have it.
type name struct {
	used    float64 // how much the change relies on it, which makes its definition worth reading
	changed float64 // how much the change alters it, which makes its other uses worth reading
	shared  bool    // other files may know it, as they cannot know a local variable

	hits               []hit
	lines, definitions int // these count on past maxHits
}

// nameOf is nil for a word that is no name.
func (f *finder) nameOf(word string) *name {
	if f.names[word] == nil && isName(word) {
		f.names[word] = &name{}
	}
	return f.names[word]
}

// noteChange notes the names that a hunk uses, defines and takes away.
func (f *finder) noteChange(hunk diff.Hunk, weight float64) {
	kept := map[string]bool{}
	for i, line := range slices.Concat(hunk.Added, hunk.Removed) {
		if !isCode(line) {
			continue
		}
		f.noteUses(line, weight)
		for at, word := range words(line) {
			n := f.nameOf(word)
			if n == nil {
				continue
			}
			kept[word] = kept[word] || i < len(hunk.Added)
			altered := changedWithLine // other lines with the name may need the same edit
			switch usage := usageAt(line, at, word); {
			case usage != mentioned && !kept[word]:
				altered, n.shared = definitionRemoved, true
			case usage == defined:
				altered, n.shared = 1, true
			case usage == assigned:
				altered = 1
			}
			n.changed = max(n.changed, weight*altered)
		}
	}
}

func (f *finder) noteUses(line string, weight float64) {
	if !isCode(line) || len(line) > maxLineLength {
		return
	}
	for at, word := range words(line) {
		if n := f.nameOf(word); n != nil {
			n.used = max(n.used, weight)
			// One plain word in lower case is taken for a local variable, unless it is called or stands at the margin.
			n.shared = n.shared || isDistinctive(word) || strings.HasPrefix(line[at+len(word):], "(") || indentOf(line) == 0 || strings.HasSuffix(line[:at], ".")
		}
	}
}

func isDistinctive(word string) bool {
	return strings.Contains(word, "_") || word != strings.ToLower(word)
}

// namesToSearch picks the names that matter most, and among those the longest, which tend to be the rarest.
func (f *finder) namesToSearch() []string {
	worth := func(word string) float64 {
		return (f.names[word].used + 2*f.names[word].changed) * float64(min(len(word), 16))
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(f.names)), func(word string) bool { return !f.names[word].shared })
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(worth(b), worth(a)) })
	names = names[:min(len(names), maxSearched)]
	for word, n := range f.names {
		n.shared = slices.Contains(names, word)
	}
	return names
}

// noteHits notes a line under each name of the change that it has.
func (f *finder) noteHits(file string, line int, text string) {
	if len(text) > maxLineLength || !isCode(text) {
		return
	}
	for at, word := range words(text) {
		n := f.names[word]
		if n == nil || !n.shared && !f.changed[file] {
			continue
		}
		h := hit{place{file, line}, usageAt(text, at, word)}
		// Inside a function of another file, an assignment is to some other variable of that name.
		if h.usage == assigned && !f.changed[file] && indentOf(text) > 4 {
			h.usage = mentioned
		}
		// A name is no less telling for being on many lines of tests.
		if weightOf(file) == 1 || f.changed[file] || n.lines == 0 {
			n.lines++
		}
		if h.usage != mentioned {
			n.definitions++
		}
		if !f.inDiff[h.place] && (len(n.hits) < maxHits || h.usage != mentioned && n.definitions < maxHits) {
			n.hits = append(n.hits, h)
		}
	}
}

// scored shares a name's worth among its hits. The more lines have the name, the less each of them gets.
func (n *name) scored(nearness func(file string) float64) iter.Seq2[hit, float64] {
	return func(yield func(hit, float64) bool) {
		inFile := map[string]int{}
		for _, h := range n.hits {
			inFile[h.file]++
		}
		for _, h := range n.hits {
			near, rivals := nearness(h.file), n.lines
			if near > 1 && n.shared {
				// In a changed file the name nearly always means the same thing, however common it is elsewhere.
				rivals = min(rivals, 3*inFile[h.file])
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
			if !yield(h, near*weightOf(h.file)*score) {
				return
			}
		}
	}
}
