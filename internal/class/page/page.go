// Package page shows a class's report: as a table for the terminal, as CSV, and as pages for a browser.
// Whatever a model or a student wrote stays text in every format.
package page

import (
	"strconv"

	"parecer/internal/class/report"
	"parecer/internal/record"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// phrases words the parts of a report in the reader's language.
type phrases msg.Translator

func (p phrases) say(m msg.Message) string { return p(m) }

func (p phrases) severity(s record.Severity) string { return render.Severity(s, p.say) }

func (p phrases) subject(s record.Subject) string { return render.Subject(s, p.say) }

func (p phrases) roundName(r report.Review) string {
	return p.say(msg.VerdictTitle(r.Round, p.subject(r.Subject)))
}

// resultStyle is how the page shows a round's result.
func (p phrases) resultStyle(result report.Result) series {
	switch result {
	case report.Approved:
		return series{p.say(msg.ReportResultApproved()), good}
	case report.Waived:
		return series{p.say(msg.ReportResultWaived()), human}
	case report.Altered:
		return series{p.say(msg.ReportResultAltered()), bad}
	}
	return series{p.say(msg.ReportResultChanges()), warn}
}

func each[T any](values []T, text func(T) string) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = text(value)
	}
	return texts
}

// count is one of the numbers that the table, the CSV and the page show for a repository or a story.
type count struct {
	key   string // its name in JSON and CSV
	label func() msg.Message
	tone  tone // on the page, unless it is zero
	value int
}

func (c count) cell() string { return strconv.Itoa(c.value) }

func (c count) column() string { return c.key }

func tallyCounts(t report.Tally) []count {
	return []count{
		{"rounds", msg.ReportRounds, plain, t.Rounds},
		{"independent", msg.ReportIndependent, plain, t.Independent},
		{"relayed", msg.ReportRelayed, plain, t.Relayed},
		{"rejected", msg.ReportRejected, human, t.Rejected},
		{"waivers", msg.ReportWaivers, human, t.Waivers},
		{"unreviewed", msg.ReportUnreviewed, warn, t.Unreviewed},
		{"missing_audits", msg.ReportMissingAudits, bad, t.MissingAudits},
		{"spec_edits", msg.ReportSpecEdits, warn, t.SpecEdits},
		{"altered", msg.ReportAltered, bad, t.Altered},
		{"unverified", msg.ReportUnverified, plain, t.Unverified},
	}
}

func doubtCounts(d report.Doubts) []count {
	return []count{
		{"open_waivers", msg.ReportOpenWaivers, warn, d.OpenWaivers},
		{"unconfirmed", msg.ReportUnconfirmed, warn, d.Unconfirmed},
	}
}
