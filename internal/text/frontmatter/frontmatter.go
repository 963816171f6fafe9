// Package frontmatter splits a Markdown text at its header, which stands between two lines of three dashes.
package frontmatter

import "strings"

// Parts is a text in pieces. Joined in order, they give back every byte of it.
type Parts struct {
	Open   string // up to the end of the first line of dashes; empty for a text with no header
	Header string
	Close  string // the second line of dashes
	Body   string
	// Unclosed says that a header starts and never ends. The whole text is then the body.
	Unclosed bool
}

// Split finds the header. A byte order mark and blank lines may come before it.
func Split(text string) Parts {
	first := strings.TrimLeft(text, "\ufeff \t\r\n")
	line, rest, _ := strings.Cut(first, "\n")
	if !isDashes(line) {
		return Parts{Body: text}
	}
	before := text[:len(text)-len(first)]
	indent := before[len(strings.TrimRight(before, " \t")):]
	size := 0
	for line := range strings.Lines(rest) {
		// Dashes that are indented further than the first ones belong to a value.
		if isDashes(strings.TrimPrefix(line, indent)) {
			return Parts{Open: text[:len(text)-len(rest)], Header: rest[:size], Close: line, Body: rest[size+len(line):]}
		}
		size += len(line)
	}
	return Parts{Body: text, Unclosed: true}
}

func isDashes(line string) bool { return strings.TrimRight(line, " \t\r\n\u00a0") == "---" }
