// Package page shows a class's report: as a table for the terminal, as CSV, and as pages for a browser.
// Whatever a model or a student wrote stays text in every format.
package page

import (
	"parecer/internal/class/report"
	"parecer/internal/record"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// phrases says catalogue texts in the reader's language.
type phrases msg.Translator

func (p phrases) say(m msg.Message) string { return p(m) }

func (p phrases) severity(s record.Severity) string { return render.Severity(s, p.say) }

func (p phrases) subject(s record.Subject) string { return render.Subject(s, p.say) }

func (p phrases) roundName(r report.Review) string {
	return p.say(msg.VerdictTitle(r.Round, p.subject(r.Subject)))
}

func (p phrases) resultName(result report.Result) string {
	switch result {
	case report.Approved:
		return p.say(msg.ReportResultApproved())
	case report.Waived:
		return p.say(msg.ReportResultWaived())
	case report.Altered:
		return p.say(msg.ReportResultAltered())
	default:
		return p.say(msg.ReportResultChanges())
	}
}

func each[T any](values []T, text func(T) string) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = text(value)
	}
	return texts
}

func shortID(commit string) string { return commit[:min(len(commit), 10)] }
