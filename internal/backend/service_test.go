package backend

import (
	"net/http"
	"slices"
	"testing"

	"parecer/internal/config"
	"parecer/internal/record"
)

// Building a back end contacts nothing, so these may name the real addresses.
func TestAServiceIsKnownByItsAddress(t *testing.T) {
	b := newBench(t)
	const groq = "https://api.groq.com/openai/v1"
	const gemini = "https://generativelanguage.googleapis.com/v1beta/openai"
	for _, c := range []struct {
		settings  config.Backend
		limits    limits
		maxInput  int
		kind      record.ReviewerKind
		installed bool
	}{
		{config.Backend{BaseURL: groq}, limits{requests: 30, tokens: 6000, output: 3072}, 13_125, record.ByEndpoint, false},
		{config.Backend{BaseURL: groq, Model: "openai/gpt-oss-120b"}, limits{requests: 30, tokens: 8000, daily: 1000, output: 3072}, 17_500, record.ByEndpoint, false},
		{config.Backend{BaseURL: groq, MaxInput: 200_000}, limits{output: 3072}, 200_000, record.ByEndpoint, false},
		{config.Backend{BaseURL: gemini, Model: "gemini-flash-latest"}, limits{requests: 5, daily: 20}, endpointMaxInput, record.ByEndpoint, false},
		{config.Backend{BaseURL: gemini, Model: "gemini-3.1-flash-lite"}, limits{requests: 15, daily: 500}, endpointMaxInput, record.ByEndpoint, false},
		{config.Backend{BaseURL: "http://192.168.0.9:11434/v1"}, limits{parallel: 1}, localBudget, record.ByLocalEndpoint, true},
		{config.Backend{BaseURL: "http://localhost:1234/v1", Parallel: 2}, limits{parallel: 2}, localBudget, record.ByLocalEndpoint, true},
		{config.Backend{BaseURL: "https://models.example.com/v1"}, limits{}, endpointMaxInput, record.ByEndpoint, true},
	} {
		got := b.backend("mine", c.settings.Over(config.Backend{Model: "m"}))
		if got.limits != c.limits || got.MaxInput != c.maxInput || got.Kind != c.kind || got.Installed() != c.installed {
			t.Errorf("%+v: got %+v, installed %t", c.settings, got, got.Installed())
		}
	}
	if UsualVariable(groq) != "GROQ_API_KEY" || UsualVariable("https://proxy.example.com/openai/v1") != "" {
		t.Error("only a service's own address has its usual variable")
	}
}

func TestAListOfModels(t *testing.T) {
	inFakeTime(t, func(b bench) {
		backend := b.standIn("gemini", config.Backend{}, answering(200, `{"data":[{"id":"models/gemini-pro"},{"id":"models/text-embedding-1"},
			{"id":"models/gemini-flash"},{"id":"gemma4:latest"},{"id":"two words"},{"id":"\u001b[2J"}]}`))
		listing, err := backend.via.(*endpoint).listModels(b.Context())
		if want := []string{"gemini-flash", "gemini-pro", "gemma4:latest"}; err != nil || !slices.Equal(listing.Offered(), want) {
			b.Errorf("offered %q: %v", listing.Offered(), err)
		}
		for model, lacks := range map[string]bool{"gemma4": false, "models/gemini-pro": false, "gemini-pro:free": true, "gemini": true} {
			if listing.Lacks(model) != lacks {
				b.Errorf("%s: lacks is %t", model, !lacks)
			}
		}
	})
}

func TestOpenRouterOffersWhatTheAccountAllows(t *testing.T) {
	b := newBench(t)
	backend := b.standIn("openrouter", config.Backend{}, func(w http.ResponseWriter, r *http.Request) {
		list := `{"data":[{"id":"a/trains-on-you:free"}]}`
		if r.URL.Path == "/v1/models/user" {
			list = `{"data":[{"id":"a/content-safety:free"},{"id":"a/coder:free"},{"id":"a/song:free","architecture":{"output_modalities":["audio"]}}]}`
		}
		answering(200, list)(w, r)
	})
	listing, err := backend.via.(*endpoint).listModels(b.Context())
	if err != nil || !slices.Equal(listing.Offered(), []string{"a/coder:free"}) {
		t.Errorf("offered %q: %v", listing.Offered(), err)
	}
}
