// Package verdict says what a round's findings amount to.
//
// [Read] merges a new round's replies into findings, once, before the round is stored. [Judge] then works out which
// of them block, given the challenger's answers and people's decisions. [Raised] follows findings from round to round,
// and [Carry] and [Recall] pass earlier rejections on to a new round.
package verdict

import (
	"slices"
	"strings"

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

// Find gives the finding, or the part of one, that has this id in any letter case. The F may be left out.
func (v Verdict) Find(id string) (Merged, bool) {
	id = "F" + strings.TrimPrefix(strings.ToUpper(id), "F")
	for _, m := range v.Findings {
		for _, unit := range append([]Merged{m}, m.Apart()...) {
			if unit.ID == id {
				return unit, true
			}
		}
	}
	return Merged{}, false
}

// Judge computes a round's result from its findings, challenges and decisions.
// Every command asks it, and none stores the answer. A round with an unreadable reply never
// passes, nor does one with no reply unless it was waived or needed no call.
func Judge(r record.Round, blockOn record.Severity) Verdict {
	v := Verdict{Findings: make([]Merged, len(r.Findings))}
	answers := answersIn(r)
	for i, f := range r.Findings {
		v.Findings[i] = undecided(f, i)
		v.Findings[i].attachAnswers(answers)
	}
	for _, d := range r.Decisions {
		v.apply(d, blockOn)
	}
	ungrounded := map[string]bool{}
	for _, place := range r.Ungrounded {
		ungrounded[place] = true
	}
	blocked := false
	for i := range v.Findings {
		m := &v.Findings[i]
		m.Grounded = m.File != "" && !ungrounded[m.Place()]
		m.decideBlocking(blockOn)
		blocked = blocked || m.Blocking
	}
	reviewed := len(r.Replies) > 0 || r.NoCall
	v.Passed = !r.Unreadable && (r.Waiver != nil || reviewed && !blocked)
	return v
}

// OpenWaivers lists the waivers among the rounds that no passing review has settled.
func OpenWaivers(rounds []record.Round, blockOn record.Severity) []record.Round {
	return slices.DeleteFunc(slices.Clone(rounds), func(waiver record.Round) bool {
		return waiver.Waiver == nil || slices.ContainsFunc(rounds, func(r record.Round) bool { return r.Settles(waiver) && Judge(r, blockOn).Passed })
	})
}

// Streak counts the failed rounds of kind's series since its last pass or the
// last waiver. The rounds come oldest first.
func Streak(rounds []record.Round, kind record.Kind, blockOn record.Severity) int {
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
