package reconcile

import (
	"bytes"
	"slices"

	"parecer/internal/text/marked"
)

var bom = []byte("\ufeff")

// block plans a file in which our share is the lines between our markers.
func (s fileState) block() Step {
	before, block, after, err := marked.Cut(s.content)
	switch {
	case err != nil:
		return s.keep(Unreadable, err)
	case block == nil && s.want == nil:
		return Step{Action: Current}
	case block == nil:
		return s.appendBlock()
	}
	if !bytes.HasSuffix(block, []byte("\n")) {
		block = slices.Concat(block, []byte("\n")) // an editor dropped the file's last line end
	}
	switch {
	case s.wants(block):
		return Step{Action: Current, next: s.blockEntry(before, after)}
	case !s.force && !s.wrote(block):
		return s.keep(Edited, nil)
	case s.want == nil:
		return s.removeBlock(before, after)
	}
	updated := slices.Concat(before, withLineEnds(s.want.Content, s.content), after)
	return Step{Action: Update, New: updated, next: s.blockEntry(before, after)}
}

// blockEntry records a block that stays where it is.
func (s fileState) blockEntry(before, after []byte) *Entry {
	e := &Entry{Kind: Block, Sums: []string{Sum(s.want.Content)}}
	switch {
	case s.last != nil:
		e.Made, e.Gap = s.last.Made, s.last.Gap
	case len(before)+len(after) == 0:
		e.Made = []string{wholeFile}
	}
	return e
}

func (s fileState) appendBlock() Step {
	e := &Entry{Kind: Block, Sums: []string{Sum(s.want.Content)}}
	if !s.exists {
		e.Made = []string{wholeFile}
		return Step{Action: Create, New: s.want.Content, next: e}
	}
	switch text := bytes.TrimPrefix(s.content, bom); {
	case bytes.HasSuffix(text, []byte("\n")):
		e.Gap = 1
	case len(text) > 0:
		e.Gap = 2
	}
	added := append(bytes.Repeat([]byte("\n"), e.Gap), s.want.Content...)
	return Step{Action: Update, New: slices.Concat(s.content, withLineEnds(added, s.content)), next: e}
}

// removeBlock also removes the line ends that appendBlock put before the block.
func (s fileState) removeBlock(before, after []byte) Step {
	eol := withLineEnds([]byte("\n"), s.content)
	if s.last.Gap > 0 && bytes.HasSuffix(before, slices.Concat([]byte("\n"), eol)) {
		before = bytes.TrimSuffix(before, eol)
		if s.last.Gap > 1 && len(after) == 0 {
			before = bytes.TrimSuffix(before, eol)
		}
	}
	if len(before)+len(after) == 0 {
		return s.emptied()
	}
	return Step{Action: Update, New: slices.Concat(before, after)}
}

// withLineEnds gives our LF text the line ends of the file that it joins.
func withLineEnds(text, file []byte) []byte {
	if bytes.Contains(file, []byte("\r\n")) {
		return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text
}
