package finding

import (
	"cmp"
	"slices"
	"strings"
)

// weigh turns the entries into findings, and notes what the reply holds against the change beyond them.
func (p *parser) weigh() {
	p.Rejects = len(p.refusals) > 0
	entries := joinDetails(p.entries)
	ratedAt := map[string]bool{}
	for _, e := range entries {
		if e.Severity != 0 && !e.mended && e.Line > 0 {
			ratedAt[e.Place()] = true
		}
	}
	var unplaced []*entry
	for _, e := range entries {
		severity, bucket := p.rate(e)
		repeats := e.Severity == 0 && ratedAt[e.Place()] && !e.under.strict() && !e.unmet && e.under.kind != unnamed
		// Among findings, a tick may only mean that the reviewer is sure of it.
		ticked := e.under.strict() && !e.isRow && e.Line > 0 && !anyIn(words(e.source), mendedWords+" met atendido")
		switch {
		case e.mended || e.met && e.Severity == 0 && !ticked || repeats:
		case severity != 0 && len(e.problem) > 0:
			p.Findings = append(p.Findings, e.finding(severity, bucket))
		case severity != 0 || e.mayComplain():
			p.suspect(e.source)
		case e.under.kind == unnamed:
			unplaced = append(unplaced, e)
		}
	}
	// Where nothing that was read explains a rejection, any other item may be its reason.
	if p.Rejects && !p.has(Fix, High) {
		for _, e := range unplaced {
			p.suspect(e.source)
		}
	}
	p.checkProse()
}

// rate gives an entry's severity and bucket; no severity where it is not known to be a finding.
func (p *parser) rate(e *entry) (Severity, Bucket) {
	under := e.under
	bucket := cmp.Or(e.Bucket, Fix)
	if e.Bucket == "" && under.kind == notes {
		bucket = Note
	}
	named := e.File != "" && (e.Line > 0 || e.placeFirst)
	switch {
	case e.Severity != 0:
		return e.Severity, bucket
	case bucket == Note && (e.File != "" || e.complains):
		return cmp.Or(under.severity, Low), Note
	case bucket == Note:
		return 0, ""
	case e.unmet:
		return High, Fix // an unmet criterion always blocks
	case under.strict() && under.severity != 0:
		return under.severity, Fix
	case under.strict() && under.kind == blocking:
		return High, Fix
	case p.Rejects && (under.strict() || e.complains || under.kind == unnamed && (named || e.Line > 0 || e.numbered)):
		return High, Fix
	case e.mayComplain():
		return 0, ""
	case under.kind == checked && !e.doubted && !findsFault(strings.Join(e.problem, " ")):
		return 0, ""
	case e.File != "" && e.Line > 0 || named && under.kind == unnamed && !e.isRow:
		return Low, Note // a remark beside an approval: it is kept, and blocks nothing
	}
	return 0, ""
}

// mayComplain reports whether an entry with no severity may be a finding of any weight, so that only its author can rate it.
func (e *entry) mayComplain() bool {
	text := strings.Join(e.problem, " ")
	switch {
	case e.under.kind == notes || e.Bucket == Note:
		return false
	case e.complains || e.under.strict():
		return true
	case e.under.kind == unnamed:
		return e.Line > 0 || e.File != "" && findsFault(text)
	}
	return e.Line > 0 && (findsFault(text) || e.placeFirst && e.under.empty)
}

// joinDetails puts "## Finding 1" together with row 1 of the table that came before it.
func joinDetails(entries []*entry) []*entry {
	rows := map[string]*entry{}
	var joined []*entry
	for _, e := range entries {
		row := rows[e.id]
		elsewhere := row != nil && e.File != "" && e.placeFirst && (e.File != row.File || e.Line > 0 && e.Line != row.Line)
		if row == nil || e.level == 0 || elsewhere || (row.under.kind == notes) != (e.under.kind == notes) {
			joined = append(joined, e)
			if e.isRow && e.id != "" && e.Severity != 0 && !e.mended {
				rows[e.id] = e
			}
			continue
		}
		row.Severity = max(row.Severity, e.Severity)
		row.problem, row.fix = append(row.problem, e.problem...), append(row.fix, e.fix...)
		if row.File == "" {
			row.File, row.Line = e.File, e.Line
		}
	}
	return joined
}

// checkProse holds what the reviewer said in prose against the findings that were read.
func (p *parser) checkProse() {
	if !p.has(Fix, Low) {
		p.Unread = append(p.Unread, p.refusals...)
	}
	var worst Severity
	for _, f := range p.Findings {
		worst = max(worst, f.Severity)
	}
	for _, t := range p.tallies {
		if worst < max(t.severity, Low) {
			p.suspect(t.text)
		}
	}
	for _, remark := range p.remarks {
		switch {
		case findsFault(remark):
			p.suspect(remark)
		case !p.approves:
			p.Unread = append(p.Unread, remark)
		}
	}
	// With no verdict to say otherwise, to find fault is to reject.
	if !p.Clear && len(p.Findings) == 0 && len(p.faults) > 0 {
		p.Rejects, p.Unread = true, append(p.Unread, p.faults...)
	}
}

func (p *parser) has(bucket Bucket, atLeast Severity) bool {
	return slices.ContainsFunc(p.Findings, func(f Finding) bool { return f.Bucket == bucket && f.Severity >= atLeast })
}
