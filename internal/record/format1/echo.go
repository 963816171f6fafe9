package format1

import (
	"strings"
	"unicode"
)

// The first and last line of every prompt. What lies between them in a reply is an echo.
const (
	requestStart = "=== PARECER REVIEW REQUEST ==="
	requestEnd   = "=== END OF PARECER REVIEW REQUEST ==="
)

const thinkStart, thinkEnd = "<think>", "</think>"

// ownWords gives the lines that are the reviewer's answer: without colours, a
// leading block of reasoning or echoes of the prompt. unclosed is the start of
// such a block that never ends.
func ownWords(text string) (lines []string, unclosed string) {
	text = printable(text)
	if thought, ok := strings.CutPrefix(strings.TrimSpace(text), thinkStart); ok {
		if _, text, ok = strings.Cut(thought, thinkEnd); !ok {
			return nil, thinkStart
		}
	}
	// A marker that the prompt itself quotes has a diff's sign or indent before
	// it, so only markers with the margin of the first one count.
	depth, margin := 0, ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \n")
		before, starts := strings.CutSuffix(line, requestStart)
		switch {
		case depth == 0 && starts && isMargin(before):
			depth, margin = 1, before
		case depth == 0 && strings.TrimSpace(line) != requestEnd:
			lines = append(lines, line)
		case depth > 0 && starts && before == margin:
			depth++
		case depth > 0 && (line == margin+requestEnd || line == requestEnd):
			depth--
		}
	}
	if depth > 0 {
		return lines, requestStart
	}
	return lines, ""
}

// isMargin accepts what a transcript puts before a quoted line, such as "> " or "user: ".
func isMargin(before string) bool {
	return len(words(before)) <= 1 && !strings.Contains(before, "|")
}

func printable(text string) string {
	text = patterns().colour.ReplaceAllString(strings.ToValidUTF8(text, "\ufffd"), "")
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r':
			return '\n'
		case r == '｜' || r == '│':
			return '|'
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf):
			return -1
		}
		return r
	}, text)
}
