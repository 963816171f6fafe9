package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// settings is the assignments of a text, as a merge compares them. A whole [[table]] is one
// setting. It has no name to be known by, so its content is its key.
func settings(text string) statements {
	var all statements
	for _, s := range scan(text) {
		switch inList := strings.HasPrefix(s.table, "[["); {
		case inList && !s.isHeader():
			table := &all[len(all)-1]
			table.text = text[table.from:s.end()]
			table.key = meaningOf(table.text)
			table.value, table.valueAt = table.key, table.end()
		case inList || !s.isHeader():
			all = append(all, s)
		}
	}
	return all
}

// means reports whether two statements give the same value, whatever their layout.
func (s statement) means(other statement) bool {
	return meaningOf("v = "+s.value) == meaningOf("v = "+other.value)
}

// Merge applies to ours each setting that changed from base to theirs. Each is a valid
// config.toml with LF line ends. It goes by key, since settings on neighbouring lines have
// nothing to do with each other. A key that both changed gets git's conflict markers.
func Merge(base, ours, theirs string) (merged string, clean bool) {
	ours, theirs = withLastLineEnd(ours), withLastLineEnd(theirs)
	before, after := settings(withLastLineEnd(base)), settings(theirs)
	for _, old := range before {
		_, kept := after.find(old.key)
		// A line that the user touched stays, if only for its comment.
		if mine, ok := settings(ours).find(old.key); ok && !kept && mine.text == old.text {
			ours = ours[:mine.from] + ours[mine.end():]
		}
	}
	var conflicts statements
	for _, next := range after {
		old, hadIt := before.find(next.key)
		mine, hasIt := settings(ours).find(next.key)
		switch {
		case next.means(old) || next.means(mine):
		case !hadIt && !hasIt && strings.HasPrefix(next.table, "[["):
			ours += "\n" + commentAbove(theirs, next.from) + next.text
		case !hadIt && !hasIt:
			ours = insert(ours, next.table, commentAbove(theirs, next.from)+next.text)
		case mine.means(old):
			ours = replaceValue(ours, mine, next.value)
		default:
			conflicts = append(conflicts, next)
		}
	}
	return markConflicts(ours, conflicts), len(conflicts) == 0
}

func withLastLineEnd(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// meaningOf gives a piece of TOML in a form that is the same for every layout of the same values.
func meaningOf(text string) string {
	var values map[string]any
	if _, err := toml.Decode(text, &values); err != nil {
		return text
	}
	return fmt.Sprintf("%#v", values)
}

// commentAbove gives the comment lines that end at an offset.
func commentAbove(text string, at int) string {
	from := at
	for from > 0 {
		previous := strings.LastIndexByte(text[:from-1], '\n') + 1
		if !strings.HasPrefix(strings.TrimSpace(text[previous:from]), "#") {
			break
		}
		from = previous
	}
	return text[from:at]
}

// markConflicts puts conflict markers around our version of each setting and theirs. It finds all the places first, since a text with
// markers cannot be scanned, and then writes from the end of the text, so that the earlier places do not move.
func markConflicts(text string, conflicts statements) string {
	type conflict struct {
		from, to int
		theirs   string
	}
	var places []conflict
	for _, next := range conflicts {
		mine, hasIt := settings(text).find(next.key)
		_, at, hasTable := scan(text).span(tableName(next.table))
		switch {
		case hasIt:
			places = append(places, conflict{mine.from, mine.end(), next.text})
		case hasTable:
			places = append(places, conflict{at, at, next.text})
		default:
			places = append(places, conflict{len(text), len(text), next.table + "\n" + next.text})
		}
	}
	slices.SortStableFunc(places, func(a, b conflict) int { return b.from - a.from })
	for _, c := range places {
		text = text[:c.from] + "<<<<<<< project\n" + text[c.from:c.to] + "=======\n" + c.theirs + ">>>>>>> template\n" + text[c.to:]
	}
	return text
}
