// Package nesting measures how deep a file nests, so that it can be refused before any parser sees it.
// That takes one pass, while the parsers' time and memory grow with the square of the depth.
package nesting

import (
	"cmp"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"parecer/internal/text/frontmatter"
)

// Max is the deepest that tables, lists, quotations and brackets may nest.
const Max = 64

// TooDeep gives the first line of a file that nests deeper than Max, or 0. The
// name's ending says what the syntax is; an unknown one has no limit.
func TooDeep(name, text string) int {
	switch strings.ToLower(path.Ext(name)) {
	case ".toml":
		return inTOML(text)
	case ".json", ".jsonc":
		return inJSON(text)
	case ".yml", ".yaml":
		return cmp.Or(InBrackets(text), inLists(text))
	case ".md", ".mdc":
		return InMarkdown(text)
	}
	return 0
}

// InMarkdown is TooDeep for lists and quotations, and for the YAML of a frontmatter.
func InMarkdown(text string) int {
	parts := frontmatter.Split(text)
	return cmp.Or(InBrackets(parts.Open+parts.Header), inLists(text))
}

// inLists counts the markers that start a line, on top of the items that it is indented under.
func inLists(text string) int {
	var open []int // the columns of the open markers
	number := 0
	for line := range strings.Lines(text) {
		number++
		columns := markers(line)
		if len(columns) == 0 {
			continue
		}
		for len(open) > 0 && open[len(open)-1] >= columns[0] {
			open = open[:len(open)-1]
		}
		open = append(open, columns...)
		if len(open) > Max {
			return number
		}
	}
	return 0
}

// markers gives the columns of the bullets, numbers and ">" that start a line.
func markers(line string) (columns []int) {
	// "- - - - -" is a horizontal line, and no list, however long it is.
	if strings.Trim(line, "- \t\r\n") == "" && strings.Count(line, "-") > 2 || strings.Trim(line, "* \t\r\n") == "" && strings.Count(line, "*") > 2 {
		return nil
	}
	const tab = 4
	column := 0
	for line != "" && len(columns) <= Max {
		width := markerWidth(line)
		switch {
		case width > 0:
			columns = append(columns, column)
			column, line = column+width, line[width:]
		case line[0] == '\t':
			column, line = column+tab-column%tab, line[1:]
		case line[0] == ' ':
			column, line = column+1, line[1:]
		case strings.HasPrefix(line, "\u00a0"):
			column, line = column+1, line[len("\u00a0"):]
		default:
			return columns
		}
	}
	return columns
}

// markerWidth is the length of the bullet, number or ">" that text starts with, or 0.
func markerWidth(text string) int {
	if text[0] == '>' {
		return 1
	}
	rest, signs := strings.TrimLeft(text, "0123456789"), ".)"
	if rest == text {
		signs = "-*+"
	}
	if rest == "" || !strings.Contains(signs, rest[:1]) {
		return 0
	}
	after := rest[1:]
	next, _ := utf8.DecodeRuneInString(after)
	if after != "" && !unicode.IsSpace(next) {
		return 0
	}
	return len(text) - len(after)
}

// InBrackets is TooDeep for every bracket, also those inside strings. In YAML and in scripts, only a parser could tell them apart.
func InBrackets(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > Max {
			return lineAt(text, i)
		}
	}
	return 0
}

func inJSON(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case rest[0] == '"':
			i += quoted(rest, `"`) - 1
		case strings.HasPrefix(rest, "//"):
			i += upTo(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			i += len("/*") + upTo(rest[len("/*"):], "*/") + 1
		case rest[0] == '[' || rest[0] == '{':
			depth++
		case rest[0] == ']' || rest[0] == '}':
			depth = max(depth-1, 0)
		}
		if depth > Max {
			return lineAt(text, i)
		}
	}
	return 0
}

// inTOML counts brackets and the dots of a name alike, since each dot makes a table.
func inTOML(text string) int {
	var open []int // the depth inside each open bracket
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'':
			i += TOMLStringSize(text[i:]) - 1
		case '#':
			i += upTo(text[i:], "\n") - 1
		case '.':
			depth++
		case '[', '{':
			depth++
			open = append(open, depth)
		case ']', '}':
			open = open[:max(len(open)-1, 0)]
		case ',', '\n':
			depth = 0
			if len(open) > 0 {
				depth = open[len(open)-1]
			}
		}
		if depth > Max {
			return lineAt(text, i)
		}
	}
	return 0
}

// TOMLStringSize is the length, with its quotes, of the TOML string that text starts with.
func TOMLStringSize(text string) int {
	if strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''") {
		return quoted(text, text[:3])
	}
	return quoted(text, text[:1])
}

// quoted is the length of the string that text starts with. Only a triple quote spans lines.
func quoted(text, quote string) int {
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\' && quote[0] == '"':
			i++
		case text[i] == '\n' && len(quote) == 1:
			return i
		case text[i] != quote[0]:
		case len(quote) == 1:
			return i + 1
		case strings.HasPrefix(text[i:], quote):
			return len(text) - len(strings.TrimLeft(text[i:], quote[:1])) // its content may end in quotes
		}
	}
	return len(text)
}

func upTo(text, end string) int {
	before, _, _ := strings.Cut(text, end)
	return len(before)
}

func lineAt(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }
