package config

import (
	"strings"

	"parecer/internal/text/nesting"
)

// The TOML library keeps no positions, and drops comments when it encodes. So everything that
// edits a settings file, or names a line of it, finds its place with the scanner in this file.

// statement is a table's header, or one "key = value".
type statement struct {
	key     string // in lower case, after its table's name, as in "gate.trunk"; a header's is "gate"
	table   string // the line of its table's header; "" at the top of the file
	text    string // its whole lines
	value   string // as written
	from    int
	valueAt int // 0 for a header
}

func (s statement) end() int       { return s.from + len(s.text) }
func (s statement) isHeader() bool { return s.valueAt == 0 }

type statements []statement

// scan lists the statements of a text in order. A value may run over several lines, which may look like headers.
func scan(text string) statements {
	var all statements
	table := ""
	for at := len(text) - len(strings.TrimPrefix(text, "\ufeff")); at < len(text); {
		end := lineEnd(text, at)
		line := strings.TrimSpace(text[at:end])
		name, _, assigns := strings.Cut(line, "=")
		switch {
		case strings.HasPrefix(line, "["):
			table = line
			all = append(all, statement{key: tableName(table), table: table, text: text[at:end], from: at})
		case assigns && line[0] != '#':
			valueAt := len(text) - len(strings.TrimLeft(text[at+strings.IndexByte(text[at:], '=')+1:], " \t"))
			size, _ := scanValue(text[valueAt:])
			end = lineEnd(text, valueAt+size)
			key := strings.TrimPrefix(tableName(table)+"."+bareKey(name), ".")
			all = append(all, statement{key, table, text[at:end], text[valueAt : valueAt+size], at, valueAt})
		}
		at = end
	}
	return all
}

// find gives the assignment of a key.
func (all statements) find(key string) (statement, bool) {
	for _, s := range all {
		if s.key == key && !s.isHeader() {
			return s, true
		}
	}
	return statement{}, false
}

// span is the bytes from a table's header to the end of its last key. The top of a file is the table named "".
func (all statements) span(table string) (start, end int, found bool) {
	for _, s := range all {
		if tableName(s.table) == table {
			if s.isHeader() {
				start = s.from
			}
			end, found = s.end(), true
		}
	}
	return start, end, found || table == ""
}

// Sets reports whether the text of a config.toml gives a key, such as "gate.trunk", a value of its own.
func Sets(text, key string) bool {
	_, ok := scan(text).find(key)
	return ok
}

func tableName(header string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(header, "["), "]")
	return bareKey(name)
}

func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

func bareKey(name string) string {
	return strings.ToLower(strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "").Replace(name))
}

// scanValue measures the value that text starts with, and gives the comments inside it.
func scanValue(text string) (size int, comments []string) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case depth == 0 && (c == '\n' || c == '#'):
			return size, comments
		case c == '#':
			end := lineEnd(text, i)
			comments, i = append(comments, strings.TrimSpace(text[i:end])), end-1
		case c == '"' || c == '\'':
			i += nesting.TOMLStringSize(text[i:]) - 1
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ' ' || c == '\t' || c == '\r':
			continue
		}
		size = i + 1
	}
	return size, comments
}
