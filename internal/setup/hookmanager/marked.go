package hookmanager

import (
	"slices"
	"strings"
)

// What parecer adds to a user's file lies between these comments, and all other bytes stay.
const (
	markBegin = "# parecer:begin"
	markEnd   = "# parecer:end"
)

// insertMarked adds lines before line number at, counted from 0, with the file's own line ends.
func insertMarked(text string, at int, indent string, lines []string) string {
	eol := "\n"
	if strings.Contains(text, "\r\n") {
		eol = "\r\n"
	}
	block := indent + strings.Join(slices.Concat([]string{markBegin}, lines, []string{markEnd}), eol+indent)
	all := slices.Collect(strings.Lines(text))
	before, after := strings.Join(all[:at], ""), strings.Join(all[at:], "")
	if before != "" && !strings.HasSuffix(before, "\n") {
		// The block takes over the missing last line end, so that removing it gives the same bytes back.
		return before + eol + block
	}
	return before + block + eol + after
}

// RemoveMarked takes out every block. Half a block is left, since its extent is unknown.
func RemoveMarked(text string) string {
	var kept, block strings.Builder
	for line := range strings.Lines(text) {
		switch word := strings.TrimSpace(line); {
		case word == markBegin:
			kept.WriteString(block.String())
			block.Reset()
			block.WriteString(line)
		case block.Len() == 0:
			kept.WriteString(line)
		case word != markEnd:
			block.WriteString(line)
		case !strings.HasSuffix(line, "\n"):
			return strings.TrimSuffix(strings.TrimSuffix(kept.String(), "\n"), "\r")
		default:
			block.Reset()
		}
	}
	return kept.String() + block.String()
}

func lineCount(text string) int { return len(slices.Collect(strings.Lines(text))) }

// Marked gives the lines of a text's last block, which has the gate, after the comment that opens it.
func Marked(text string) (lines string, whole bool) {
	_, lines, _ = strings.Cut(text[max(0, strings.LastIndex(text, markBegin)):], markBegin)
	lines, _, whole = strings.Cut(lines, markEnd)
	return lines, whole
}
