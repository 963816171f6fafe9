// Package render turns rounds, findings, a branch's status and statistics into text for a terminal, Markdown and JSON. It
// does no I/O. Whatever a model or a student wrote stays plain text in every format.
package render

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"parecer/internal/record"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// Severity names a severity in the reader's language.
func Severity(s record.Severity, t msg.Translator) string {
	switch s {
	case record.Critical:
		return t(msg.VerdictCritical())
	case record.High:
		return t(msg.VerdictHigh())
	case record.Medium:
		return t(msg.VerdictMedium())
	}
	return t(msg.VerdictLow())
}

// Subject names what a round is about, as in "Task 3".
func Subject(s record.Subject, t msg.Translator) string {
	switch s.Kind() {
	case record.Task:
		return t(msg.VerdictTask(s.TaskNumber()))
	case record.Final:
		return t(msg.VerdictFinal())
	case record.Plan:
		return t(msg.VerdictPlan())
	case record.Tests:
		return t(msg.VerdictTests())
	}
	return t(msg.VerdictChange())
}

// Title is a round's name in a sentence, as in "Task 3, round 2".
func Title(r record.Round, t msg.Translator) string {
	return t(msg.VerdictTitle(r.Number, Subject(r.Subject, t)))
}

// ShortID is the start of a commit's id.
func ShortID(commit string) string { return commit[:min(len(commit), 10)] }

// each maps a list. Its result is never nil, so JSON has it as a list even when it is empty.
func each[T, Out any](values []T, render func(T) Out) []Out {
	texts := make([]Out, len(values))
	for i, value := range values {
		texts[i] = render(value)
	}
	return texts
}

// Grid lays rows out as a table, with the first column aligned to the left and the others to the right.
func Grid(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, text := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(safe.Line(text)))
		}
	}
	return strings.Join(each(rows, func(row []string) string {
		line := runewidth.FillRight(safe.Line(row[0]), widths[0])
		for i := 1; i < len(row); i++ {
			line += "  " + runewidth.FillLeft(safe.Line(row[i]), widths[i])
		}
		return strings.TrimRight(line, " ")
	}), "\n")
}

// Paragraphs joins the texts that are not empty, with a blank line between them.
func Paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
