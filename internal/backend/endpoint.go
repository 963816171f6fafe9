package backend

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/sys/debug"
	"parecer/internal/text/msg"
)

const (
	maxBody          = 8 * MaxReply // JSON escapes, and a model's reasoning, come on top of the reply
	endpointMaxInput = 200_000

	defaultLookups = 3
	// A plan with fewer requests a day than this spends none on look-ups, unless the settings ask for them.
	minDailyForLookups = 100
)

// endpoint is an OpenAI-compatible HTTP service. The model gets no tools, so it sees only the prompt.
type endpoint struct {
	base    *url.URL
	model   string
	service Service // empty for one that we do not know
	limits  limits
	key     *credential
	client  http.Client

	// newLimitName is set once the service has refused max_tokens, as OpenAI's reasoning models do.
	// It is then sent max_completion_tokens. That cannot be the default, since other services refuse it.
	newLimitName atomic.Bool
	unlisted     atomic.Bool // the last check did not find the model
}

func newEndpoint(name string, settings config.Backend) (*endpoint, error) {
	base, ok := ParseAddress(settings.BaseURL)
	if !ok {
		return nil, msg.Usage(msg.ReviewerBadUrl(name))
	}
	service, _ := ServiceOf(name, base)
	return &endpoint{
		base: base, model: settings.Model, service: service,
		limits: service.limitsFor(settings).with(settings),
		key:    newCredential(name, base, settings, service),
		// A redirect would send the code, and the key, to a place that the user did not name.
		client: http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}, nil
}

func (b *Backend) useEndpoint(settings config.Backend) error {
	e, err := newEndpoint(b.Name, settings)
	if err != nil {
		return err
	}
	if settings.Model == "" {
		return msg.Usage(msg.ReviewerEndpointModel(b.Name))
	}
	b.via, b.limits, b.Host, b.Kind = e, e.limits, e.host(), endpointKind(e.base)
	b.destination, b.takesSchema = b.Host+" ("+b.Model+")", !e.inCloud()
	switch {
	case settings.Lookups != nil:
		b.Lookups = *settings.Lookups
	case e.limits.daily == 0 || e.limits.daily >= minDailyForLookups:
		b.Lookups = defaultLookups
	}
	b.MaxInput = cmp.Or(b.MaxInput, e.limits.fit(cmp.Or(e.service.maxInput, endpointMaxInput)))
	return nil
}

// host is where the code ends up.
func (e *endpoint) host() string {
	if e.inCloud() {
		return ollamaCloud
	}
	return e.base.Host
}

func (e *endpoint) installed() bool { return e.key.available() }

func (e *endpoint) ask(ctx context.Context, r Request) (Reply, error) {
	if err := checkNetwork(); err != nil {
		return Reply{}, err
	}
	reply, err := e.chat(ctx, r)
	// A reply is stored in the repository, and a service may quote the request's headers.
	reply.Text, reply.Model = e.key.mask(reply.Text), e.key.mask(reply.Model)
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.Said = e.key.mask(failure.Said)
	}
	return reply, err
}

func (e *endpoint) chat(ctx context.Context, r Request) (Reply, error) {
	native, err := e.isOllama(ctx)
	if err != nil {
		return Reply{}, err
	}
	if native && !e.inCloud() {
		return e.chatWithOllama(ctx, r)
	}
	answer, err := e.complete(ctx, r, e.limits.outputFor(r.Prompt))
	if err != nil {
		return Reply{}, err
	}
	done, ok := answer.completion()
	if !ok {
		return Reply{}, e.refusal(answer)
	}
	// We check the prompt before the reply, since a cut prompt is often why a reply ran on to its limit.
	if err := e.checkWhole(ctx, r, Reply{Text: string(done.Choices[0].Message.Content), InputTokens: done.Usage.Prompt}); err != nil {
		return Reply{}, err
	}
	return done.reply()
}

// complete posts the prompt with a limit on the reply's tokens. It posts once more if the service objects only to
// that limit: under the limit's newer name, or with a lower one.
func (e *endpoint) complete(ctx context.Context, r Request, limit int) (response, error) {
	newName := e.newLimitName.Load()
	answer, err := e.post(ctx, r, limit, newName)
	if err != nil {
		return response{}, err
	}
	excess := answer.excessTokens()
	switch {
	case limit > 0 && !newName && answer.refusesMaxTokens():
		e.newLimitName.Store(true)
		return e.post(ctx, r, limit, true)
	case excess > 0 && !e.limits.outputStated && limit-excess >= minOutput:
		return e.post(ctx, r, limit-excess, newName)
	}
	return answer, nil
}

func (e *endpoint) post(ctx context.Context, r Request, limit int, newName bool) (response, error) {
	request := chatRequest{Model: e.model, Messages: []chatMessage{{"user", r.Prompt}}, MaxTokens: limit}
	if r.Schema != "" {
		request.Format = &responseFormat{"json_schema", namedSchema{"review", true, json.RawMessage(r.Schema)}}
	}
	if e.service.cutsMiddle {
		request.Plugins = []plugin{{ID: "context-compression", Enabled: false}}
	}
	if newName {
		request.MaxTokens, request.MaxCompletionTokens = 0, limit
	}
	return e.sendPrompt(ctx, r, "chat/completions", request)
}

// sendPrompt posts a request that a model is to answer, and counts it unless it never reached the service.
func (e *endpoint) sendPrompt(ctx context.Context, r Request, path string, request any) (response, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return response{}, err
	}
	answer, err := e.send(ctx, http.MethodPost, path, body)
	if err == nil || ctx.Err() != nil {
		r.spent.Add(answer.spent())
	}
	return answer, err
}

func (e *endpoint) send(ctx context.Context, method, path string, body []byte) (response, error) {
	key, err := e.key.get(ctx)
	if err != nil {
		return response{}, err
	}
	request, err := http.NewRequestWithContext(ctx, method, e.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return response{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	started := time.Now()
	debug.Logf(debug.Request, "%s %s, %d bytes", method, request.URL, len(body))
	answer, err := e.exchange(request)
	if err != nil {
		debug.Logf(debug.Request, "%s %s failed after %s: %v", method, request.URL, debug.Took(started), err)
		return response{}, err
	}
	debug.Logf(debug.Request, "%s %s: HTTP %d, %d bytes after %s", method, request.URL, answer.status, len(answer.body), debug.Took(started))
	return answer, nil
}

func (e *endpoint) exchange(request *http.Request) (response, error) {
	answer, err := e.client.Do(request)
	if err != nil {
		return response{}, unreachable(request.Context(), err)
	}
	defer func() { _ = answer.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(answer.Body, maxBody+1))
	if err != nil {
		return response{}, unreachable(request.Context(), err)
	}
	if len(data) > maxBody {
		return response{}, oversized()
	}
	return response{answer.StatusCode, answer.Header.Get("Retry-After"), data}, nil
}

// unreachable classifies a failed connection. An error that came of our own deadline or of Ctrl-C is left as it is.
func unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	// The error quotes the address, which may hold a key.
	return &Failure{Class: record.Network, Detail: oneLine(debug.Scrub(err.Error()))}
}
