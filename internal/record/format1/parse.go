package format1

import (
	"strings"

	"parecer/internal/record"
)

// reading is what could be read from a reviewer's answer.
type reading struct {
	findings []record.Row
	unread   []string // lines that may hold a finding and could not be read
	allClear bool     // the reviewer said that there is nothing to fix
}

// isVerdict reports whether the reply is a verdict: it has findings or an
// all-clear, and no line that might hide a finding.
func (r reading) isVerdict() bool { return len(r.unread) == 0 && (r.allClear || len(r.findings) > 0) }

// parse reads a reply. The result depends on the text alone.
func parse(text string) reading {
	lines, unclosed := ownWords(text)
	var p parser
	for _, line := range lines {
		p.read(strings.TrimSpace(line))
	}
	if !p.hasFix {
		p.unread = append(p.unread, p.refusals...)
	}
	if unclosed != "" {
		p.unread = append(p.unread, unclosed)
	}
	return p.reading
}

// section is the kind of heading that a line stands under.
type section int

const (
	noHeading    section = iota
	fixSection           // every line must be a finding or say "none"
	noteSection          // findings do not block, and prose is allowed
	asideSection         // a summary or a list of criteria: prose is allowed
)

type parser struct {
	reading
	section     section
	level       int // of the heading that began the section
	fenced      bool
	beforeFence section
	hasFix      bool
	refusals    []string // lines that turn the work down, which need a finding to back them
}

// read tries a line as a finding before anything else, so that no word inside
// a finding is ever taken for a heading or a verdict.
func (p *parser) read(line string) {
	if f, ok := readFinding(line); ok {
		p.add(f)
		return
	}
	if p.fence(line) || isDecoration(line) || p.heading(line) {
		return
	}
	switch {
	case isRefusal(line):
		p.refusals = append(p.refusals, line)
	case isAllClear(line) && (p.section != fixSection || saysNone(line)):
		p.allClear = true
	case p.section == fixSection && saysNone(line):
		p.allClear = p.allClear || !saysNoMore(line)
	case p.section == fixSection, looksLikeFinding(line), p.section == noHeading && startsWithPlace(line):
		p.unread = append(p.unread, line)
	}
}

func (p *parser) add(f record.Row) {
	if f.Bucket == "" {
		f.Bucket = record.Fix
		if p.section == noteSection {
			f.Bucket = record.Note
		}
	}
	p.hasFix = p.hasFix || f.Bucket == record.Fix
	p.findings = append(p.findings, f)
}

// fence follows code fences. Their content is read, as whole replies come in
// one, but a "# Note" comment in a snippet must not outlive the snippet.
func (p *parser) fence(line string) bool {
	if !patterns().fence.MatchString(line) {
		return false
	}
	p.fenced = !p.fenced
	if p.fenced {
		p.beforeFence = p.section
	} else if p.section != fixSection {
		p.section = p.beforeFence
	}
	return true
}

// heading follows "## Fix", "**Note**" and "Fix: none", and reports whether the line is used up.
func (p *parser) heading(line string) bool {
	level := len(line) - len(strings.TrimLeft(line, "#"))
	label, rest, _ := strings.Cut(line, ":")
	named := sectionNamed(label)
	switch {
	case named == noHeading:
		if level > 0 && p.section != fixSection && (level <= p.level || p.level == 0) {
			p.section = noHeading
		}
		return false
	case len(words(rest)) == 0:
		p.section, p.level = named, level
	case named == fixSection:
		p.section, p.level = named, level
		if !saysNone(rest) {
			return false
		}
		p.allClear = true
	default:
		// "Note: the tests did not run" is a remark, and moves no later finding.
		return named == noteSection && saysNone(rest)
	}
	return true
}
