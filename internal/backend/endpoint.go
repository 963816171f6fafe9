package backend

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"parecer/internal/config"
	"parecer/internal/msg"
	"parecer/internal/record"
)

const (
	maxBody = 8 * MaxReply // JSON escapes, and a model's reasoning, come on top of the reply
	// maxDelay is the longest pause that a rate limit may ask for before the next back end is better.
	maxDelay = 20 * time.Second
)

// endpoint is an OpenAI-compatible HTTP service. The model gets no tools: one request is one review.
type endpoint struct {
	base          *url.URL
	model, keyEnv string
}

func (b *Backend) useEndpoint(settings config.Backend) error {
	base, err := url.Parse(strings.TrimSuffix(strings.TrimRight(settings.BaseURL, "/"), "/chat/completions"))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return msg.Usage(msg.ReviewerBadUrl(b.Name))
	}
	if settings.Model == "" {
		return msg.Usage(msg.ReviewerEndpointModel(b.Name))
	}
	b.via = endpoint{base, settings.Model, settings.KeyEnv}
	b.MaxInput = cmp.Or(b.MaxInput, usualBudget(base))
	return nil
}

func usualBudget(base *url.URL) int {
	switch {
	case base.Hostname() == "api.groq.com":
		return 18_000 // the free plan takes 6,000 tokens a minute
	case base.Port() == "11434", base.Port() == "1234":
		return 48_000 // Ollama and LM Studio, given a context of 16,384 tokens
	}
	return 200_000
}

func (e endpoint) destination() string { return e.base.Host + " (" + e.model + ")" }

func (e endpoint) key() string { return strings.TrimSpace(os.Getenv(e.keyEnv)) }

func (e endpoint) installed() bool { return e.keyEnv == "" || e.key() != "" }

// check lists the models, which costs nothing. A service need not have that list, so only a refused key counts.
func (e endpoint) check(ctx context.Context) error {
	answer, err := e.send(ctx, http.MethodGet, "models", nil)
	if err != nil || answer.status == http.StatusOK {
		return err
	}
	if failure := e.refusal(answer); failure.Class == record.Login {
		return failure
	}
	return nil
}

func (e endpoint) ask(ctx context.Context, r Request) (Reply, error) {
	if err := checkNetwork(); err != nil {
		return Reply{}, err
	}
	body, err := json.Marshal(chatRequest{Model: e.model, Messages: []chatMessage{{"user", r.Prompt}}})
	if err != nil {
		return Reply{}, err
	}
	for try := 1; ; try++ {
		answer, err := e.send(ctx, http.MethodPost, "chat/completions", body)
		if err != nil {
			return Reply{}, err
		}
		var done completion
		if answer.status == http.StatusOK && json.Unmarshal(answer.body, &done) == nil && !done.failed() {
			return done.reply(r.Prompt)
		}
		failure := e.refusal(answer)
		delay, stated := answer.delay()
		if failure.Class != record.RateLimit || !stated || delay > maxDelay || try == maxTries {
			return Reply{}, failure
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return Reply{}, failure
		}
	}
}

type response struct {
	status     int
	retryAfter string
	body       []byte
}

func (e endpoint) send(ctx context.Context, method, path string, body []byte) (response, error) {
	if !e.installed() {
		return response{}, advised(record.Login, msg.ReviewerNoKey(e.keyEnv))
	}
	request, err := http.NewRequestWithContext(ctx, method, e.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return response{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.keyEnv != "" {
		request.Header.Set("Authorization", "Bearer "+e.key())
	}
	// A redirect would send the code to a place that the user did not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(request)
	if err != nil {
		return response{}, unreachable(ctx, err)
	}
	defer func() { _ = answer.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(answer.Body, maxBody+1))
	if err != nil {
		return response{}, unreachable(ctx, err)
	}
	if len(data) > maxBody {
		return response{}, flooded()
	}
	return response{answer.StatusCode, answer.Header.Get("Retry-After"), data}, nil
}

func unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	return &Failure{Class: record.Network, Detail: oneLine(err.Error())}
}

// refusal classifies by the whole body, whose shape differs with every service, and shows only its message.
func (e endpoint) refusal(r response) *Failure {
	body := string(r.body)
	if key := e.key(); key != "" {
		body = strings.ReplaceAll(body, key, "***")
	}
	said := errorIn([]byte(body))
	status := r.status
	if status == http.StatusOK {
		if said.Message == "" {
			return advised(record.Unreadable, msg.ReviewerNoCompletion())
		}
		status = said.status()
	}
	failure := classify(errorText(status, body), nil)
	failure.Detail = oneLine(errorText(status, cmp.Or(said.Message, body)))
	if failure.Class == record.Login {
		failure.Advice = msg.ReviewerBadKey(cmp.Or(e.keyEnv, "key_env"))
	}
	return failure
}

// delay is how long the service asks us to wait, in its header or in its words.
func (r response) delay() (time.Duration, bool) {
	if d, err := time.ParseDuration(r.retryAfter + "s"); err == nil {
		return d, true
	}
	match := regexp.MustCompile(`(?:retry in |try again in |"retryDelay":\s*")((?:[\d.]+(?:ms|[hms]))+)`).FindSubmatch(r.body)
	if match == nil {
		return 0, false
	}
	d, err := time.ParseDuration(string(match[1]))
	return d, err == nil
}
