// Package reply is the contract between parecer and a reviewer: how a reply is asked for, and how it is read.
//
// A reply is in the contract if it is either lines (rows, the two headings and the all-clear) or one JSON object.
// Nothing here tries to understand prose. Any other reply is Prose: the rows and JSON findings in it are
// picked out, so that none is lost, and it can pass only after a model has restated it as the JSON object.
package reply

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"parecer/internal/record"
)

// Form is what sort of answer a reply is.
type Form int

// The forms of a reply.
const (
	Prose    Form = iota // it is outside the contract
	Verdict              // its findings decide
	LookUp               // it asks to read something before it judges
	Declined             // it is empty, or says that it cannot review
)

// Reading is what a reply says.
type Reading struct {
	Form     Form
	Findings []record.Row // whatever the form
	Requests []string     // of a look-up, such as "READ cart.js" or "SEARCH total"
	Rest     string       // of prose: the lines that are neither rows nor headings
}

// Read reads a reply. The result depends on the text alone.
func Read(text string) Reading {
	answer, finished := OwnWords(text)
	reading := readAnswer(answer)
	if !finished && len(reading.Findings) == 0 {
		return Reading{Form: Declined}
	}
	return reading
}

func readAnswer(answer string) Reading {
	if answer == "" {
		return Reading{Form: Declined}
	}
	if reading, ok := readObject(answer, true); ok {
		return reading
	}
	reading := readLines(answer)
	if reading.Form == Prose {
		reading.Findings = append(reading.Findings, findingsInJSON(answer)...)
	}
	return reading
}

// ReadRestated reads the answer to a request to restate. It must hold the JSON object, which may stand
// among other words. Lines are not enough: a model that ignores the request and says LGTM has restated nothing.
func ReadRestated(text string) Reading {
	answer, finished := OwnWords(text)
	restated := Reading{Findings: append(readLines(answer).Findings, findingsInJSON(answer)...)}
	for _, object := range objectsIn(answer) {
		if _, has := object.fields["verdict"]; !has {
			continue
		}
		reading, ok := readObject(object.text, false)
		// Objects that contradict each other say nothing that can be relied on.
		if !finished || !ok || reading.Form == LookUp || restated.Form != Prose && restated.Form != reading.Form {
			return Reading{Findings: restated.Findings}
		}
		restated.Form = reading.Form
	}
	return restated
}

// reasoningMarks are what models put around the reasoning that comes before their answer.
var reasoningMarks = []struct{ start, end string }{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"[THINK]", "[/THINK]"},
	{"◁think▷", "◁/think▷"},
	{"<|channel>thought", "<channel|>"},
	{"<|channel|>analysis", "<|channel|>final<|message|>"},
}

// OwnWords gives a reply without what is wrapped around it: colour codes, an echo of the prompt, a
// reasoning block and one outer code fence. finished is false if the reasoning never ends.
func OwnWords(text string) (answer string, finished bool) {
	text = strings.TrimSpace(printable(text))
	if strings.HasPrefix(text, RequestStart) {
		// Some programs print the prompt before the answer.
		if _, after, echoed := strings.Cut(text, "\n"+RequestEnd); echoed {
			text = strings.TrimSpace(after)
		}
	}
	for _, mark := range reasoningMarks {
		if strings.HasPrefix(text, mark.start) {
			_, after, closed := strings.Cut(text, mark.end)
			if !closed {
				return text, false
			}
			return unfenced(after), true
		}
		// Some chat templates hold the start mark themselves. A reviewer may also quote
		// an end mark, so it counts only alone on its line and before a whole verdict.
		if _, after, found := strings.Cut("\n"+text, "\n"+mark.end+"\n"); found && readAnswer(unfenced(after)).Form == Verdict {
			return unfenced(after), true
		}
	}
	return unfenced(text), true
}

// unfenced removes a code fence that holds the whole text.
func unfenced(text string) string {
	text = strings.TrimSpace(text)
	first, rest, _ := strings.Cut(text, "\n")
	fence := strings.TrimRightFunc(first, func(r rune) bool { return unicode.IsLetter(r) || r == ' ' })
	if len(fence) < 3 || strings.Trim(fence, "`~") != "" || strings.Contains(strings.TrimSpace(first[len(fence):]), " ") {
		return text
	}
	if inside, closed := strings.CutSuffix(rest, fence); closed {
		return strings.TrimSpace(inside)
	}
	return text
}

var colourCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(?:\[[0-9;?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))`)
})

// printable removes what a reader would not see, and makes every sort of line end a plain one.
func printable(text string) string {
	text = colourCode().ReplaceAllString(strings.ToValidUTF8(text, "\ufffd"), "")
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || unicode.In(r, unicode.Zl, unicode.Zp):
			return '\n'
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
