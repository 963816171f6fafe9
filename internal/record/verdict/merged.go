package verdict

import (
	"slices"
	"strconv"

	"parecer/internal/record"
)

// Merged is what all reviewers said about one place, and what became of it.
// Where they raised different problems there, each of those is a Merged too, with an id such as "F1.2".
type Merged struct {
	record.Row
	ID        string
	Reviewers []string // role names, sorted; empty for a person's own finding
	Backends  []string // one for each time that it was raised, sorted
	Grounded  bool
	Blocking  bool             // false once rejected or refuted
	Decision  *record.Decision // the latest that counts; a rejection only when every problem is rejected
	Challenge *Challenge       // of a finding with parts, only where all have the same ruling
	Parts     []Merged         // where different problems share the line, each to be decided on its own

	problems []Merged // like Parts, but also set for a single problem, and where the problems cannot be decided apart
	promoted bool     // of a problem: a person has said that it blocks
}

// Rejected reports whether a person refused the finding.
func (m Merged) Rejected() bool { return m.Decision != nil && m.Decision.Action == record.Reject }

// dismissed reports whether the problem cannot block: a person rejected it, or the challenger refuted it and nobody promoted it.
func (m Merged) dismissed() bool {
	return m.Rejected() || m.Challenge.Is(record.Refuted) && !m.promoted
}

// Apart is the finding as the units that a person decides on: its parts where it has them, else itself.
func (m Merged) Apart() []Merged {
	if len(m.Parts) == 0 {
		return []Merged{m}
	}
	units := slices.Clone(m.Parts)
	for i := range units {
		units[i].Grounded, units[i].problems = m.Grounded, m.Parts[i:i+1]
	}
	return units
}

// undecided is a stored finding before any decision. index is its position in the round.
func undecided(f record.Finding, index int) Merged {
	m := Merged{
		Row: record.Row{Severity: f.Severity, Bucket: f.Bucket, File: f.File, Line: f.Line, Problem: f.Problem, Fix: f.Fix},
		ID:  "F" + strconv.Itoa(index+1), Reviewers: f.Reviewers, Backends: f.Backends,
	}
	if len(f.Problems) < 2 {
		m.problems = []Merged{{Row: m.Row, ID: m.ID}}
		return m
	}
	for i, p := range f.Problems {
		if len(p.Reviewers) == 0 {
			p.Reviewers, p.Backends = f.Reviewers, f.Backends
		}
		m.problems = append(m.problems, Merged{
			Row: record.Row{Severity: p.Severity, Bucket: p.Bucket, File: f.File, Line: f.Line, Problem: p.Problem, Fix: p.Fix},
			ID:  m.ID + "." + strconv.Itoa(i+1), Reviewers: p.Reviewers, Backends: p.Backends,
		})
	}
	if !f.Undivided {
		m.Parts = m.problems // the two share their elements, so a decision on one shows in the other
	}
	return m
}

// decideBlocking works out whether the finding blocks. The problems that are not
// dismissed count as they would have, had they been the only ones on the line.
func (m *Merged) decideBlocking(blockOn record.Severity) {
	var worst record.Severity
	var toFix bool
	var standing *record.Decision
	for i := range m.problems {
		p := &m.problems[i]
		if p.Decision != nil && !p.Rejected() {
			standing = p.Decision
		}
		if p.dismissed() {
			continue
		}
		p.Blocking = p.promoted && blockOn != record.Never || p.Bucket == record.Fix && p.Severity >= blockOn
		worst, toFix = max(worst, p.Severity), toFix || p.Bucket == record.Fix
	}
	m.Blocking = slices.ContainsFunc(m.problems, func(p Merged) bool { return p.Blocking })
	if !m.Blocking && toFix && worst >= blockOn {
		// A severe Note and a mild Fix on one line block together.
		m.Blocking = true
		for i := range m.problems {
			m.problems[i].Blocking = !m.problems[i].dismissed()
		}
	}
	if m.Rejected() && slices.ContainsFunc(m.problems, func(p Merged) bool { return !p.Rejected() }) {
		m.Decision = standing
	}
}
