package finding

import (
	"slices"
	"strings"
)

// Reply is what could be read from a reviewer's answer.
type Reply struct {
	Findings []Finding
	Unread   []string // lines that may hold a finding and could not be read
	Clear    bool     // the reviewer said that there is nothing to fix
	Rejects  bool     // the reviewer turned the change down

	hides bool // an unread line has the marks of a finding
}

// Readable reports whether the reply is a verdict: it has findings or an
// all-clear, and no line that might hide a finding.
func (r Reply) Readable() bool { return len(r.Unread) == 0 && (r.Clear || len(r.Findings) > 0) }

// Objects reports whether a reply that is no verdict still rejects the change or
// holds a finding. Its author is to restate it, and no other opinion may replace it.
func (r Reply) Objects() bool { return r.Blocks(Low) || !r.Readable() && len(r.Findings) > 0 }

// Blocks is Objects, where the findings that were read count only if they would block.
func (r Reply) Blocks(blockOn Severity) bool {
	blocks := func(f Finding) bool { return f.Bucket == Fix && f.Severity >= blockOn }
	return !r.Readable() && (r.Rejects || r.hides || slices.ContainsFunc(r.Findings, blocks))
}

// Parse reads a reply. The result depends on the text alone.
func Parse(text string) Reply {
	texts, unclosed := ownWords(text)
	lines := make([]line, len(texts))
	for i, text := range texts {
		trimmed := strings.TrimLeft(text, " ")
		lines[i] = line{trimmed, len(text) - len(trimmed)}
	}
	var p parser
	for i, l := range lines {
		p.read(l, lines[i+1:])
	}
	p.weigh()
	if unclosed != "" {
		p.Unread = append(p.Unread, unclosed)
	}
	return p.Reply
}
