package backend

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"parecer/internal/aitool"
	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// commonSymptoms are the providers' own words, which every tool passes on. The
// order matters: Groq calls a prompt that is too large a rate limit, Gemini calls
// a limit per minute a quota, and a guardrail answers with the status of a bad key.
var commonSymptoms = sync.OnceValue(func() []aitool.Symptom {
	const status = `(?:HTTP|status:?|error:?) `
	symptom := func(class record.Class, pattern string) aitool.Symptom {
		return aitool.Symptom{Class: string(class), Pattern: regexp.MustCompile("(?i)" + pattern)}
	}
	return []aitool.Symptom{
		symptom(record.TooLarge, status+`413\b|request too large|prompt.is.too.long|prompt_too_long|ContextOverflow|`+
			`context.(length|window|size)|input token count.*exceeds`),
		symptom(record.Unreadable, `max_output_tokens|output-limit`),
		symptom(record.Other, `guardrail|moderation|flagged|content.(policy|filter)|request (was )?blocked`),
		symptom(record.Login, status+`401\b|not logged in|unauthori[sz]ed|unauthenticated|authenticat(ion|e)|`+
			`(invalid|incorrect|missing|no).(x-)?api.?key|api.?key.(is.)?(not.valid|invalid|missing|expired)|valid api key`),
		symptom(record.Quota, status+`402\b|insufficient.(quota|credit|balance)|per.?day|\b(TPD|RPD|daily)\b|limit: 0\b|`+
			`credits? balance|usage.limits?|spend limit`),
		symptom(record.RateLimit, `per.?min|\b(TPM|RPM)\b|retry in \d|rate.?limit|too many requests|overloaded|capacity|high demand`),
		symptom(record.Quota, `(exceeded|no|out of)( your current)? quota|quota.(exceeded|reached|exhausted)`),
		symptom(record.RateLimit, status+`(429|529)\b|RESOURCE_EXHAUSTED`),
		symptom(record.Login, status+`403\b`),
		symptom(record.Timeout, status+`(408|504)\b|timed out|timeout`),
		symptom(record.Network, status+`5\d\d\b|ECONN|ENOTFOUND|EAI_AGAIN|ENETUNREACH|(cannot|unable to|could not) connect|`+
			`connection.(refused|reset|failed|error)|network|provider\.transport|stream disconnected|fetch failed|`+
			`internal server error|bad gateway|service unavailable`),
	}
})

// classify reads an error's text. It is never given a model's reply or the prompt.
func classify(text string, own []aitool.Symptom) *Failure {
	failure := &Failure{Class: record.Other, Detail: oneLine(text)}
	for _, s := range slices.Concat(own, commonSymptoms()) {
		if s.Pattern.MatchString(text) {
			failure.Class, failure.Advice = record.Class(s.Class), msg.Message{ID: s.Advice}
			break
		}
	}
	return failure
}

// errorText joins an HTTP status, if there is one, and the parts of an error.
func errorText(status int, parts ...string) string {
	if status != 0 {
		parts = append([]string{"HTTP " + strconv.Itoa(status)}, parts...)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

const maxDetail = 400

var colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m`) })

// oneLine makes another program's words safe and short enough for a terminal.
func oneLine(text string) string {
	text = colours().ReplaceAllString(text, "")
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > maxDetail {
		return string(line[:maxDetail]) + "..."
	}
	return string(line)
}
