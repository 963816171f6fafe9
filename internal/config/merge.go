package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// statement is one "key = value" of a settings file, or one whole [[table]].
type statement struct {
	key     string // with its table. A [[table]] has no name to be known by, so its content stands in.
	table   string // the header's line; "" at the top
	text    string // its lines
	value   string // as written
	meaning string // of the value, whatever its layout
	from    int
	valueAt int
}

func (s statement) end() int { return s.from + len(s.text) }

type statements []statement

func (all statements) find(key string) (statement, bool) {
	i := slices.IndexFunc(all, func(s statement) bool { return s.key == key })
	if i < 0 {
		return statement{}, false
	}
	return all[i], true
}

// Merge applies to ours each setting that changed from base to theirs. Each is a valid
// config.toml with LF line ends. It goes by key, since settings on neighbouring lines have
// nothing to do with each other. A key that both changed gets git's conflict markers.
func Merge(base, ours, theirs string) (merged string, clean bool) {
	ours, theirs = withLastLineEnd(ours), withLastLineEnd(theirs)
	before, after := scan(withLastLineEnd(base)), scan(theirs)
	for _, old := range before {
		_, kept := after.find(old.key)
		// A line that the user touched stays, if only for its comment.
		if mine, ok := scan(ours).find(old.key); ok && !kept && mine.text == old.text {
			ours = ours[:mine.from] + ours[mine.end():]
		}
	}
	var clashes statements
	for _, next := range after {
		old, hadIt := before.find(next.key)
		mine, hasIt := scan(ours).find(next.key)
		switch {
		case next.meaning == old.meaning || next.meaning == mine.meaning:
		case !hadIt && !hasIt:
			ours = insert(ours, next, commentAbove(theirs, next.from))
		case mine.meaning == old.meaning:
			ours = replaceValue(ours, mine, next.value)
		default:
			clashes = append(clashes, next)
		}
	}
	return mark(ours, clashes), len(clashes) == 0
}

// Sets reports whether the text of a config.toml gives a key, such as "gate.trunk", a value of its own.
func Sets(text, key string) bool {
	_, ok := scan(text).find(key)
	return ok
}

func withLastLineEnd(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

func scan(text string) statements {
	var all statements
	table := ""
	for at := 0; at < len(text); {
		end := lineEnd(text, at)
		line := strings.TrimSpace(text[at:end])
		name, _, assigns := strings.Cut(line, "=")
		switch {
		case strings.HasPrefix(line, "[["):
			table = line
			all = append(all, statement{table: table, text: text[at:end], from: at})
		case strings.HasPrefix(line, "["):
			table = line
		case assigns && line[0] != '#':
			valueAt := len(text) - len(strings.TrimLeft(text[at+strings.IndexByte(text[at:], '=')+1:], " \t"))
			size, _ := scanValue(text[valueAt:])
			value := text[valueAt : valueAt+size]
			end = lineEnd(text, valueAt+size)
			if strings.HasPrefix(table, "[[") {
				last := &all[len(all)-1]
				last.text = text[last.from:end]
				break
			}
			all = append(all, statement{tableKey(table) + bareKey(name), table, text[at:end], value, meaningOf("v = " + value), at, valueAt})
		}
		at = end
	}
	for i, s := range all {
		if s.key == "" {
			all[i].meaning = meaningOf(s.text)
			all[i].key = all[i].meaning
		}
	}
	return all
}

// tableKey is how the keys under a header start, such as "gate.".
func tableKey(header string) string {
	if header == "" {
		return ""
	}
	name, _, _ := strings.Cut(header[1:], "]")
	return bareKey(name) + "."
}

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

// insert adds a statement at the end of its table, and the table if there is none.
func insert(text string, s statement, comment string) string {
	if strings.HasPrefix(s.table, "[[") {
		return text + "\n" + comment + s.text
	}
	at, found := endOfTable(text, s.table)
	if !found {
		return text + "\n" + s.table + "\n" + comment + s.text
	}
	return text[:at] + comment + s.text + text[at:]
}

func endOfTable(text, header string) (at int, found bool) {
	for _, s := range slices.Backward(scan(text)) {
		if tableKey(s.table) == tableKey(header) {
			return s.end(), true
		}
	}
	if header == "" {
		return 0, true
	}
	for line := range strings.Lines(text) { // a table may have no key yet
		at += len(line)
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "[") && tableKey(trimmed) == tableKey(header) {
			return at, true
		}
	}
	return 0, false
}

// replaceValue keeps the comments inside the old value, on lines of their own.
func replaceValue(text string, s statement, value string) string {
	_, comments := scanValue(s.value)
	comments = slices.DeleteFunc(comments, func(comment string) bool { return strings.Contains(value, comment) })
	above := strings.Join(append(comments, ""), "\n")
	return text[:s.from] + above + text[s.from:s.valueAt] + value + text[s.valueAt+len(s.value):]
}

// mark goes from the end of the text to its start, since a text with markers cannot be scanned again.
func mark(text string, clashes statements) string {
	type clash struct {
		from, to int
		theirs   string
	}
	var places []clash
	for _, next := range clashes {
		mine, hasIt := scan(text).find(next.key)
		at, hasTable := endOfTable(text, next.table)
		switch {
		case hasIt:
			places = append(places, clash{mine.from, mine.end(), next.text})
		case hasTable:
			places = append(places, clash{at, at, next.text})
		default:
			places = append(places, clash{len(text), len(text), next.table + "\n" + next.text})
		}
	}
	slices.SortStableFunc(places, func(a, b clash) int { return b.from - a.from })
	for _, c := range places {
		text = text[:c.from] + "<<<<<<< project\n" + text[c.from:c.to] + "=======\n" + c.theirs + ">>>>>>> template\n" + text[c.to:]
	}
	return text
}
