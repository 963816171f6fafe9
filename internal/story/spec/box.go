package spec

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// cutBox takes the checkbox off an item's text. People put any sign in one
// ("[~]", "[-]", "[✓]"), and a word too ("[wip] Task 2"). Only a tick means done.
func cutBox(text string) (mark, rest string, found bool) {
	inside, rest, closed := strings.Cut(strings.TrimPrefix(text, "**"), "]")
	inside, opened := strings.CutPrefix(inside, "[")
	if !opened || !closed || strings.HasPrefix(rest, "(") {
		return "", "", false
	}
	mark, rest = strings.Trim(inside, " \ufe0f"), strings.TrimSpace(rest)
	first, _ := utf8.DecodeRuneInString(mark)
	isSign := utf8.RuneCountInString(mark) <= 1 && !unicode.IsDigit(first) || !strings.ContainsFunc(mark, isLetterOrDigit)
	// "[API] Add the route" has a tag, not a box.
	return mark, rest, isSign || callsItselfTask(rest)
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isTick(mark string) bool {
	return slices.Contains([]string{"x", "✓", "✔", "✅", "☑", "done", "feito", "feita"}, strings.ToLower(mark))
}

// plainBoxSize is the length of the empty or crossed box that starts content, or 0. People also type "[]" and "[x ]". The
// digests that rounds store ignore exactly these boxes, so accepting another kind would change those digests.
func plainBoxSize(content []byte) int {
	inside, rest, closed := bytes.Cut(content, []byte("]"))
	inside, opened := bytes.CutPrefix(inside, []byte("["))
	mark := bytes.Trim(inside, " \u00a0")
	if !opened || !closed || bytes.HasPrefix(rest, []byte("(")) || len(mark) > 0 && !bytes.EqualFold(mark, []byte("x")) {
		return 0
	}
	return len(inside) + len("[]")
}
