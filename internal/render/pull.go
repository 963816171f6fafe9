package render

import (
	"slices"
	"strconv"
	"strings"

	"parecer/internal/problem"
)

// PullRequest renders the review section of a pull request from a branch's
// rounds, oldest first. An issue of 0 closes none.
func PullRequest(reviews []Review, issue int, t problem.Translator) []byte {
	d := &document{phrases: phrases(t)}
	d.block("## " + d.say("pr.title"))
	d.block(d.summary(reviews))
	for _, section := range []struct {
		heading string
		items   []string
	}{
		{d.say("pr.accepted"), d.decided(reviews, Accepted)},
		{d.say("pr.rejected"), d.decided(reviews, Rejected)},
		{d.say("pr.waivers"), d.waivers(reviews)},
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
		return d.say("pr.no-rounds")
	}
	t, last := Story{Reviews: reviews}.count(), reviews[len(reviews)-1]
	return d.count("report.round-count", t.Rounds, "Independent", strconv.Itoa(t.Independent), "Relayed", strconv.Itoa(t.Relayed)) + ". " +
		d.say("pr.latest", "Round", escape(d.roundName(last)), "Result", d.resultName(last.Result))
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
	return d.say("pr.reason", "Who", escape(r.Who), "Reason", escape(r.Reason))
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
	return p.say("verdict.title", "Subject", p.subject(r.Subject), "Round", strconv.Itoa(r.Round))
}

func (p phrases) resultName(result Result) string {
	switch result {
	case Approved:
		return p.say("report.result-approved")
	case Waived:
		return p.say("report.result-waived")
	case Altered:
		return p.say("report.result-altered")
	default:
		return p.say("report.result-changes")
	}
}
