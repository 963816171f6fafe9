package finding

import (
	"strings"
	"unicode"
)

// The first and last line of every prompt. What lies between them in a reply is an echo.
const (
	RequestStart = "=== PARECER REVIEW REQUEST ==="
	RequestEnd   = "=== END OF PARECER REVIEW REQUEST ==="
)

// ownWords gives the lines that are the reviewer's answer: without colours,
// reasoning or echoes of the prompt. unclosed is the start of such a block that never ends.
func ownWords(text string) (lines []string, unclosed string) {
	text, unclosed = afterThinking(printable(text))
	if unclosed != "" {
		return nil, unclosed
	}
	lines, unclosed = withoutEchoes(text)
	return withoutHTML(withoutLateThinking(lines)), unclosed
}

func withoutEchoes(text string) (lines []string, unclosed string) {
	// A marker that the prompt itself quotes has a diff's sign or indent before
	// it, so only markers with the margin of the first one count.
	depth, margin := 0, ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \n")
		before, starts := strings.CutSuffix(line, RequestStart)
		switch {
		case depth == 0 && starts && isMargin(before):
			depth, margin = 1, before
		case depth == 0 && strings.TrimSpace(line) != RequestEnd:
			lines = append(lines, line)
		case depth > 0 && starts && before == margin:
			depth++
		case depth > 0 && (line == margin+RequestEnd || line == RequestEnd):
			depth--
		}
	}
	if depth > 0 {
		return lines, RequestStart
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
		case r == '\n':
			return r
		case r == '｜' || r == '│':
			return '|'
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf):
			return -1
		}
		return r
	}, withoutCRs(text))
}

// withoutCRs ends a line at a lone CR, except inside a finding: there the rest is more of its text.
func withoutCRs(text string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")) {
		pieces := strings.Split(line, "\r")
		out.WriteString(pieces[0])
		inFinding := len(pieces) > 1 && looksLikeFinding(pieces[0])
		for _, piece := range pieces[1:] {
			joint := " "
			if !inFinding || looksLikeFinding(piece) || headingLevel(piece) > 0 {
				joint, inFinding = "\n", looksLikeFinding(piece)
			}
			out.WriteString(joint + piece)
		}
	}
	return out.String()
}
