package related

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"parecer/internal/text/diff"
)

// place is one line of a file.
type place struct {
	file string
	line int
}

// hit is a line outside the diff that has a name in it.
type hit struct {
	in    *searched
	line  int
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
		// One plain word is not worth a search for being near the change. It tends to be on thousands of lines.
		n.shared = n.shared || isCompound(word) || weight > usedNearby && mayBeShared(line, at, word)
	}
}

func isCompound(word string) bool {
	return strings.Contains(word, "_") || strings.LastIndexFunc(word, unicode.IsUpper) > 0
}

// mayBeShared tells whether other files may know one plain word. It is taken for a local variable,
// unless it has a capital, stands at the margin, or is a member, a quoted key or a part of a CSS class.
func mayBeShared(line string, at int, word string) bool {
	before, hasCapital := line[max(0, at-1):at], word != strings.ToLower(word)
	if hasCapital {
		return before != "@" // a marker such as @Override is everywhere, and explains nothing
	}
	return indentOf(line) == 0 || strings.ContainsAny(before, `."'-`)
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
func (f *finder) noteHits(in *searched, line int, text string) {
	if len(text) > maxLineLength || !isCode(text) {
		return
	}
	for at, word := range words(text) {
		n := f.names[word]
		if n == nil || !n.shared && !in.changed {
			continue
		}
		h := hit{in, line, text, usageAt(text, at, word)}
		// Inside a function of another file, an assignment is to some other variable of that name.
		if h.usage == assigned && !in.changed && indentOf(text) > 4 {
			h.usage = mentioned
		}
		// A name is no less telling for being on many lines of tests.
		if in.weight == 1 || in.changed || n.lines == 0 {
			n.lines++
		}
		if h.usage != mentioned {
			n.definitions++
		}
		hasRoom := len(n.hits) < maxHits || h.usage != mentioned && n.definitions < maxHits
		if hasRoom && !f.inDiff[place{in.path, line}] {
			n.hits = append(n.hits, h)
		}
	}
}
