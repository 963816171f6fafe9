package render

import (
	"slices"
	"strconv"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// Pull is what a branch's pull request has to say about its review.
type Pull struct {
	Rounds   []record.Round // oldest first
	Findings []verdict.Open
	BlockOn  record.Severity
	Issue    int // the issue that the pull request closes; 0 for none
}

// PullRequest renders the review section of a pull request.
func PullRequest(pull Pull, t msg.Translator) []byte {
	d := &document{say: t}
	d.review(pull)
	if pull.Issue > 0 {
		// Forges know the keyword in English only.
		d.block("Closes #" + strconv.Itoa(pull.Issue))
	}
	return d.Bytes()
}

// review sums up the rounds. It lists each finding once, under what became of it, and then the waivers.
func (d *document) review(pull Pull) {
	d.block("## " + d.say(msg.PrTitle()))
	d.block(d.summary(pull))
	var accepted, rejected, open, fixed, waived, repaid []string
	for _, f := range pull.Findings {
		switch {
		case f.Rejected():
			rejected = append(rejected, d.decision(f))
		case f.Accepted():
			accepted = append(accepted, d.decision(f))
		case f.Fixed:
			fixed = append(fixed, d.decision(f))
		default:
			open = append(open, d.decision(f))
		}
	}
	unsettled := verdict.OpenWaivers(pull.Rounds, pull.BlockOn)
	for _, r := range pull.Rounds {
		switch {
		case r.Waiver == nil:
		case slices.ContainsFunc(unsettled, func(o record.Round) bool { return o.Dir == r.Dir }):
			waived = append(waived, d.reason(r.Waiver.Who, r.Waiver.Reason))
		default:
			repaid = append(repaid, d.reason(r.Waiver.Who, r.Waiver.Reason))
		}
	}
	section := func(heading msg.Message, items []string) {
		if len(items) > 0 {
			d.block("### " + d.say(heading))
			d.list("", items)
		}
	}
	section(msg.PrAccepted(), accepted)
	section(msg.PrRejected(), rejected)
	section(msg.PrUndecided(), open)
	section(msg.PrFixed(), fixed)
	section(msg.PrWaivers(), waived)
	section(msg.PrRepaid(), repaid)
}

func (d *document) summary(pull Pull) string {
	if len(pull.Rounds) == 0 {
		return d.say(msg.PrNoRounds())
	}
	var independent, relayed int
	for _, r := range pull.Rounds {
		if r.Independent() {
			independent++
		}
		if r.Relayed() {
			relayed++
		}
	}
	last := pull.Rounds[len(pull.Rounds)-1]
	result := msg.PrSentBack()
	switch {
	case last.Waiver != nil:
		result = msg.PrWaived()
	case verdict.Judge(last, pull.BlockOn).Passed:
		result = msg.PrApproved()
	}
	return d.say(msg.PrRounds(independent, relayed, len(pull.Rounds))) + ". " + d.say(msg.PrLatest(d.say(result), safe.Markdown(Title(last, d.say))))
}

func (d *document) decision(f verdict.Open) string {
	item := "**" + Severity(f.Severity, d.say) + "**"
	if f.File != "" {
		item += " " + safe.Code(f.Place())
	}
	item += ": " + safe.Markdown(f.Problem) + " (" + safe.Markdown(Title(f.Round, d.say)) + ")"
	if f.Accepted() && f.Stands() {
		item += " " + d.say(msg.PrNotFixed())
	}
	if f.Challenge != nil {
		item += "\n  - " + challenge(f.Challenge, safe.Markdown, d.say)
	}
	if f.Decision != nil && f.Decision.Reason != "" && f.Decision.Reason != f.Problem {
		item += "\n  - " + d.reason(f.Decision.Who, f.Decision.Reason)
	}
	return item
}

func (d *document) reason(who, reason string) string {
	return d.say(msg.PrReason(safe.Markdown(reason), safe.Markdown(who)))
}
