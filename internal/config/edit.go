package config

import (
	"regexp"
	"slices"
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
	all := scan(text)
	if s, found := all.find(key); found {
		return replaceValue(text, s, value)
	}
	dot := strings.LastIndexByte(key, '.')
	table, name := key[:max(dot, 0)], key[dot+1:]
	assignment := name + " = " + value
	if s, found := all.find(table); found && strings.HasPrefix(s.value, "{") {
		// The key is in an inline table, such as review.rounds, whose values are plain words and numbers.
		inner := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\s*=\s*\w+`)
		if inner.MatchString(s.value) {
			return replaceValue(text, s, inner.ReplaceAllLiteralString(s.value, assignment))
		} else if strings.Contains(s.value, "=") {
			return replaceValue(text, s, "{ "+assignment+","+s.value[1:])
		}
	}
	return insert(text, "["+table+"]", assignment+lineEndOf(text))
}

// insert adds lines at the end of the table with this header, and the table if there is none.
func insert(text, header, lines string) string {
	eol := lineEndOf(text)
	_, at, found := scan(text).span(tableName(header))
	if !found {
		at, lines = len(text), eol+header+eol+lines
	}
	if at > 0 && text[at-1] != '\n' {
		lines = eol + lines
	}
	return text[:at] + lines + text[at:]
}

// replaceValue gives a statement a new value. Comments inside the old one, as in a long list, move to the lines above it.
func replaceValue(text string, s statement, value string) string {
	_, comments := scanValue(s.value)
	comments = slices.DeleteFunc(comments, func(comment string) bool { return strings.Contains(value, comment) })
	above := strings.Join(append(comments, ""), lineEndOf(text))
	return text[:s.from] + above + text[s.from:s.valueAt] + value + text[s.valueAt+len(s.value):]
}

func lineEndOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// Setting is a key with a value, written in TOML.
type Setting struct{ Key, Value string }
