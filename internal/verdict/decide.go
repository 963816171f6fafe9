package verdict

import (
	"cmp"
	"slices"
	"strings"

	"parecer/internal/finding"
	"parecer/internal/record"
)

// Decide records an action on a finding. The caller adds who and when.
func Decide(m Merged, a record.Action, reason string) record.Decision {
	d := record.Decision{Finding: m.ID, Place: m.Place(), Problem: m.Problem, Action: a, Reason: reason}
	if a == record.Add {
		d.Severity = m.Severity
	}
	return d
}

func (v *Verdict) apply(d record.Decision, blockOn finding.Severity) {
	if d.Action == record.Add {
		v.Findings = append(v.Findings, added(d, idAt(len(v.Findings)), blockOn))
		return
	}
	counts := d.Action == record.Accept || d.Action == record.Promote || d.Action == record.Reject && strings.TrimSpace(d.Reason) != ""
	if !counts {
		return
	}
	for _, m := range v.targets(d) {
		m.Decision = &d
		m.blocks = m.blocks || d.Action == record.Promote
	}
}

// added is a person's own finding. With no severity given, it blocks.
func added(d record.Decision, id string, blockOn finding.Severity) Merged {
	f := finding.Finding{
		Severity: cmp.Or(d.Severity, max(finding.High, blockOn)),
		Bucket:   finding.Fix,
		Problem:  cmp.Or(d.Problem, d.Reason),
	}
	f.File, f.Line = finding.ParsePlace(d.Place)
	return Merged{
		Finding: f, ID: id, Reviewers: []string{}, Decision: &d,
		problems: []string{f.Problem}, blocks: f.Severity >= blockOn,
	}
}

// targets finds what a decision is about: the findings at its place with its
// problem, or else the only one on its line.
func (v *Verdict) targets(d record.Decision) []*Merged {
	var here, same []*Merged
	for i := range v.Findings {
		m := &v.Findings[i]
		if m.Place() != d.Place {
			continue
		}
		here = append(here, m)
		if gist(m.Problem) == gist(d.Problem) {
			same = append(same, m)
		}
	}
	if len(here) == 1 && (here[0].Line > 0 || d.Problem == "") {
		return here
	}
	return same
}

// Carry gives the rejections that next inherits from the earlier rounds, oldest
// first. A finding inherits one only when every problem merged into it was
// rejected in the same file, so an old rejection never hides a new problem.
func Carry(earlier []record.Round, next record.Round) []record.Decision {
	rejected := rejections(earlier)
	var carried []record.Decision
	for _, m := range Judge(next, finding.Low).Findings {
		isNew := func(problem string) bool { return rejected[complaint{m.File, gist(problem)}] == nil }
		if m.Decision != nil || slices.ContainsFunc(m.problems, isNew) {
			continue
		}
		d := *rejected[complaint{m.File, gist(m.problems[0])}]
		d.Finding, d.Place, d.Problem = m.ID, m.Place(), m.Problem
		carried = append(carried, d)
	}
	return carried
}

// complaint is a problem in a file, on whatever line it now stands.
type complaint struct{ file, problem string }

// rejections holds the complaints whose latest decision is a rejection.
func rejections(rounds []record.Round) map[complaint]*record.Decision {
	rejected := map[complaint]*record.Decision{}
	for _, r := range rounds {
		if len(r.Decisions) == 0 {
			continue
		}
		for _, m := range Judge(r, finding.Low).Findings {
			// Reviewers are shown the merged text, and may repeat that.
			for _, problem := range append([]string{m.Problem}, m.problems...) {
				key := complaint{m.File, gist(problem)}
				if m.Rejected() {
					d := *m.Decision
					d.From = cmp.Or(d.From, r.Name())
					rejected[key] = &d
				} else if m.Decision != nil {
					delete(rejected, key)
				}
			}
		}
	}
	return rejected
}
