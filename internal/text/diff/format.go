package diff

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

const noNewline = "\n\\ No newline at end of file\n"

// header writes a file's header as git does, but leaves accented names
// readable, so that a reviewer can cite them.
func header(f *gitdiff.File) string {
	before, after := quote("a/"+cmp.Or(f.OldName, f.NewName)), quote("b/"+cmp.Or(f.NewName, f.OldName))
	var b strings.Builder
	fmt.Fprintf(&b, "diff --git %s %s\n", before, after)
	switch {
	case f.IsNew:
		before = "/dev/null"
		fmt.Fprintf(&b, "new file mode %o\n", f.NewMode)
	case f.IsDelete:
		after = "/dev/null"
		fmt.Fprintf(&b, "deleted file mode %o\n", f.OldMode)
	case f.NewMode != 0 && f.NewMode != f.OldMode:
		fmt.Fprintf(&b, "old mode %o\nnew mode %o\n", f.OldMode, f.NewMode)
	case f.OldOIDPrefix != "" && f.OldMode != 0:
		// Only this line's mode shows that the file is a link or a submodule.
		fmt.Fprintf(&b, "index %.7s..%.7s %o\n", f.OldOIDPrefix, f.NewOIDPrefix, f.OldMode)
	}
	if f.IsRename {
		fmt.Fprintf(&b, "rename from %s\nrename to %s\n", quote(f.OldName), quote(f.NewName))
	}
	if f.IsCopy {
		fmt.Fprintf(&b, "copy from %s\ncopy to %s\n", quote(f.OldName), quote(f.NewName))
	}
	if f.IsBinary {
		fmt.Fprintf(&b, "Binary files %s and %s differ\n", before, after)
	} else if len(f.TextFragments) > 0 {
		fmt.Fprintf(&b, "--- %s\n+++ %s\n", before, after)
	}
	return b.String()
}

func quote(name string) string {
	var b strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c == '"' || c == '\\' || c == 0x7f {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	if b.Len() == len(name) {
		return name
	}
	return `"` + b.String() + `"`
}

// gutter is the width of the line numbers, with the space after them; 0 for none.
type gutter int

// of gives the number that stands before a line's sign. A removed line has no number.
func (g gutter) of(line gitdiff.Line, at position) string {
	if g == 0 || !line.New() {
		return strings.Repeat(" ", int(g))
	}
	return fmt.Sprintf("%*d ", int(g)-1, at.after)
}

func (g gutter) writeHunk(b *strings.Builder, head string, at position, lines []gitdiff.Line) {
	b.WriteString(head + "\n")
	for _, line := range lines {
		b.WriteString(g.of(line, at))
		b.WriteString(line.Op.String())
		b.WriteString(line.Line)
		if line.NoEOL() {
			b.WriteString(noNewline)
		}
		at = at.past(line)
	}
}

func (g gutter) hunkSize(hunk *gitdiff.TextFragment) int {
	size := len(hunk.Header()) + len("\n")
	for _, line := range hunk.Lines {
		size += g.lineSize(line)
	}
	return size
}

func (g gutter) lineSize(line gitdiff.Line) int {
	if line.NoEOL() {
		return int(g) + 1 + len(line.Line) + len(noNewline)
	}
	return int(g) + 1 + len(line.Line)
}

// position is the number of the next line on each side of a change.
type position struct{ before, after int }

func startOf(hunk *gitdiff.TextFragment) position {
	at := position{int(hunk.OldPosition), int(hunk.NewPosition)}
	// For a side with no lines, git names the line before.
	if hunk.OldLines == 0 {
		at.before++
	}
	if hunk.NewLines == 0 {
		at.after++
	}
	return at
}

func (p position) past(line gitdiff.Line) position {
	if line.Old() {
		p.before++
	}
	if line.New() {
		p.after++
	}
	return p
}

// hunkHead is the "@@" line for the lines from p up to end.
func (p position) hunkHead(end position) string {
	return "@@ -" + span(p.before, end.before) + " +" + span(p.after, end.after) + " @@"
}

func span(start, end int) string {
	if start == end {
		return fmt.Sprintf("%d,0", start-1)
	}
	return fmt.Sprintf("%d,%d", start, end-start)
}
