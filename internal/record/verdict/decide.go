package verdict

import (
	"cmp"
	"slices"
	"strings"

	"parecer/internal/record"
	"parecer/internal/record/format1"
)

// decisions.toml is the same in every format. So its places and texts are read
// by format 1's frozen code, and no later parser can move a decision.

func gist(text string) string { return format1.Gist(text) }

// Decide records an action on a finding. The caller adds who and when.
func Decide(m Merged, a record.Action, reason string) record.Decision {
	d := record.Decision{Finding: m.ID, Place: m.Place(), Problem: m.Problem, Action: a, Reason: reason}
	if a == record.Add {
		d.Severity = m.Severity
	}
	return d
}

func (v *Verdict) apply(d record.Decision, blockOn record.Severity) {
	if d.Action == record.Add {
		v.Findings = append(v.Findings, added(d, len(v.Findings), blockOn))
		return
	}
	// A rejection needs its reason, and "another-round" is about no finding.
	counts := d.Action == record.Accept || d.Action == record.Promote || d.Action == record.Reject && strings.TrimSpace(d.Reason) != ""
	if !counts {
		return
	}
	for _, t := range v.targets(d) {
		t.finding.Decision = &d
		for i := range t.problems {
			p := &t.problems[i]
			p.Decision, p.promoted = &d, p.promoted || d.Action == record.Promote
		}
	}
}

// added is a person's own finding. With no severity given, it blocks.
func added(d record.Decision, index int, blockOn record.Severity) Merged {
	f := record.Finding{
		Severity: cmp.Or(d.Severity, min(max(record.High, blockOn), record.Critical)), Bucket: record.Fix,
		Problem: cmp.Or(d.Problem, d.Reason), Reviewers: []string{},
	}
	f.File, f.Line = format1.ParsePlace(d.Place)
	m := undecided(f, index)
	m.Decision, m.problems[0].Decision = &d, &d
	return m
}

// target is some of a finding's problems.
type target struct {
	finding  *Merged
	problems []Merged
}

// targets finds what a decision is about: the findings or parts at its place
// with its problem, or else the only finding on its line.
func (v *Verdict) targets(d record.Decision) []target {
	var here, same []target
	for i := range v.Findings {
		m := &v.Findings[i]
		if m.Place() != d.Place {
			continue
		}
		here = append(here, target{m, m.problems})
		part := slices.IndexFunc(m.Parts, func(p Merged) bool { return gist(p.Problem) == gist(d.Problem) })
		switch {
		case gist(m.Problem) == gist(d.Problem):
			same = append(same, target{m, m.problems})
		case part >= 0:
			same = append(same, target{m, m.problems[part : part+1]})
		}
	}
	if len(same) == 0 && len(here) == 1 && (here[0].finding.Line > 0 || d.Problem == "") {
		return here
	}
	return same
}

// Carry gives the rejections that next inherits from the earlier rounds, oldest
// first. Each is for a problem that was rejected in the same file, and for no
// other on its line, so an old rejection never hides a new problem.
func Carry(earlier []record.Round, next record.Round) []record.Decision {
	rejected := rejections(earlier)
	rejectionOf := func(p Merged) *record.Decision { return rejected[fileProblem{p.File, gist(p.Problem)}] }
	isNew := func(p Merged) bool { return rejectionOf(p) == nil }
	var carried []record.Decision
	for _, m := range Judge(next, record.Low).Findings {
		units := []Merged{m}
		if slices.ContainsFunc(m.problems, isNew) {
			units = m.Apart()
		}
		for _, unit := range units {
			if unit.Decision != nil || slices.ContainsFunc(unit.problems, isNew) {
				continue
			}
			d := *rejectionOf(unit.problems[0])
			d.Finding, d.Place, d.Problem = unit.ID, unit.Place(), unit.Problem
			carried = append(carried, d)
		}
	}
	return carried
}

// fileProblem identifies a problem from round to round. It leaves out the line, since edits move lines.
type fileProblem struct{ file, problem string }

// rejections holds the problems whose latest decision is a rejection.
func rejections(rounds []record.Round) map[fileProblem]*record.Decision {
	rejected := map[fileProblem]*record.Decision{}
	for _, r := range rounds {
		if len(r.Decisions) == 0 {
			continue
		}
		for _, m := range Judge(r, record.Low).Findings {
			// Reviewers may repeat the merged text, as well as each problem's own.
			for _, p := range append([]Merged{m}, m.problems...) {
				key := fileProblem{p.File, gist(p.Problem)}
				switch {
				case p.Decision == nil:
				case !p.Rejected():
					delete(rejected, key)
				case !p.Decision.Remembered: // one that was recalled from the base is not carried, since Recall decides anew for each round
					d := *p.Decision
					d.From = cmp.Or(d.From, r.Name())
					rejected[key] = &d
				}
			}
		}
	}
	return rejected
}
