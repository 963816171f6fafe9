package page

import (
	"slices"

	"parecer/internal/class/report"
	"parecer/internal/record"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// outcomeStyle is how the page shows what became of a finding.
type outcomeStyle struct {
	outcome report.Outcome
	name    func() msg.Message
	tone    tone
}

// outcomes lacks report.Repeated, since such a finding is counted where it was last raised.
var outcomes = []outcomeStyle{
	{report.Fixed, msg.ReportOutcomeFixed, good},
	{report.Accepted, msg.ReportOutcomeAccepted, warn},
	{report.Rejected, msg.ReportOutcomeRejected, human},
	{report.Refuted, msg.ReportOutcomeRefuted, dark},
	{report.WaivedPast, msg.ReportOutcomeWaived, bad},
	{report.Undecided, msg.ReportOutcomeUndecided, sand},
	{report.Noted, msg.ReportOutcomeNoted, plain},
}

// styleOf is an outcome's index in outcomes, or -1.
func styleOf(outcome report.Outcome) int {
	return slices.IndexFunc(outcomes, func(l outcomeStyle) bool { return l.outcome == outcome })
}

func (p phrases) outcomeName(f report.Finding) string {
	i := styleOf(f.Outcome)
	switch {
	case f.Carried:
		return p.say(msg.ReportOutcomeCarried())
	case i < 0:
		return p.say(msg.ReportOutcomeRepeated())
	case f.Outcome == report.Accepted && f.Decision == record.Promote:
		return p.say(msg.ReportOutcomePromoted())
	case f.Outcome == report.Accepted && f.Decision == record.Add:
		return p.say(msg.ReportOutcomeAdded())
	}
	return p.say(outcomes[i].name())
}

func findingTone(f report.Finding) tone {
	if i := styleOf(f.Outcome); i >= 0 {
		return outcomes[i].tone
	}
	return plain
}

// decision says who decided what about a finding.
func (p phrases) decision(f report.Finding) string {
	switch f.Decision {
	case record.Reject:
		return p.say(msg.PageRejectedBy(f.Who))
	case record.Promote:
		return p.say(msg.PagePromotedBy(f.Who))
	case record.Add:
		return p.say(msg.PageAddedBy(f.Who))
	default:
		return p.say(msg.PageAcceptedBy(f.Who))
	}
}

func (p phrases) challenge(c *render.ChallengeJSON) string {
	switch c.Answer {
	case record.Refuted:
		return p.say(msg.PageRefuted(c.Backend))
	case record.Confirmed:
		return p.say(msg.PageConfirmed(c.Backend))
	default:
		return p.say(msg.PageUnsure(c.Backend))
	}
}
