package spec

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	htmlComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?-->`) })
	bullet      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[-*+]|\d+[.)])(?:\s+|$)`) })
)

// Body is a spec or a plan without its header.
func Body(text string) string { return strings.ReplaceAll(splitHeader(text).body, "\r\n", "\n") }

// section is a heading, and the lines under it that say something.
type section struct {
	heading string
	lines   []string
}

// sectionsOf leaves out comments, blank lines and list items with nothing in them.
func sectionsOf(body string) []section {
	sections := []section{{}}
	for line := range strings.SplitSeq(htmlComment().ReplaceAllString(body, ""), "\n") {
		content := bullet().ReplaceAllString(strings.TrimSpace(line), "")
		if _, rest, boxed := cutBox(content); boxed {
			content = rest
		}
		switch last := &sections[len(sections)-1]; {
		case strings.HasPrefix(line, "#"):
			sections = append(sections, section{heading: line})
		case content != "":
			last.lines = append(last.lines, line)
		}
	}
	return sections
}

// Prose is what a spec or a plan says besides its headings and the given list items. It is "" for an empty draft.
func Prose(text string, without ...string) string {
	body := strings.ReplaceAll(Body(text), "\u00a0", " ")
	for _, item := range without {
		body = strings.Replace(body, item, "", 1)
	}
	var kept []string
	for _, s := range sectionsOf(body) {
		if len(s.lines) > 0 {
			kept = append(kept, strings.TrimSpace(s.heading+"\n"+strings.Join(s.lines, "\n")))
		}
	}
	return strings.Join(kept, "\n\n")
}

// OpenQuestions lists what stands under a spec's heading for them: each list item that is not ticked, and each line
// with a question mark. An item such as "None" is no question.
func OpenQuestions(text string) (questions []string) {
	for _, s := range sectionsOf(Body(text)) {
		if name := Words(s.heading); !strings.Contains(name, "open question") && !strings.Contains(name, "em aberto") {
			continue
		}
		for _, line := range s.lines {
			line = strings.TrimSpace(line)
			question := bullet().ReplaceAllString(line, "")
			mark, rest, boxed := cutBox(question)
			if boxed {
				question = rest
			}
			first, _, _ := strings.Cut(Words(question), " ")
			saysNone := slices.Contains([]string{"none", "no", "n", "nenhum", "nenhuma", "nao", "sem"}, first)
			if !isTick(mark) && (strings.Contains(question, "?") || bullet().MatchString(line) && !saysNone) {
				questions = append(questions, question)
			}
		}
	}
	return questions
}
