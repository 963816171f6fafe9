package backend

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"parecer/internal/config"
	"parecer/internal/record"
)

const madeUpKey = "made-up-key"

func (b bench) serve(handler http.HandlerFunc) (*Backend, *httptest.Server) {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	b.Setenv("SOME_KEY", madeUpKey)
	return b.backend("mine", config.Backend{BaseURL: server.URL + "/v1/", Model: "auto", KeyEnv: "SOME_KEY"}), server
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

const lgtm = `{"choices":[{"message":{"content":"LGTM"}}]}`

func TestAnEndpointGetsThePromptAndGivesTheModelsOwnText(t *testing.T) {
	b := newBench(t)
	prompt := strings.Repeat("a line. ", 1<<17)
	backend, _ := b.serve(func(w http.ResponseWriter, r *http.Request) {
		var request chatRequest
		_ = json.NewDecoder(r.Body).Decode(&request)
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+madeUpKey || request.Messages[0].Content != prompt {
			t.Errorf("unexpected request to %s", r.URL)
		}
		_, _ = io.WriteString(w, `{"model":"qwen3","error":null,"usage":{"prompt_tokens":400000,"completion_tokens":3},
			"choices":[{"finish_reason":"stop","message":{"content":[{"text":" LG"},{"text":"TM\n"}]}}]}`)
	})
	want := Reply{Text: " LGTM\n", Model: "qwen3", Family: "qwen", InputTokens: 400000, OutputTokens: 3}
	if reply, err := b.run(backend, prompt); err != nil || reply != want {
		t.Errorf("got %+v, %v", reply, err)
	}

	backend, _ = b.serve(answering(200, lgtm))
	if reply, err := b.run(backend, prompt); err != nil || reply.Text != "LGTM" {
		t.Errorf("a server that counts nothing: got %+v, %v", reply, err)
	}
}

func TestAnEndpointsFailures(t *testing.T) {
	gemini := func(id string) string {
		return `[{"error":{"code":429,"message":"You exceeded your current quota. Please retry in 50s.",` +
			`"status":"RESOURCE_EXHAUSTED","details":[{"violations":[{"quotaId":"GenerateRequests` + id + `"}]}]}}]`
	}
	for _, c := range []struct {
		status int
		body   string
		class  record.Class
		says   string
	}{
		{401, `{"error":{"message":"Wrong: ` + madeUpKey + `"}}`, record.Login, "HTTP 401: Wrong: *** reviewer.bad-key"},
		{400, `[{"error":{"code":400,"message":"API key not valid."}}]`, record.Login, "HTTP 400: API key not valid."},
		{402, `{"error":{"code":402,"message":"Buy more"}}`, record.Quota, "Buy more"},
		{429, `{"error":{"code":429,"message":"Rate limit exceeded: free-models-per-day"}}`, record.Quota, "per-day"},
		{429, gemini("PerDay"), record.Quota, "HTTP 429: You exceeded"},
		{429, gemini("PerMinute"), record.RateLimit, "HTTP 429: You exceeded"},
		{429, `{"error":{"message":"Quota exceeded, limit: 0. Please retry in 1s."}}`, record.Quota, "limit: 0"},
		{429, `{"error":{"message":"Rate limit reached (TPD). Please try again in 9m38s"}}`, record.Quota, "TPD"},
		{429, ``, record.RateLimit, "HTTP 429"},
		{413, `{"error":{"code":"rate_limit_exceeded","message":"Limit 6000 (TPM)"}}`, record.TooLarge, "Limit 6000"},
		{400, `{"error":"tokens to keep from the initial prompt is greater than the context length"}`, record.TooLarge, "tokens to keep"},
		{404, `{"error":{"message":"model not found"}}`, record.Other, "model not found"},
		{502, `<html>oops</html>`, record.Network, "HTTP 502"},
		{200, `{"error":"Unexpected endpoint or method."}`, record.Other, "Unexpected endpoint"},
		{200, `{"choices":[{"message":{"content":"LGTM"},"error":{"code":429,"message":"upstream"}}]}`, record.RateLimit, "upstream"},
		{200, `{"choices":[{"finish_reason":"error","message":{"content":"The authentication is"},"error":{"code":502,"message":"dropped"}}]}`, record.Network, "dropped"},
		{200, `{"choices":[{"finish_reason":"error","message":{"content":"The daily quota is"}}]}`, record.Network, "broke off"},
		{502, `{"error":{"message":"Provider returned error","metadata":{"raw":"invalid api key"}}}`, record.Network, "Provider returned"},
		{403, `{"error":{"code":403,"message":"Request blocked: a guardrail matched"}}`, record.Other, "guardrail"},
		{403, `{"error":{"code":403,"message":"Your input was flagged","metadata":{"flagged_input":"no api key"}}}`, record.Other, "flagged"},
		{403, ``, record.Login, "HTTP 403"},
		{400, `{"error":{"code":"tool_use_failed","message":"It called a tool","failed_generation":"authentication"}}`, record.Other, "called a tool"},
		{200, `<html>a login page</html>`, record.Unreadable, "reviewer.no-completion"},
		{200, `{"choices":[{"finish_reason":"length","message":{"content":"LGTM"}}]}`, record.Unreadable, "reviewer.cut-off"},
		{200, `{"choices":[{"finish_reason":"stop","message":{"content":null}}]}`, record.Unreadable, "reviewer.empty"},
		{200, `{"usage":{"prompt_tokens":2050},` + lgtm[1:], record.TooLarge, "reviewer.truncated"},
		{200, strings.Replace(lgtm, "LGTM", strings.Repeat("x", MaxReply+1), 1), record.Unreadable, "reviewer.flood"},
		{200, strings.Repeat(" ", maxBody+1), record.Unreadable, "reviewer.flood"},
	} {
		t.Run(fmt.Sprint(c.status, c.says), func(t *testing.T) {
			inFakeTime(t, func(b bench) {
				backend := b.standIn("mine", config.Backend{KeyEnv: "SOME_KEY"}, answering(c.status, c.body))
				_, err := b.run(backend, strings.Repeat("+\treturn calculateTotal(items)\n", 600))
				wantFailure(b.T, err, c.class, c.says)
			})
		})
	}
}

func TestCodeDoesNotFollowARedirect(t *testing.T) {
	b := newBench(t)
	_, elsewhere := b.serve(func(http.ResponseWriter, *http.Request) { t.Error("the prompt went elsewhere") })
	backend, _ := b.serve(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	_, err := b.run(backend, "Review.")
	wantFailure(t, err, record.Other, "HTTP 307")
}

func TestAnEndpointThatHangsIsDownOrLacksItsKey(t *testing.T) {
	b := newBench(t)
	backend, server := b.serve(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := backend.Run(ctx, Request{})
	wantFailure(t, err, record.Timeout, "reviewer.timeout")
	wantFailure(t, backend.Check(t.Context()), record.Login, "reviewer.bad-key")

	server.Close()
	_, err = b.run(backend, "Review.")
	wantFailure(t, err, record.Network, server.URL)

	b.Setenv("SOME_KEY", "")
	_, err = b.run(backend, "Review.")
	wantFailure(t, err, record.Login, "reviewer.no-key")
}

func TestAChanceFailureIsAskedAgain(t *testing.T) {
	const finding = "High | a.js:1 | no authentication | add it"
	for name, c := range map[string]struct {
		first          http.HandlerFunc
		earlier, limit string
	}{
		"a dropped reply":   {answering(200, `{"choices":[{"finish_reason":"error","message":{"content":"`+finding+`"},"error":{"code":502}}]}`), finding, "3072"},
		"a stray tool call": {answering(400, `{"error":{"code":"tool_use_failed","failed_generation":"`+finding+`"}}`), finding, "3072"},
		"too long a reply":  {answering(429, `{"error":{"message":"Request too large on output tokens per minute (OTPM): Limit 1000, Requested 3072"}}`), "", "1000"},
	} {
		t.Run(name, func(t *testing.T) {
			inFakeTime(t, func(b bench) {
				var last []byte
				backend := b.standIn("groq", config.Backend{}, func(w http.ResponseWriter, r *http.Request) {
					if last == nil {
						c.first(w, r)
					} else {
						answering(200, lgtm)(w, r)
					}
					last, _ = io.ReadAll(r.Body)
				})
				reply, err := backend.Run(b.Context(), Request{Prompt: "Review.", Schema: "{}"})
				if err != nil || strings.TrimSpace(reply.Earlier) != c.earlier || !backend.EnforcesSchema() || !strings.Contains(string(last), `"max_tokens":`+c.limit) {
					b.Errorf("got %+v, %v, for %s", reply, err, last)
				}
				if today := RequestsToday(config.Config{
					Review: config.Review{Backends: []string{"groq"}}, Backends: map[string]config.Backend{"groq": {BaseURL: "http://" + backend.Host, Model: backend.Model}},
				}); today[0].Used != 2 {
					b.Errorf("counted %+v", today)
				}
			})
		})
	}
}
