// Package render renders rounds for people and for other programs.
// Whatever a model or a student wrote stays text in every format.
package render

import (
	"parecer/internal/record"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// phrases says catalogue texts in the reader's language.
type phrases msg.Translator

func (p phrases) say(m msg.Message) string { return p(m) }

func (p phrases) severity(s record.Severity) string {
	switch s {
	case record.Critical:
		return p.say(msg.VerdictCritical())
	case record.High:
		return p.say(msg.VerdictHigh())
	case record.Medium:
		return p.say(msg.VerdictMedium())
	default:
		return p.say(msg.VerdictLow())
	}
}

func (p phrases) subject(s record.Subject) string {
	switch s.Kind() {
	case record.Task:
		return p.say(msg.VerdictTask(s.TaskNumber()))
	case record.Final:
		return p.say(msg.VerdictFinal())
	case record.Plan:
		return p.say(msg.VerdictPlan())
	case record.Tests:
		return p.say(msg.VerdictTests())
	default:
		return p.say(msg.VerdictChange())
	}
}

// Severity names a severity in the reader's language.
func Severity(s record.Severity, t msg.Translator) string { return phrases(t).severity(s) }

// Subject names what a round is about, as in "Task 3".
func Subject(s record.Subject, t msg.Translator) string { return phrases(t).subject(s) }

func oneLine(text string) string { return safe.Line(text) }
func escape(text string) string  { return safe.Markdown(text) }
func cell(text string) string    { return safe.Cell(text) }
func code(text string) string    { return safe.Code(text) }
