package verdict

import (
	"slices"

	"parecer/internal/record"
	"parecer/internal/review/reply"
)

// Challenge is the challenger's answer to a finding, with the back end that gave it.
type Challenge struct {
	record.Answer
	Backend string
}

// Is reports whether there is an answer, and it has this ruling.
func (c *Challenge) Is(ruling record.Ruling) bool { return c != nil && c.Ruling == ruling }

// placedProblem identifies a problem within one round, by its place and its words.
type placedProblem struct{ place, problem string }

func placedProblemOf(row record.Row) placedProblem {
	return placedProblem{row.Place(), gist(row.Problem)}
}

func answersIn(r record.Round) map[placedProblem]*Challenge {
	answers := map[placedProblem]*Challenge{}
	for _, challenge := range r.Challenges {
		for _, answer := range challenge.Answers {
			answers[placedProblem{answer.Place, gist(answer.Problem)}] = &Challenge{answer, challenge.Backend}
		}
	}
	return answers
}

// attachAnswers gives each of the finding's problems the challenger's answer to it.
func (m *Merged) attachAnswers(answers map[placedProblem]*Challenge) {
	if len(answers) == 0 {
		return
	}
	for i := range m.problems {
		m.problems[i].Challenge = answers[placedProblemOf(m.problems[i].Row)]
	}
	first := m.problems[0].Challenge
	if first != nil && !slices.ContainsFunc(m.problems, func(p Merged) bool { return !p.Challenge.Is(first.Ruling) }) {
		m.Challenge = first
	}
}

// Challengeable lists the findings, or parts of findings, that a challenge may
// keep from blocking. Each was raised by one back end. earlier are the branch's earlier rounds.
func Challengeable(r record.Round, earlier []record.Round, blockOn record.Severity) []Merged {
	// A reply in prose that was never restated may hold findings that we could not read. Refuting the ones
	// that we did read must not make it pass, so its findings are not challenged.
	var unrestated []string
	for _, said := range r.Replies {
		if ReadReply(said).Form == reply.Prose {
			unrestated = append(unrestated, said.Role)
		}
	}
	r.Challenges = nil
	upheld := upheldIn(earlier, blockOn)
	var open []Merged
	for i, m := range Judge(r, blockOn).Findings[:len(r.Findings)] { // those that people added come after these
		units := slices.DeleteFunc(m.Apart(), func(unit Merged) bool { return !unit.Blocking })
		// Two reviewers who object to one line count as agreeing, whatever their words, and that needs no challenge.
		var roles, backends []string
		for _, unit := range units {
			roles, backends = append(roles, unit.Reviewers...), append(backends, unit.Backends...)
		}
		if len(slices.Compact(roles)) != 1 || len(slices.Compact(backends)) != 1 || slices.Contains(unrestated, roles[0]) {
			continue
		}
		for _, unit := range units {
			now := Open{Merged: unit, Seen: r.Findings[i].Seen}
			if unit.Severity < record.Critical && unit.Decision == nil && !slices.ContainsFunc(upheld, now.repeats) {
				open = append(open, unit)
			}
		}
	}
	return open
}

// upheldIn lists the findings that a person accepted, or that the challenger confirmed and nobody rejected.
func upheldIn(rounds []record.Round, blockOn record.Severity) []Open {
	var upheld []Open
	for _, round := range rounds {
		for _, o := range raisedIn(round, blockOn) {
			if o.Accepted() || o.Challenge.Is(record.Confirmed) && !o.Rejected() {
				upheld = append(upheld, o)
			}
		}
	}
	return upheld
}

// repeats reports whether a finding is an earlier one again. Models seldom
// use the same words twice, so a finding on the same unchanged line counts too.
func (o Open) repeats(earlier Open) bool {
	return o.key() == earlier.key() || o.File == earlier.File && o.Seen.Line != "" && o.Seen.Line == earlier.Seen.Line
}
