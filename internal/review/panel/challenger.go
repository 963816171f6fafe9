package panel

import "parecer/internal/record"

// builtInChallenger is the challenger's text where the project has not written its own.
const builtInChallenger = `Another reviewer has raised the findings below against this change, and each of them blocks it. Try to refute each one.
They are about the code as this change leaves it. The diff is what caused them, and nothing has been fixed since.

Check the finding against the code itself, and take neither the reviewer's word nor a comment's for what the code does.

- refuted: the code shows that the problem cannot happen. For example, the check that is said to be missing is made elsewhere, or the line does not do what the finding says.
- confirmed: the problem is real. You can follow it from a cause to its wrong result.
- unsure: anything else, such as when it depends on code that you cannot see.

That a problem is small, old, unlikely or hard to fix refutes nothing. A wrong refutation lets a fault through, so where you doubt, answer unsure.`

// Challenger gives the role that tries to refute blocking findings, and whether review.challenge is on.
// Both are the base's to say, since a branch that could turn the challenge on or word it could clear its own findings.
func (s Source) Challenger() (challenger Reviewer, on bool, err error) {
	chosen := s.base
	if s.builtIn {
		chosen = &s.own // someone other than the author chose these texts and settings
	}
	if chosen == nil || !chosen.config.Review.Challenge {
		return Reviewer{}, false, nil
	}
	challenger = Reviewer{Name: record.Challenger, Text: builtInChallenger}
	text, found, err := chosen.text(record.Challenger)
	if found {
		challenger.Text = text.Body
	}
	return challenger, true, err
}
