// Package marked finds and edits the blocks that parecer keeps in a user's file. A block lies
// between a "parecer:begin" and a "parecer:end" comment, and every byte outside it is left as it is.
package marked

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"
)

const (
	beginMark = "parecer:begin"
	endMark   = "parecer:end"
)

// Why a file cannot take a block.
var (
	ErrEncoding = errors.New("not saved as UTF-8")
	ErrMarkers  = errors.New("the " + beginMark + " and " + endMark + " lines are not one pair")
)

// Span is where a block lies in its text, with both marker lines.
type Span struct{ Start, End int }

// Find lists the whole blocks of a text, also those that are indented, as inside a YAML list.
func Find(text string) []Span {
	spans, _ := find(text, " \t")
	return spans
}

// find takes a marker after any of the bytes of indent. It also counts the markers that have no partner.
func find(text, indent string) (spans []Span, unpaired int) {
	body := strings.TrimPrefix(text, "\ufeff")
	at, start := len(text)-len(body), -1
	for line := range strings.Lines(body) {
		switch content := strings.TrimLeft(line, indent); {
		case isMarker(content, beginMark):
			start = at
			unpaired++
		case isMarker(content, endMark) && start >= 0:
			spans, start = append(spans, Span{start, at + len(line)}), -1
			unpaired--
		case isMarker(content, endMark):
			unpaired++
		}
		at += len(line)
	}
	return spans, unpaired
}

func isMarker(line, mark string) bool {
	return strings.HasPrefix(line, "# "+mark) || strings.HasPrefix(line, "<!-- "+mark)
}

// Cut splits a file that has at most one block, which is not indented. With no block, all of it is before.
func Cut(content []byte) (before, block, after []byte, err error) {
	if bytes.IndexByte(content, 0) >= 0 {
		return nil, nil, nil, ErrEncoding
	}
	switch spans, unpaired := find(string(content), ""); {
	case unpaired > 0 || len(spans) > 1:
		return nil, nil, nil, ErrMarkers
	case len(spans) == 0:
		return content, nil, nil, nil
	default:
		s := spans[0]
		return content[:s.Start], content[s.Start:s.End], content[s.End:], nil
	}
}

// Wrap makes a block of a text, in the comment syntax of the named file.
// Marker lines inside the text are dropped, since they would end the block.
func Wrap(name, note string, text []byte) []byte {
	open, shut := "# ", ""
	if path.Ext(name) == ".md" {
		open, shut = "<!-- ", " -->"
	}
	block := []byte(open + beginMark + " " + note + shut + "\n")
	for line := range strings.Lines(string(bytes.TrimSpace(text)) + "\n") {
		if !isMarker(line, beginMark) && !isMarker(line, endMark) {
			block = append(block, line...)
		}
	}
	return append(block, open+endMark+shut+"\n"...)
}

// Insert adds a block of lines before line number at, counted from 0, with the file's own line ends.
func Insert(text string, at int, indent string, lines []string) string {
	eol := "\n"
	if strings.Contains(text, "\r\n") {
		eol = "\r\n"
	}
	block := indent + strings.Join(slices.Concat([]string{"# " + beginMark}, lines, []string{"# " + endMark}), eol+indent)
	all := slices.Collect(strings.Lines(text))
	before, after := strings.Join(all[:at], ""), strings.Join(all[at:], "")
	if before != "" && !strings.HasSuffix(before, "\n") {
		// The block takes over the missing last line end, so that removing it gives the same bytes back.
		return before + eol + block
	}
	return before + block + eol + after
}

// RemoveAll undoes every Insert. Half a block is left, since its extent is unknown.
func RemoveAll(text string) string {
	for _, s := range slices.Backward(Find(text)) {
		before, end := text[:s.Start], min(s.End, len(text))
		if text[end-1] != '\n' {
			before = strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
		}
		text = before + text[end:]
	}
	return text
}
