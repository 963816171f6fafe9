// Package verdict computes a round's result from its findings and decisions.
package verdict

import (
	"slices"

	"parecer/internal/finding"
	"parecer/internal/record"
)

// Verdict is a round's result.
type Verdict struct {
	Findings []Merged // the reviewers' in order of weight, then those that people added
	Passed   bool
}

// Blocking lists the findings that still stand in the way.
func (v Verdict) Blocking() []Merged {
	return slices.DeleteFunc(slices.Clone(v.Findings), func(m Merged) bool { return !m.Blocking })
}

// Judge computes a round's result from its replies and decisions. Every command
// asks it, and none stores the answer. A round with an unreadable reply never
// passes, nor does one with no reply unless it was waived or needed no call.
func Judge(r record.Round, blockOn finding.Severity) Verdict {
	remarks, readable := remarksOf(r)
	v := Verdict{Findings: merge(remarks)}
	for i := range v.Findings {
		m := &v.Findings[i]
		m.blocks = m.Bucket == finding.Fix && m.Severity >= blockOn
	}
	for _, d := range r.Decisions {
		v.apply(d, blockOn)
	}
	for i := range v.Findings {
		m := &v.Findings[i]
		m.Grounded = m.File != "" && !slices.Contains(r.Ungrounded, m.Place())
		m.Blocking = m.blocks && !m.Rejected()
	}
	reviewed := len(r.Replies) > 0 || r.NoCall
	v.Passed = readable && (r.Waiver != nil || reviewed && len(v.Blocking()) == 0)
	return v
}

func remarksOf(r record.Round) (remarks []remark, readable bool) {
	readable = true
	for _, reply := range r.Replies {
		parsed := finding.Parse(reply.Text)
		readable = readable && parsed.Readable()
		for _, f := range parsed.Findings {
			remarks = append(remarks, remark{f, reply.Role, reply.Backend, reply.Family})
		}
	}
	return remarks, readable
}

// Streak counts the failed rounds of kind's series since its last pass or the
// last waiver. The rounds come oldest first.
func Streak(rounds []record.Round, kind record.Kind, blockOn finding.Severity) int {
	failed := 0
	for _, r := range slices.Backward(rounds) {
		if r.Waiver != nil {
			break
		}
		if r.Subject.Kind().Series() != kind.Series() {
			continue
		}
		if Judge(r, blockOn).Passed {
			break
		}
		failed++
	}
	return failed
}
