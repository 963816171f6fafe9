package related

import (
	"cmp"
	"maps"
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
	text  string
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
		if i >= len(hunk.Added) && weight == 1 && len(f.removed) < maxRemoved {
			f.removed = append(f.removed, wordsOf(line))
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

// noteNeighbours notes the names on the lines beside an edit, whose meaning the edit may alter too.
func (f *finder) noteNeighbours(lines source, edited int, weight float64) {
	for number := max(1, edited-3); number <= min(len(lines), edited+2); number++ {
		line := lines.line(number)
		if !isCode(line) || len(line) > maxLineLength {
			continue
		}
		f.noteUses(line, weight*usedNearby)
		holdsEdit := number < edited && lines.blockEnd(number) >= edited
		for at, word := range words(line) {
			altered := changedBeside
			if holdsEdit && usageAt(line, at, word) == assigned {
				altered = 1 // the edit is inside its value, which spans lines
			}
			if n := f.nameOf(word); n != nil {
				n.changed = max(n.changed, weight*altered)
			}
		}
	}
}

// noteUses notes the names that a line relies on.
func (f *finder) noteUses(line string, weight float64) {
	if !isCode(line) || len(line) > maxLineLength {
		return
	}
	for at, word := range words(line) {
		n := f.nameOf(word)
		if n == nil {
			continue
		}
		n.used = max(n.used, weight)
		if strings.HasPrefix(line[at+len(word):], "(") {
			n.used, n.shared = max(n.used, weight*calledFactor), true
		}
		// One plain word in lower case is taken for a local variable, unless it
		// stands at the margin, or is a member, a quoted key or a part of a CSS class.
		n.shared = n.shared || isDistinctive(word) || indentOf(line) == 0 || strings.ContainsAny(line[max(0, at-1):at], `."'-`)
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
		h := hit{place{file, line}, text, usageAt(text, at, word)}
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
