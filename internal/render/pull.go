package render

import (
	"slices"
	"strconv"
	"strings"

	"parecer/internal/msg"
)

// PullRequest renders the review section of a pull request from a branch's
// rounds, oldest first. An issue of 0 closes none.
func PullRequest(reviews []Review, issue int, t msg.Translator) []byte {
	d := &document{phrases: phrases(t)}
	d.block("## " + d.say(msg.PrTitle()))
	d.block(d.summary(reviews))
	for _, section := range []struct {
		heading string
		items   []string
	}{
		{d.say(msg.PrAccepted()), d.decided(reviews, Accepted)},
		{d.say(msg.PrRejected()), d.decided(reviews, Rejected)},
		{d.say(msg.PrWaivers()), d.waivers(reviews)},
	} {
		if len(section.items) > 0 {
			d.block("### " + section.heading)
			d.list("", section.items)
		}
	}
	if issue > 0 {
		// Forges know the keyword in English only.
		d.block("Closes #" + strconv.Itoa(issue))
	}
	return d.Bytes()
}

func (d *document) summary(reviews []Review) string {
	if len(reviews) == 0 {
		return d.say(msg.PrNoRounds())
	}
	t, last := Story{Reviews: reviews}.count(), reviews[len(reviews)-1]
	return d.say(msg.ReportRoundCount(t.Independent, t.Relayed, t.Rounds)) + ". " +
		d.say(msg.PrLatest(d.resultName(last.Result), escape(d.roundName(last))))
}

// decided lists each finding once, under the last thing that became of it.
func (d *document) decided(reviews []Review, outcome Outcome) []string {
	var items []string
	seen := map[string]bool{}
	for _, r := range slices.Backward(reviews) {
		for _, f := range slices.Backward(r.Findings) {
			file, _, _ := strings.Cut(f.Place, ":")
			if f.Carried || f.Outcome() == Noted || seen[file+" "+f.Problem] {
				continue
			}
			seen[file+" "+f.Problem] = true
			if f.Outcome() == outcome {
				items = append(items, d.decision(r, f))
			}
		}
	}
	slices.Reverse(items)
	return items
}

func (d *document) decision(r Review, f Finding) string {
	item := "**" + d.severity(f.Severity) + "**"
	if f.Place != "" {
		item += " " + code(f.Place)
	}
	item += ": " + escape(f.Problem) + " (" + escape(d.roundName(r)) + ")"
	if f.Reason.Reason != "" && f.Reason.Reason != f.Problem {
		item += "\n  - " + d.reason(f.Reason)
	}
	return item
}

func (d *document) reason(r Reason) string {
	return d.say(msg.PrReason(escape(r.Reason), escape(r.Who)))
}

func (d *document) waivers(reviews []Review) []string {
	var items []string
	for _, r := range reviews {
		if r.Waiver != nil {
			items = append(items, d.reason(*r.Waiver))
		}
	}
	return items
}

func (p phrases) roundName(r Review) string {
	return p.say(msg.VerdictTitle(r.Round, p.subject(r.Subject)))
}

func (p phrases) resultName(result Result) string {
	switch result {
	case Approved:
		return p.say(msg.ReportResultApproved())
	case Waived:
		return p.say(msg.ReportResultWaived())
	case Altered:
		return p.say(msg.ReportResultAltered())
	default:
		return p.say(msg.ReportResultChanges())
	}
}
