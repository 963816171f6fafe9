package finding

import (
	"slices"
	"strings"
)

type line struct {
	text   string
	indent int
}

// parser sorts lines into entries and prose. What the entries weigh depends on
// the verdict, which may come last, so that is left to weigh.
type parser struct {
	Reply
	entries []*entry
	open    *entry // the one that following lines may belong to
	outline outline
	table   table
	header  string // the line that heads that table
	file    string // the last one that stood alone, as a heading over "Line 2: ..."

	snippet     int // how many more lines are code that the open entry quotes
	fenced      bool
	beforeFence outline
	ruling      string // the last line, if it was a heading such as "Verdict"

	approves bool     // in a line of its own, not only by an empty section
	refusals []string // lines that turn the work down, which need a finding to back them
	faults   []string // prose that finds fault, or points at a line
	remarks  []string // prose after a "None"
	tallies  []tally
}

// read tries a line as a finding before anything else, so that no word inside
// a finding is ever taken for a heading or a verdict.
func (p *parser) read(l line, ahead []line) {
	row, isRow := readRow(l.text)
	tallies, counts := talliesIn(l.text)
	switch {
	case p.snippet > 0:
		p.quote(l.text)
	case l.text == "":
		p.pause()
	case isRule(l.text):
	case isHeader(l.text, nextText(ahead)):
		p.openTable(l.text)
	case counts && headingLevel(l.text) == 0:
		p.open, p.tallies = nil, append(p.tallies, tallies...)
	case p.table.fits(l.text):
		p.readTableRow(l)
	case isRow:
		p.begin(rowEntry(row, l.text), l)
	case patterns().fence.MatchString(l.text):
		p.fence(l.text, ahead)
	case isDecoration(l.text):
		p.open = nil
	case patterns().placeholder.MatchString(withoutBullet(l.text)):
		p.Unread = append(p.Unread, l.text) // the instructions, given back
	default:
		p.table = nil
		p.readWords(l, nextText(ahead))
	}
}

func (p *parser) openTable(header string) {
	p.open, p.table, p.header = nil, readHeader(header), header
	if headerRefuses(header) {
		p.refusals = append(p.refusals, header)
	}
}

func (p *parser) readTableRow(l line) {
	e := p.table.read(l.text)
	if rowRefuses(p.header, l.text) {
		p.open, p.refusals = nil, append(p.refusals, l.text)
		if e.Severity == 0 && e.Line == 0 && !e.unmet && !e.complains {
			return // a verdict, and nothing more
		}
	}
	p.begin(e, l)
}

func nextText(ahead []line) string {
	for _, l := range ahead {
		if l.text != "" {
			return l.text
		}
	}
	return ""
}

func (p *parser) pause() {
	if p.open != nil {
		p.open.paused = true
	}
}

// readWords reads a line that is no table and no decoration.
func (p *parser) readWords(l line, next string) {
	text := l.text
	inList := isListItem(text) && isListItem(next)
	if p.ruling != "" && !strings.HasPrefix(text, "#") && !inList && len(words(text)) <= longestVerdict && findPlace(text).file == "" {
		text = p.ruling + ": " + withoutBullet(text)
	}
	p.ruling = ""

	title := readTitle(l.text)
	if title.File != "" && title.Line == 0 && len(title.problem) == 0 {
		p.file = title.File
	}
	kind, value := cutField(l.text)
	label, rest, _ := strings.Cut(withoutBullet(l.text), ":")
	named := sectionNamed(label)
	indented := p.open != nil && l.indent > p.open.indent
	namesSection := named.kind != unnamed && len(words(rest)) == 0 && title.Line == 0
	switch {
	case title.isRated() && title.Line > 0 && kind != placeField:
		p.begin(title, l)
	case p.isField(kind, value, l, next):
		p.field(kind, value, l)
	case namesSection && (!indented || named.severity != 0 || title.level > 0):
		p.enter(named, l.text)
	case named.strict() && isCount(rest) && title.Line == 0:
		p.count(named, rest, l.text)
	case !indented && isVerdictAgainst(text) && (!title.unmet || !isListItem(text)):
		p.open, p.refusals = nil, append(p.refusals, l.text)
	case !indented && p.clears(text):
		p.approve(text)
	case title.isRated() && !saysNone(title.problem[0]):
		p.begin(title, l)
	case p.isTitle(title, next):
		p.begin(title, l)
	case title.level > 0 && title.level < labelLevel && (p.open == nil || p.open.level == 0 || title.level <= p.open.level):
		p.enter(section{kind: sectionAbout(l.text)}, l.text)
		p.overhear(l.text)
	case !indented && p.endsLabel(title, next):
		p.enter(section{kind: sectionAbout(l.text)}, l.text)
		p.overhear(l.text)
	case p.open.owns(l):
		p.explain(l.text)
	default:
		p.readLoose(title, l, named)
	}
}

func (p *parser) begin(e *entry, l line) {
	e.indent = l.indent
	if e.File == "" && e.Line > 0 {
		e.File = p.file
	}
	if p.open != nil && p.open.isGroupLabel() && p.open.owns(l) && (e.level == 0 || e.level > p.open.level) {
		p.entries = p.entries[:len(p.entries)-1]
	}
	if e.level > 0 && e.level < labelLevel {
		p.outline = p.outline.above(e.level)
	}
	e.under = p.outline.current()
	p.entries, p.open, p.ruling = append(p.entries, e), e, ""
}

// endsLabel reports whether an unknown label heads a new list after one such as
// "**Notes**" or "Strengths:". Its items may well block.
func (p *parser) endsLabel(title *entry, next string) bool {
	const longest = 4
	under, text := p.outline.current(), title.source
	isLabel := title.level == labelLevel || strings.HasSuffix(text, ":") && !isListItem(text)
	return (under.kind == notes || under.kind == checked) && under.level == labelLevel &&
		isLabel && title.File == "" && len(words(text)) <= longest && isListItem(next)
}

// isTitle reports whether a line with no severity of its own heads a finding.
func (p *parser) isTitle(title *entry, next string) bool {
	if startsFinding(next) && (title.level > 0 || p.open == nil || !p.open.owns(line{text: title.source})) {
		return true
	}
	if title.level == 0 || p.open != nil && p.open.level > 0 && title.level > p.open.level && !p.open.isGroupLabel() {
		return false
	}
	under := p.outline.current()
	if title.level < labelLevel {
		under = p.outline.above(title.level).current()
	}
	// Inside a finding, a bold line with no number is a part of it, such as "**Impact**".
	isPart := title.level == labelLevel && p.open != nil && title.id == ""
	return title.complains || title.Line > 0 || under.strict() && !opensWithNone(title.source) && !isPart
}

// isField reports whether a labelled line is part of a finding. "Fix" and "Summary" also name sections.
func (p *parser) isField(kind field, value string, l line, next string) bool {
	level := headingLevel(l.text)
	switch {
	case kind == noField:
		return false
	case kind == fixField && isVerdictAgainst(l.text):
		return false // "Recommendation: request changes"
	case kind == severityField && value != "":
		return true
	case p.open == nil:
		return kind != statusField && value != "" && level == 0 && (startsFinding(l.text) || startsFinding(next))
	case level > 0 && level < labelLevel && (p.open.level == 0 || level <= p.open.level):
		return false
	case kind == statusField:
		return isMet(value) && (l.indent > p.open.indent || p.open.level > 0 && isListItem(l.text))
	case value == "":
		_, beforeRow := readRow(next)
		return p.open.owns(l) && !beforeRow && readTitle(next).Severity == 0
	}
	return p.open.owns(l) || !p.open.isRow && !saysNone(value) || kind == fixField && len(p.open.fix) == 0 && !saysNone(value)
}

func (p *parser) field(kind field, value string, l line) {
	if p.open == nil || p.open.has(kind) && l.indent <= p.open.indent {
		p.begin(&entry{source: l.text, complains: true}, l)
	}
	p.open.set(kind, value)
	if kind == problemField {
		p.open.locate(value)
	}
}

// explain adds a line to the open entry.
func (p *parser) explain(text string) {
	if looksLikeFinding(text) {
		p.suspect(text) // another finding, perhaps a worse one
		return
	}
	if anyIn(words(text), contrastWords+" still ainda") || findsFault(text) {
		p.open.mended = p.open.mended && p.open.isRow // "fixed", and then a reservation
	}
	if p.open.Severity == 0 {
		p.overhear(text)
	}
	if !p.open.inFix {
		p.open.locate(text)
	}
	p.open.add(withoutBold(withoutBullet(text)))
}

func (p *parser) enter(s section, text string) {
	level := headingLevel(text)
	if level == 0 {
		level = labelLevel
	}
	p.open, p.outline = nil, p.outline.enter(s, level)
	p.ruling = ""
	said := words(text)
	if at := slices.IndexFunc(said, func(word string) bool { return isIn(word, rulingWords) }); at >= 0 && s.kind == summary {
		p.ruling = said[at]
	}
}
