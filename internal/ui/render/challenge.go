package render

import (
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
)

// ChallengeJSON is the challenger's answer to a finding.
type ChallengeJSON struct {
	Answer  record.Ruling `json:"answer"`
	Reason  string        `json:"reason"`
	Backend string        `json:"backend"`
}

// challenge words an answer. show makes the model's words safe for the output.
func (p phrases) challenge(c *verdict.Challenge, show func(string) string) string {
	if c == nil {
		return ""
	}
	sentence := msg.ChallengeUnsure
	switch {
	case c.BadQuote:
		sentence = msg.ChallengeBadQuote
	case c.Ruling == record.Confirmed:
		sentence = msg.ChallengeConfirmed
	case c.Ruling == record.Refuted:
		sentence = msg.ChallengeRefuted
	}
	return p.say(sentence(show(c.Backend), show(c.Reason)))
}

// rejection says who rejected a finding and why, and where if that was in work that has been merged since.
func (p phrases) rejection(d *record.Decision, show func(string) string) string {
	if d.Remembered {
		return p.say(msg.ChallengeRemembered(show(d.Reason), show(d.From), show(d.Who)))
	}
	return p.say(msg.VerdictRejected(show(d.Reason), show(d.Who)))
}
