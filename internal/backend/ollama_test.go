package backend

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"parecer/internal/config"
	"parecer/internal/record"
)

// fakeOllama counts a token for every two bytes. Its model "copied" is a cloud model under a plain name.
type fakeOllama struct {
	cuts     bool // it is too old to know "truncate"
	contexts []int
}

func (o *fakeOllama) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request ollamaRequest
	_ = json.NewDecoder(r.Body).Decode(&request)
	answers := map[string]string{
		"/api/version":         `{"version":"0.24.0"}`,
		"/api/show":            `{"model_info":{"general.architecture":"llama","llama.context_length":32768}}`,
		"/api/tags":            `{"models":[{"name":"copied","remote_host":"https://ollama.com:443"},{"name":"small:8b"}]}`,
		"/v1/models":           `{"data":[{"id":"big:120b-cloud"},{"id":"big:cloud"},{"id":"copied"},{"id":"small:8b"},{"id":"wordcloud"}]}`,
		"/v1/chat/completions": lgtm,
	}
	if request.Model == "copied" {
		answers["/api/show"] = `{"remote_host":"https://ollama.com:443"}`
	}
	if r.URL.Path != "/api/chat" {
		_, _ = io.WriteString(w, answers[r.URL.Path])
		return
	}
	o.contexts = append(o.contexts, request.Options.Context)
	tokens := len(request.Messages[0].Content) / 2
	if tokens > request.Options.Context && !o.cuts {
		answering(400, `{"error":"the input length exceeds the context length"}`)(w, r)
		return
	}
	_, _ = fmt.Fprintf(w, `{"message":{"content":"LGTM"},"done":true,"done_reason":"stop","prompt_eval_count":%d}`, min(tokens, request.Options.Context))
}

func (b bench) ollama(o *fakeOllama, model string) config.Backend {
	server := httptest.NewServer(o)
	b.Cleanup(server.Close)
	return config.Backend{BaseURL: server.URL + "/v1", Model: model}
}

func TestOllamaIsGivenAContextThatHoldsThePrompt(t *testing.T) {
	for _, c := range []struct {
		bytes    int
		contexts []int
		fits     bool
	}{{1000, []int{8192}, true}, {20000, []int{16384}, true}, {36000, []int{16384, 32768}, true}, {90000, []int{32768}, false}} {
		for _, cuts := range []bool{false, true} {
			b, server := newBench(t), &fakeOllama{cuts: cuts}
			reply, err := b.run(b.backend("ollama", b.ollama(server, "small:8b")), denseCode(c.bytes))
			if !slices.Equal(server.contexts, c.contexts) || (reply.Text == "LGTM") != c.fits {
				t.Errorf("%d bytes: asked for %v, and got %q, %v", c.bytes, server.contexts, reply.Text, err)
			}
			if !c.fits {
				wantFailure(t, err, record.TooLarge, "")
			}
		}
	}
}

func TestOllamasCloudModelsAreNeverTakenForLocalOnes(t *testing.T) {
	b, server := newBench(t), new(fakeOllama)
	listing, failure := ListModels(t.Context(), "ollama", b.ollama(server, ""), "")
	if got := listing.Offered(); failure != nil || !slices.Equal(got, []string{"small:8b", "wordcloud"}) {
		t.Errorf("offered %v, %v", got, failure)
	}
	if got := b.backend("ollama", b.ollama(server, "big:120b-cloud")).Destination(); got != "ollama.com (big:120b-cloud)" {
		t.Errorf("the code is said to go to %s", got)
	}
	_, err := b.run(b.backend("ollama", b.ollama(server, "copied")), "Review.")
	wantFailure(t, err, record.Other, "reviewer.runs-elsewhere")
	if server.contexts != nil {
		t.Error("the prompt was sent")
	}
}
