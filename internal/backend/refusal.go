package backend

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// response is what an endpoint answered.
type response struct {
	status     int
	retryAfter string
	body       []byte
}

// completion decodes the answer, and reports whether it is a model's reply.
func (r response) completion() (done completion, ok bool) {
	ok = r.status == http.StatusOK && json.Unmarshal(r.body, &done) == nil && !done.failed()
	return done, ok
}

// refusal classifies an answer that is no reply. It goes by the service's own words, and never by what the model wrote.
func (e *endpoint) refusal(r response) *Failure {
	said := errorIn(r.body)
	status := r.status
	if status == http.StatusOK {
		if said.Message == string(r.body) {
			return advised(record.Unreadable, msg.ReviewerNoCompletion())
		}
		status = said.status()
		if status == 0 && said.Generation != "" {
			status = http.StatusBadGateway // the service took the request, and its model broke off
		}
	}
	upstream, cause := said.upstream()
	failure := classify(errorText(status, said.Message, said.Type, string(said.Code), string(said.Status), string(said.Details), upstream, cause), nil)
	failure.Detail, failure.Said = oneLine(e.key.mask(errorText(status, said.Message, upstream))), said.Generation
	failure.badOutput = status == http.StatusBadRequest && (said.Generation != "" || bytes.HasSuffix(said.Code, []byte(`_failed"`)))
	if failure.Class == record.Login && status >= http.StatusInternalServerError {
		failure.Class = record.Network // the service could not log in to its own provider
	}
	switch failure.Class {
	case record.Login:
		failure.Advice = e.key.refused()
	case record.TooLarge:
		// LM Studio says this of all the requests that share its context, though each may fit alone.
		failure.contextShared = bytes.Contains(r.body, []byte("Context size has been exceeded"))
	case record.RateLimit, record.Network, record.Timeout:
		failure.retryable = failure.Class == record.RateLimit || isRetryable(status)
		failure.wait, failure.waitStated = r.delay()
	}
	return failure
}

// isRetryable leaves out the two server errors that say the request itself can never be served.
func isRetryable(status int) bool {
	return status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError && status != http.StatusNotImplemented && status != http.StatusHTTPVersionNotSupported
}

// delay is how long the service asks us to wait, in its header or in its words.
func (r response) delay() (wait time.Duration, stated bool) {
	if seconds, err := time.ParseDuration(r.retryAfter + "s"); err == nil {
		return max(0, seconds), true
	}
	if moment, err := http.ParseTime(r.retryAfter); err == nil {
		return max(0, time.Until(moment)), true
	}
	match := regexp.MustCompile(`(?:retry in |try again in |"retryDelay":\s*")((?:[\d.]+(?:ms|[hms]))+)`).FindSubmatch(r.body)
	if match == nil {
		return 0, false
	}
	wait, err := time.ParseDuration(string(match[1]))
	return wait, err == nil
}

// refusesMaxTokens reports a service that wants the reply's limit under its newer name.
func (r response) refusesMaxTokens() bool {
	names := func(word string) bool { return bytes.Contains(r.body, []byte(word)) }
	return r.status == http.StatusBadRequest && (names("max_completion_tokens") || names("max_tokens") && names("unsupported_parameter"))
}

// excessTokens reads from Groq's refusal how many tokens a request has beyond a whole minute's limit. It is 0 for any
// other answer. Groq answers 413 when all the tokens are too many, and 429 when those of the reply alone are.
func (r response) excessTokens() int {
	if r.status != http.StatusRequestEntityTooLarge && r.status != http.StatusTooManyRequests {
		return 0
	}
	match := regexp.MustCompile(`Limit (\d{1,9}), Requested (\d{1,9})`).FindSubmatch(r.body)
	if match == nil {
		return 0
	}
	limit, _ := strconv.Atoi(string(match[1]))
	requested, _ := strconv.Atoi(string(match[2]))
	return max(0, requested-limit)
}
