package spec

import (
	"slices"
	"strconv"
	"strings"

	"parecer/internal/text/frontmatter"
)

const bom = "\ufeff"

// header is a spec cut at its frontmatter. It is read line by line and not as YAML, so that approving changes only one word,
// and a mistake in another key does not hide the status.
type header struct {
	lines []string // up to the closing fence, with their ends; none without frontmatter
	body  string
}

func splitHeader(text string) header {
	parts := frontmatter.Split(strings.TrimPrefix(text, bom))
	return header{slices.Collect(strings.Lines(parts.Open + parts.Header + parts.Close)), parts.Body}
}

func (h header) text() string { return strings.Join(h.lines, "") }

// approved reports whether there is a status line, and all of them say that the spec is approved.
func (h header) approved() bool {
	found := false
	for _, line := range h.lines {
		if _, value, _, ok := cutStatus(line); ok {
			if !isApproval(value) {
				return false
			}
			found = true
		}
	}
	return found
}

func (h header) issue() int {
	for _, line := range h.lines {
		if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(key, "issue") {
			number, _, _ := strings.Cut(strings.TrimLeft(value, " \t\"'#"), " ")
			n, _ := strconv.Atoi(strings.TrimRight(number, "\"'\r\n"))
			return max(n, 0)
		}
	}
	return 0
}

// cutStatus splits a top-level status line around its value.
func cutStatus(line string) (before, value, after string, ok bool) {
	key, rest, found := strings.Cut(line, ":")
	if !found || !strings.EqualFold(strings.TrimRight(key, " \t"), "status") {
		return "", "", "", false
	}
	written, _, _ := strings.Cut(rest, "#")
	value = strings.Trim(written, " \t\r\n\u00a0\"'")
	start := len(key) + 1 + strings.Index(rest, value)
	return line[:start], value, line[start+len(value):], true
}

func isApproval(status string) bool {
	return slices.Contains([]string{"approved", "aprovada", "aprovado"}, strings.ToLower(status))
}

// Approve sets a spec's status and keeps every other byte. A spec with no
// status gets one.
func Approve(text string) string {
	mark := ""
	if strings.HasPrefix(text, bom) {
		mark = bom
	}
	eol := "\n"
	if strings.Contains(text, "\r\n") {
		eol = "\r\n"
	}
	h := splitHeader(text)
	if len(h.lines) == 0 {
		h.lines = []string{"---" + eol, "---" + eol + eol}
	}
	found := false
	for i, line := range h.lines {
		before, value, after, ok := cutStatus(line)
		found = found || ok
		switch {
		case !ok || isApproval(value):
		case value == "":
			h.lines[i] = before + " approved" + withoutEmptyValue(after)
		case strings.EqualFold(value, "rascunho"):
			h.lines[i] = before + "aprovada" + after
		default:
			h.lines[i] = before + "approved" + after
		}
	}
	if !found {
		h.lines = slices.Insert(h.lines, len(h.lines)-1, "status: approved"+eol)
	}
	return mark + h.text() + h.body
}

func withoutEmptyValue(rest string) string {
	rest = strings.TrimLeft(rest, " \t\"'")
	if strings.HasPrefix(rest, "#") {
		return " " + rest
	}
	return rest
}
