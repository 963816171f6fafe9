package diff

import (
	"strings"
	"unicode/utf8"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

const (
	continues = "\n\\ This line goes on in the next part\n"
	// maxHunkHead is room for an "@@" line with four numbers of eight digits.
	maxHunkHead = 48
	// minRoom is what a part must have left, after its headers, to make progress.
	minRoom = 128
)

// Part is one of the patches that a change is split into.
type Part struct {
	Text  string
	Files []File // those of which it has some lines
}

// Split lays the files out, in order, in patches of at most budget bytes. Every
// line of every hunk is in one of them, under its file's header and with its
// own line number. A file, a hunk or a line is cut only when no part could hold
// it whole. The budget is exceeded only if a file's header leaves it no room.
func Split(files []File, budget int) []Part {
	var p packer
	for _, f := range files {
		p.File, p.hasHeader = f, false
		p.budget = max(budget, len(f.header)+maxHunkHead+minRoom)
		if size := f.Size(); size <= p.budget {
			if p.part.Len()+size > budget {
				p.flush()
			}
			p.part.WriteString(f.String())
			p.files = append(p.files, f)
			continue
		}
		for _, hunk := range f.hunks {
			p.addHunk(hunk)
		}
	}
	p.flush()
	return p.parts
}

// packer fills one part after another.
type packer struct {
	File   // the one being added
	parts  []Part
	budget int

	// These describe the open part.
	part      strings.Builder
	files     []File
	hasHeader bool // of the file being added
}

func (p *packer) flush() {
	if p.part.Len() > 0 {
		p.parts, p.files = append(p.parts, Part{p.part.String(), p.files}), nil
		p.part.Reset()
	}
	p.hasHeader = false
}

// room is what the open part can still take of the present file's hunks.
func (p *packer) room() int {
	if p.hasHeader {
		return p.budget - p.part.Len()
	}
	return p.budget - p.part.Len() - len(p.header)
}

// open gives the part to write a hunk in, once it has the file's header.
func (p *packer) open() *strings.Builder {
	if !p.hasHeader {
		p.part.WriteString(p.header)
		p.hasHeader, p.files = true, append(p.files, p.File)
	}
	return &p.part
}

func (p *packer) addHunk(hunk *gitdiff.TextFragment) {
	if size := p.gutter.hunkSize(hunk); size <= p.budget-len(p.header) {
		if size > p.room() {
			p.flush()
		}
		p.gutter.writeHunk(p.open(), hunk.Header(), startOf(hunk), hunk.Lines)
		return
	}
	at, lines := startOf(hunk), hunk.Lines
	for len(lines) > 0 {
		count, end := p.gutter.fitting(lines, at, p.room()-maxHunkHead)
		switch {
		case count > 0:
			p.gutter.writeHunk(p.open(), at.hunkHead(end), at, lines[:count])
		case p.part.Len() > 0:
			p.flush()
		default:
			count, end = 1, at.past(lines[0])
			p.addLongLine(at.hunkHead(end), at, lines[0])
		}
		at, lines = end, lines[count:]
	}
}

// fitting counts the first lines that fit in room, and gives the position after them.
func (g gutter) fitting(lines []gitdiff.Line, at position, room int) (int, position) {
	for i, line := range lines {
		room -= g.lineSize(line)
		if room < 0 {
			return i, at
		}
		at = at.past(line)
	}
	return len(lines), at
}

// addLongLine spreads one line over several parts. The open part must be empty.
func (p *packer) addLongLine(head string, at position, line gitdiff.Line) {
	room := p.room() - maxHunkHead
	for p.gutter.lineSize(line) > room {
		cut := room - int(p.gutter) - 1 - len(continues)
		for back := 1; back < utf8.UTFMax && !utf8.RuneStart(line.Line[cut]); back++ {
			cut--
		}
		p.open().WriteString(head + "\n" + p.gutter.of(line, at) + line.Op.String() + line.Line[:cut] + continues)
		p.flush()
		line.Line = line.Line[cut:]
	}
	p.gutter.writeHunk(p.open(), head, at, []gitdiff.Line{line})
}
