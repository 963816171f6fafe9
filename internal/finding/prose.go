package finding

import (
	"slices"
	"strings"
)

// clears reports whether a line is an all-clear where it stands. Under "Fix", a sentence that only holds one may be a finding.
func (p *parser) clears(text string) bool {
	under := p.outline.current()
	_, labelled := verdictOf(text)
	return isAllClear(text) && (under.kind != blocking || under.empty || labelled || saysNone(text))
}

// readLoose reads a line that belongs to no entry and states no severity.
func (p *parser) readLoose(title *entry, l line, named section) {
	under := p.outline.current()
	row := cells(l.text)
	p.open = nil
	switch {
	case under.kind != unnamed && opensWithNone(l.text):
		p.none(l.text)
	case named.kind == notes && title.Line == 0:
		p.overhear(l.text) // "Note: the tests did not run" is a remark, and moves no later finding
	case len(row) > 1 && slices.ContainsFunc(row, isUnmet):
		p.refusals = append(p.refusals, l.text)
	case looksLikeFinding(l.text):
		p.suspect(l.text)
	case len(row) > 1 && slices.ContainsFunc(row, isMet):
	case isListItem(l.text) || title.Line > 0 && title.placeFirst || title.unmet:
		p.overhear(l.text)
		p.begin(title, l)
	case named.strict():
		p.suspect(l.text) // "Fix: the total is wrong"
	case rejects(l.text):
		p.refusals = append(p.refusals, l.text)
	case under.strict() && (isIntroduction(l.text) || isClosingPraise(l.text)):
	case under.strict(), title.Line > 0 && title.File != "" && findsFault(l.text) && under.kind != notes:
		p.suspect(l.text)
	case under.empty && under.kind != notes:
		p.remarks = append(p.remarks, l.text)
	default:
		p.overhear(l.text)
	}
}

// isClosingPraise accepts "Overall the change is good."
func isClosingPraise(text string) bool {
	said := words(text)
	return len(said) > 0 && isIn(said[0], "overall otherwise") && anyIn(said, praiseWords) && !anyIn(said, doubtWords) &&
		!findsFault(text) && findPlace(text).file == ""
}

// isIntroduction accepts "I found two problems:".
func isIntroduction(text string) bool {
	return strings.HasSuffix(strings.TrimRight(text, "*"), ":") && anyIn(words(text), listingWords) && !findsFault(text)
}

func (p *parser) approve(text string) {
	p.open, p.Clear, p.approves = nil, true, true
	if p.outline.current().strict() && saysNone(text) {
		p.none(text)
	}
}

// none notes that the present section has nothing. Only one that would hold every finding clears the change by that.
func (p *parser) none(text string) {
	under := p.outline.current()
	if !under.strict() || saysNoMore(text) {
		return
	}
	p.Clear = p.Clear || under.severity == 0
	under.empty = true
	p.outline = append(p.outline.above(under.level), under)
}

// count reads "Fix: none" and "Critical: 2".
func (p *parser) count(named section, number, text string) {
	p.open = nil
	switch {
	case !saysNone(number):
		p.tallies = append(p.tallies, tally{named.severity, text})
	case named.severity == 0:
		p.enter(named, text)
		p.none(number)
	}
}

// overhear notes what a line of prose holds against the change.
func (p *parser) overhear(text string) {
	switch {
	case rejects(text):
		p.refusals = append(p.refusals, text)
	case looksLikeFinding(text):
		p.suspect(text)
	case findsFault(text) || hedges(text) || patterns().place.MatchString(text):
		p.faults = append(p.faults, text)
	}
}

// suspect notes a line that has the marks of a finding and cannot be read as one.
func (p *parser) suspect(text string) { p.Unread, p.hides = append(p.Unread, text), true }
