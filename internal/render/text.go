// Package render renders rounds and audits for people and for other programs.
// Whatever a model or a student wrote stays text in every format.
package render

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"parecer/internal/finding"
	"parecer/internal/msg"
	"parecer/internal/record"
)

// phrases says catalogue texts in the reader's language.
type phrases msg.Translator

func (p phrases) say(m msg.Message) string { return p(m) }

func (p phrases) severity(s finding.Severity) string {
	switch s {
	case finding.Critical:
		return p.say(msg.VerdictCritical())
	case finding.High:
		return p.say(msg.VerdictHigh())
	case finding.Medium:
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

// oneLine takes line breaks and terminal controls out of a text.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control)
	}), " ")
}

var (
	markup = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
			"<", "&lt;", ">", "&gt;", "&", "&amp;", "|", `\|`, "~", `\~`, "$", `\$`)
	})
	// On a forge, "@name" notifies someone and "fixes #7" closes an issue.
	reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\B@|#|/issues/)(\w)`) })
)

// escape makes a text inert in a Markdown sentence. Plain code spans stay, since they show their content as it is.
func escape(text string) string {
	spans := strings.Split(oneLine(text), "`")
	if len(spans)%2 == 0 || strings.Contains(text, "``") {
		spans = []string{oneLine(text)}
	}
	for i := 0; i < len(spans); i += 2 {
		spans[i] = reference().ReplaceAllString(markup().Replace(spans[i]), "$1&#8203;$2")
	}
	return strings.Join(spans, "`")
}

// cell makes a text inert in a Markdown table, where a bar ends even a code span.
func cell(text string) string { return markup().Replace(oneLine(text)) }

// code shows a path or a name as a code span.
func code(text string) string { return "`" + strings.ReplaceAll(oneLine(text), "`", "'") + "`" }
