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

// ListModels checks an endpoint's key and lists its models, at no cost in quota. The settings need no model.
// key is a key to try before it is stored. With "", the endpoint finds its key as it does for a review.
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
		_ = json.Unmarshal(body, &list) // an answer of another shape counts as no list
	}
	remote := e.remoteModels(ctx)
	for i, m := range list.Data {
		list.Data[i].ID = plainModel(m.ID)
		list.Data[i].elsewhere = remote[m.ID] || isLocal(e.base) && isCloudModel(m.ID)
	}
	// A name is written to the settings and to the terminal, so one with odd characters is dropped.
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
	// These endings name the same model: they pick Ollama's default tag, or one of OpenRouter's routes to it.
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
	// Every name contains "", so the models that match no preference come last.
	prefers := slices.Concat(l.service.prefers, []string{""})
	rank := func(name string) int {
		return slices.IndexFunc(prefers, func(part string) bool { return strings.Contains(name, part) })
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return names
}

// Quota describes how many requests the service's free plan gives a model. It reports false unless each model has its own quota.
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
