package config

import (
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// Set gives the text of config.toml with one key, such as "review.backends",
// set to a value written in TOML. Layout and comments stay as they are.
func Set(text, key, value string) (string, error) {
	body := strings.TrimPrefix(text, "\ufeff")
	edited := text[:len(text)-len(body)] + set(body, key, value)
	if _, err := Parse(disk.Text([]byte(edited))); err != nil {
		return "", msg.Usage(msg.ConfigCannotSet(key, value))
	}
	return edited, nil
}

func set(text, key, value string) string {
	eol := "\n"
	if strings.Contains(text, "\r\n") {
		eol = "\r\n"
	}
	wantedTable := key[:strings.LastIndexByte(key, '.')+1]
	assignment := key[len(wantedTable):] + " = " + value + eol
	table, insertAt := "", -1
	if wantedTable == "" {
		insertAt = 0
	}
	for at := 0; at < len(text); at = lineEnd(text, at) {
		line := strings.TrimSpace(text[at:lineEnd(text, at)])
		if header, ok := strings.CutPrefix(line, "["); ok {
			table = bareKey(strings.Split(header, "]")[0]) + "."
		} else if name, _, ok := strings.Cut(line, "="); ok && line[0] != '#' {
			from := at + strings.IndexByte(text[at:], '=') + 1
			from = len(text) - len(strings.TrimLeft(text[from:], " \t"))
			size, comments := scanValue(text[from:])
			if table+bareKey(name) == key {
				above := strings.Join(append(comments, ""), eol)
				return text[:at] + above + text[at:from] + value + text[from+size:]
			}
			at = from + size
		} else {
			continue
		}
		if table == wantedTable {
			insertAt = lineEnd(text, at)
		}
	}
	if insertAt < 0 {
		insertAt, assignment = len(text), eol+"["+strings.TrimSuffix(wantedTable, ".")+"]"+eol+assignment
	}
	if insertAt > 0 && text[insertAt-1] != '\n' {
		assignment = eol + assignment
	}
	return text[:insertAt] + assignment + text[insertAt:]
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
			i += stringSize(text[i:]) - 1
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

func stringSize(text string) int {
	quote := text[:1]
	if long := strings.Repeat(quote, 3); strings.HasPrefix(text, long) {
		quote = long
	}
	for i := len(quote); i < len(text); i++ {
		if text[i] == '\\' && quote[0] == '"' {
			i++
		} else if strings.HasPrefix(text[i:], quote) {
			// A long string may end in quotes of its own.
			return len(text) - len(strings.TrimLeft(text[i:], quote))
		}
	}
	return len(text)
}
