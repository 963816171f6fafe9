package backend

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// Listing is the models that a service names. It is empty for a service that has no such list.
type Listing struct {
	service Service
	models  []listedModel
}

type listedModel struct {
	ID           string
	Pricing      struct{ Prompt, Completion json.RawMessage }
	Architecture struct {
		Outputs []string `json:"output_modalities"`
	}

	elsewhere bool // a local server lists it, and runs it on the internet
}

// ListModels checks an endpoint's key and lists its models, at no cost in quota.
// key is one that is not stored yet; "" stands for the usual one. The settings need no model.
func ListModels(ctx context.Context, name string, settings config.Backend, key string) (Listing, *Failure) {
	e, err := newEndpoint(name, settings)
	if err != nil {
		return Listing{}, failureOf(ctx, err)
	}
	if key != "" {
		e.key.use(key)
	}
	listing, err := e.listModels(ctx)
	if err != nil {
		return Listing{}, failureOf(ctx, err)
	}
	return listing, nil
}

// Unlisted reports whether the last Check found a list of models that lacks the back end's own.
func (b *Backend) Unlisted() bool {
	e, ok := b.via.(*endpoint)
	return ok && e.unlisted.Load()
}

func (e *endpoint) check(ctx context.Context) error {
	listing, err := e.listModels(ctx)
	e.unlisted.Store(listing.Lacks(e.model))
	return err
}

func (e *endpoint) listModels(ctx context.Context) (Listing, error) {
	if e.service.keyCheck != "" {
		if _, err := e.getIfThere(ctx, e.service.keyCheck); err != nil {
			return Listing{}, err
		}
	}
	var list struct{ Data []listedModel }
	for _, path := range []string{e.service.ownModels, "models"} {
		if path == "" || list.Data != nil {
			continue
		}
		body, err := e.getIfThere(ctx, path)
		if err != nil {
			return Listing{}, err
		}
		_ = json.Unmarshal(body, &list) // what is no list names no models
	}
	remote := e.remoteModels(ctx)
	for i, m := range list.Data {
		list.Data[i].ID = plainModel(m.ID)
		list.Data[i].elsewhere = remote[m.ID] || isLocal(e.base) && isCloudModel(m.ID)
	}
	// A name goes into the settings, and to the terminal.
	models := slices.DeleteFunc(list.Data, func(m listedModel) bool { return !IsModelName(m.ID) })
	return Listing{e.service, models}, nil
}

// getIfThere fetches a path that a service need not have, so only a refused key is an error.
func (e *endpoint) getIfThere(ctx context.Context, path string) ([]byte, error) {
	answer, err := e.send(ctx, http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	if answer.status == http.StatusOK {
		return answer.body, nil
	}
	if failure := e.refusal(answer); failure.Class == record.Login {
		return nil, failure
	}
	return nil, nil
}

// IsModelName reports whether a text can be a model's name: one printable word.
func IsModelName(text string) bool {
	return text != "" && oneLine(text) == text && !strings.Contains(text, " ")
}

// plainModel drops the prefix that Gemini's list has and its requests do without.
func plainModel(name string) string { return strings.TrimPrefix(name, "models/") }

// Empty reports whether the service names no model at all.
func (l Listing) Empty() bool { return len(l.models) == 0 }

// Lacks reports whether there is a list, and the model is not on it.
func (l Listing) Lacks(model string) bool {
	// These endings pick Ollama's default tag, or one of OpenRouter's routes to the same model.
	bare := func(name string) string {
		for _, ending := range []string{":latest", ":nitro", ":floor", ":online"} {
			name = strings.TrimSuffix(name, ending)
		}
		return strings.ToLower(name)
	}
	return !l.Empty() && !slices.ContainsFunc(l.models, func(m listedModel) bool { return bare(m.ID) == bare(plainModel(model)) })
}

// Offered lists the models that could review: on a service that also has paid ones, the free ones.
// The service's usual choice comes first, which says nothing about how well it reviews.
func (l Listing) Offered() []string {
	var names []string
	for _, m := range l.models {
		if m.writesText() && !m.elsewhere && (m.free() || !l.service.freeOnly) {
			names = append(names, m.ID)
		}
	}
	rank := func(name string) int {
		i := slices.IndexFunc(l.service.prefers, func(part string) bool { return strings.Contains(name, part) })
		if i < 0 {
			return len(l.service.prefers)
		}
		return i
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return names
}

// Quota words a model's share of the service's free plan; false where we know of none.
func (l Listing) Quota(model string) (msg.Message, bool) {
	free := l.service.limitsFor(config.Backend{Model: model})
	return msg.BackendsQuota(model, free.daily, free.requests), free.daily > 0 && l.service.quotaByModel
}

// writesText leaves out the models that give pictures, sound, vectors or a safety label. Most lists show that only by the name.
func (m listedModel) writesText() bool {
	others := strings.Fields("embed whisper tts audio image veo- lyria orpheus guard safety moderation shield rerank -live aqa")
	isOther := slices.ContainsFunc(others, func(part string) bool { return strings.Contains(strings.ToLower(m.ID), part) })
	return !isOther && (m.Architecture.Outputs == nil || slices.Contains(m.Architecture.Outputs, "text"))
}

func (m listedModel) free() bool {
	zero := func(price json.RawMessage) bool {
		amount, err := strconv.ParseFloat(strings.Trim(string(price), `"`), 64)
		return err == nil && amount == 0
	}
	return strings.HasSuffix(m.ID, ":free") || m.ID == "openrouter/free" || zero(m.Pricing.Prompt) && zero(m.Pricing.Completion)
}
