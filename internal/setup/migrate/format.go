package migrate

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// verdictLine is the line that the course's reply format starts with, such as "**Veredito:** APROVADO | APONTAMENTOS".
var verdictLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i:veredito|verdict)[*_ ]*:.*(APROVADO|APONTAMENTOS|PRONTO|APPROVED)`)
})

var formatHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^##+ .*(format|resposta|sa[ií]da|output|reply)`)
})

func asksForVerdict(text string) bool { return verdictLine().MatchString(text) }

// withoutFormat takes the reply format out of a reviewer's text, and keeps what the team asks it to look for.
// That is the section about the reply, or where there is none, just the example or the line.
func withoutFormat(text string) string {
	var kept strings.Builder
	for _, section := range sections(blocks(text)) {
		if formatHeading().MatchString(section[0]) && slices.ContainsFunc(section, asksForVerdict) {
			continue
		}
		kept.WriteString(strings.Join(slices.DeleteFunc(section, asksForVerdict), ""))
	}
	return strings.TrimSpace(kept.String())
}

// blocks splits a text into lines. A fenced example stays in one piece, since its headings are not the text's own.
func blocks(text string) []string {
	var all []string
	fenced := false
	for line := range strings.Lines(text) {
		if fenced {
			all[len(all)-1] += line
		} else {
			all = append(all, line)
		}
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			fenced = !fenced
		}
	}
	return all
}

// sections groups blocks under their headings.
func sections(blocks []string) [][]string {
	var all [][]string
	for i, block := range blocks {
		if i == 0 || strings.HasPrefix(block, "#") {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], block)
	}
	return all
}
