package backend

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// The services' own words.
const (
	upstream429 = `{"error":{"code":429,"message":"Provider returned error","metadata":{"raw":"m:free is temporarily rate-limited upstream","provider_name":"P"}}}`
	highDemand  = `{"error":{"code":503,"status":"UNAVAILABLE","message":"This model is currently experiencing high demand."}}`
	dailyQuota  = `{"error":{"code":429,"message":"Rate limit exceeded: free-models-per-day"}}`
	groqMinute  = `{"error":{"code":"rate_limit_exceeded","type":"tokens","message":"Rate limit reached on tokens per minute (TPM). Please try again in %.3fs."}}`
)

// inFakeTime runs a test on a clock that jumps whenever all its goroutines wait.
func inFakeTime(t *testing.T, test func(b bench)) {
	t.Setenv("SOME_KEY", madeUpKey)
	synctest.Test(t, func(t *testing.T) { test(newBench(t)) })
}

type inMemory http.HandlerFunc

func (h inMemory) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

var standIns atomic.Int32

// standIn is an endpoint that opens no socket. Each has an address of its own, and so a pacer of its own.
func (b bench) standIn(name string, settings config.Backend, handler http.HandlerFunc) *Backend {
	address := fmt.Sprintf("http://stand-in-%d.invalid/v1", standIns.Add(1))
	backend := b.backend(name, settings.Over(config.Backend{BaseURL: address, Model: "auto"}))
	backend.via.(*endpoint).client.Transport = inMemory(handler)
	return backend
}

// panel asks several questions at once, and gives their errors and the ids of the waits that were shown.
func panel(ctx context.Context, backend *Backend, size int, request Request) (errs []error, shown []string) {
	var mu sync.Mutex
	request.Waiting = func(m msg.Message) {
		mu.Lock()
		defer mu.Unlock()
		shown = append(shown, m.ID)
	}
	errs = make([]error, size)
	var group sync.WaitGroup
	for i := range errs {
		group.Go(func() { _, errs[i] = backend.Run(ctx, request) })
	}
	group.Wait()
	return errs, shown
}

func requestIn(r *http.Request) (request chatRequest) {
	_ = json.NewDecoder(r.Body).Decode(&request)
	return request
}

func TestABusyMinuteIsWaitedOut(t *testing.T) {
	for status, body := range map[int]string{429: upstream429, 503: highDemand, 502: "<html>"} {
		inFakeTime(t, func(b bench) {
			started := time.Now()
			backend := b.standIn("mine", config.Backend{}, func(w http.ResponseWriter, r *http.Request) {
				if time.Since(started) < time.Minute {
					answering(status, body)(w, r)
					return
				}
				answering(200, lgtm)(w, r)
			})
			errs, shown := panel(b.Context(), backend, 1, Request{})
			if errs[0] != nil || len(shown) != 2*maxRetries || shown[0] != string(msg.ReviewerBusyID) {
				b.Errorf("HTTP %d: %v, after showing %q", status, errs[0], shown)
			}
		})
	}
}

func TestRetriesEnd(t *testing.T) {
	for name, c := range map[string]struct {
		status           int
		body, retryAfter string
		requests         int32
		class            record.Class
		says             string
	}{
		"within the timeout":       {429, upstream429, "", 4, record.RateLimit, "rate-limited upstream"},
		"after the last try":       {503, highDemand, "0", 1 + maxRetries, record.RateLimit, "high demand"},
		"at a wait that is longer": {429, "", "3600", 1, record.RateLimit, "429"},
		"at a date that is later":  {429, "", "Fri, 01 Jan 2100 00:00:00 GMT", 1, record.RateLimit, "429"},
		"at a daily quota":         {429, dailyQuota, "1", 1, record.Quota, "per-day"},
		"at a lasting error":       {501, "", "", 1, record.Network, "501"},
	} {
		inFakeTime(t, func(b bench) {
			var requests atomic.Int32
			backend := b.standIn("mine", config.Backend{}, func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				w.Header().Set("Retry-After", c.retryAfter)
				answering(c.status, c.body)(w, r)
			})
			started := time.Now()
			errs, _ := panel(b.Context(), backend, 1, Request{Timeout: 10 * time.Second})
			wantFailure(b.T, errs[0], c.class, c.says)
			if requests.Load() != c.requests || time.Since(started) > 10*time.Second {
				b.Errorf("%s: %d requests in %s, want %d", name, requests.Load(), time.Since(started), c.requests)
			}
		})
	}
}

// groq counts four bytes a token, and the reply's limit, against the last 60 seconds.
type groq struct {
	limit int

	mu               sync.Mutex
	spent            []reservation
	served, refusals int
}

func (g *groq) serve(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	request := requestIn(r)
	tokens := len(request.Messages[0].Content)/4 + request.MaxTokens
	g.spent = slices.DeleteFunc(g.spent, func(s reservation) bool { return time.Since(s.at) >= time.Minute })
	total := tokens
	for _, s := range g.spent {
		total += s.tokens
	}
	switch {
	case tokens > g.limit:
		g.refusals++
		answering(413, fmt.Sprintf(`{"error":{"message":"Request too large (TPM): Limit %d, Requested %d"}}`, g.limit, tokens))(w, r)
	case total > g.limit:
		g.refusals++
		answering(429, fmt.Sprintf(groqMinute, time.Until(g.spent[0].at.Add(time.Minute)).Seconds()+0.001))(w, r)
	default:
		g.served++
		g.spent = append(g.spent, reservation{time.Now(), tokens})
		answering(200, lgtm)(w, r)
	}
}

func TestALimitOfTokensPacesThePanel(t *testing.T) {
	const size = 12
	for _, c := range []struct {
		name         string
		settings     config.Backend
		mostRefusals int
	}{
		{"groq", config.Backend{}, 0},
		{"mine", config.Backend{TokensPerMinute: 6000, MaxOutput: 1000}, 0},
		{"mine", config.Backend{MaxInput: 18_000}, 3 * size}, // nothing says that there is a limit
	} {
		inFakeTime(t, func(b bench) {
			service := &groq{limit: 6000}
			backend := b.standIn(c.name, c.settings, service.serve)
			errs, shown := panel(b.Context(), backend, size, Request{Prompt: strings.Repeat("x", backend.MaxInput), Timeout: 200 * time.Second})
			if err := errors.Join(errs...); err != nil || service.served != size || service.refusals > c.mostRefusals || len(shown) < size-1 {
				b.Errorf("%+v: %d served, %d refused, %d waits shown: %v", c, service.served, service.refusals, len(shown), err)
			}
		})
	}
}

func TestARealCostMakesRoomInTheMinute(t *testing.T) {
	inFakeTime(t, func(b bench) {
		backend := b.standIn("groq", config.Backend{}, func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(time.Second)
			answering(200, `{"usage":{"prompt_tokens":500,"completion_tokens":100},`+lgtm[1:])(w, r)
		})
		started := time.Now()
		errs, _ := panel(b.Context(), backend, 3, Request{Prompt: strings.Repeat("x", 2000)})
		if err := errors.Join(errs...); err != nil || time.Since(started) != 3*time.Second {
			b.Errorf("took %s: %v", time.Since(started), err)
		}
	})
}

func TestNoMinuteHasMoreRequestsThanItsLimit(t *testing.T) {
	inFakeTime(t, func(b bench) {
		service := &groq{limit: 2}
		backend := b.standIn("mine", config.Backend{RequestsPerMinute: 2}, service.serve)
		errs, shown := panel(b.Context(), backend, 5, Request{Prompt: "four"})
		if err := errors.Join(errs...); err != nil || service.refusals > 0 || !slices.Contains(shown, string(msg.ReviewerPacingID)) {
			b.Errorf("%d refusals, shown %q: %v", service.refusals, shown, err)
		}
	})
}

func TestThoseWhoWaitShareAFailureThatWillLast(t *testing.T) {
	for _, c := range []struct {
		settings config.Backend
		status   int
		body     string
		class    record.Class
		requests int32
		took     time.Duration
	}{
		{config.Backend{RequestsPerMinute: 1}, 429, dailyQuota, record.Quota, 1, time.Second},
		{config.Backend{Parallel: 1}, 429, dailyQuota, record.Quota, 1, time.Second},
		{config.Backend{Parallel: 1}, 500, "", record.Network, 1 + maxRetries, 70 * time.Second},
	} {
		inFakeTime(t, func(b bench) {
			var requests atomic.Int32
			backend := b.standIn("mine", c.settings, func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				time.Sleep(time.Second)
				answering(c.status, c.body)(w, r)
			})
			started := time.Now()
			errs, _ := panel(b.Context(), backend, 6, Request{})
			for _, err := range errs {
				wantFailure(b.T, err, c.class, "HTTP")
			}
			if requests.Load() != c.requests || time.Since(started) != c.took {
				b.Errorf("%+v: %d requests in %s", c, requests.Load(), time.Since(started))
			}
		})
	}
}

func TestALocalServerGetsOneRequestAtATime(t *testing.T) {
	// The last is not known to be local, and is found out by its refusal.
	for name, wantRefusals := range map[string]bool{"ollama": false, "lmstudio": false, "mine": true} {
		inFakeTime(t, func(b bench) {
			var running, refusals atomic.Int32
			backend := b.standIn(name, config.Backend{}, func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodGet {
					return // it is no real Ollama
				}
				crowded := running.Add(1) > 1
				defer running.Add(-1)
				if crowded {
					refusals.Add(1)
					answering(400, `{"error":"Context size has been exceeded."}`)(w, r)
					return
				}
				time.Sleep(time.Minute)
				answering(200, lgtm)(w, r)
			})
			// The six take longer than the timeout of one.
			errs, shown := panel(b.Context(), backend, 6, Request{Timeout: 90 * time.Second})
			if err := errors.Join(errs...); err != nil || refusals.Load() > 0 != wantRefusals || !slices.Contains(shown, string(msg.ReviewerQueuedID)) {
				b.Errorf("%s: %d refusals, shown %q: %v", name, refusals.Load(), shown, err)
			}
		})
	}
}

func TestEveryWaitEndsWithItsContext(t *testing.T) {
	for _, settings := range []config.Backend{{}, {Parallel: 1}, {RequestsPerMinute: 1}} {
		inFakeTime(t, func(b bench) {
			backend := b.standIn("mine", settings, answering(429, fmt.Sprintf(groqMinute, 59.977)))
			ctx, interrupt := context.WithCancel(b.Context())
			time.AfterFunc(time.Second, interrupt)
			started := time.Now()
			errs, _ := panel(ctx, backend, 3, Request{})
			if slices.Contains(errs, nil) || time.Since(started) != time.Second {
				b.Errorf("%+v: ended after %s with %v", settings, time.Since(started), errs)
			}
		})
	}
}

func TestTheReplysLimitIsSentAsTheServiceTakesIt(t *testing.T) {
	openAI := func(w http.ResponseWriter, r *http.Request) {
		if requestIn(r).MaxTokens > 0 {
			answering(400, `{"error":{"code":"unsupported_parameter","message":"'max_tokens' is not supported with this model."}}`)(w, r)
			return
		}
		answering(200, lgtm)(w, r)
	}
	for _, c := range []struct {
		name     string
		settings config.Backend
		service  http.HandlerFunc
		want     string
	}{
		{"mine", config.Backend{}, answering(200, lgtm), "0/0 0/0"},
		{"mine", config.Backend{MaxOutput: 900}, answering(200, lgtm), "900/0 900/0"},
		{"mine", config.Backend{MaxOutput: 900}, openAI, "900/0 0/900 0/900"},
		{"groq", config.Backend{}, (&groq{limit: 6000}).serve, "3072/0 3072/0"},
		{"groq", config.Backend{}, (&groq{limit: 3000}).serve, "3072/0 2999/0 3072/0 2999/0"},
	} {
		inFakeTime(t, func(b bench) {
			var sent []string
			backend := b.standIn(c.name, c.settings, func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				var request chatRequest
				_ = json.Unmarshal(body, &request)
				sent = append(sent, fmt.Sprint(request.MaxTokens, "/", request.MaxCompletionTokens))
				r.Body = io.NopCloser(strings.NewReader(string(body)))
				c.service(w, r)
			})
			_, first := b.run(backend, "four")
			_, second := b.run(backend, "four")
			if err := errors.Join(first, second); err != nil || strings.Join(sent, " ") != c.want {
				b.Errorf("%s sent %q, want %s: %v", c.name, sent, c.want, err)
			}
		})
	}
}
