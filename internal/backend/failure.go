package backend

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"parecer/internal/aitool"
	"parecer/internal/record"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// Failure is why a back end gave no reply.
type Failure struct {
	Class  record.Class
	Detail string      // the back end's own words, on one short line; may be empty
	Advice msg.Message // what we know and what to do; its ID may be empty
	Said   string      // what there is of a reply that was cut off

	retryable     bool          // the same request may be answered later
	wait          time.Duration // how long the service asked us to wait
	waitStated    bool          // it did ask, perhaps for no time at all
	contextShared bool          // the request may fit when no other is running
	badOutput     bool          // the service rejected what its own model wrote, which the next try may get right
	onlyReasoning bool          // the model answered only in its reasoning, as some do under a schema
}

func (f *Failure) Error() string {
	return strings.Join(strings.Fields(string(f.Class)+": "+f.Detail+" "+f.Advice.ID), " ")
}

func advised(class record.Class, advice msg.Message) *Failure {
	return &Failure{Class: class, Advice: advice}
}

func oversized() *Failure {
	return advised(record.Unreadable, msg.ReviewerFlood(MaxReply>>20))
}

// cutOff is the failure for a reply that ended too soon. said is the part that arrived.
func cutOff(said string) *Failure {
	return &Failure{Class: record.Unreadable, Advice: msg.ReviewerCutOff(), Said: said}
}

// failureOf gives any error a class.
func failureOf(ctx context.Context, err error) *Failure {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return advised(record.Timeout, msg.ReviewerTimeout())
	}
	return &Failure{Class: record.Other, Detail: oneLine(err.Error())}
}

// commonSymptoms match the providers' error messages, which every tool passes on. The first match wins, and the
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

// classify finds the class of an error's text, trying a tool's own symptoms first. It must never be given a model's
// reply or the prompt, since reviewed code may well speak of quotas and logins.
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

// errorOutput is what a program that failed said about it.
func errorOutput(result proc.Result) string {
	for _, output := range [][]byte{result.Stderr, result.Stdout} {
		if text := strings.TrimSpace(string(output)); text != "" {
			return text
		}
	}
	return "exit status " + strconv.Itoa(result.Code)
}
