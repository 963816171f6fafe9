package backend

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"testing"

	"parecer/internal/config"
)

func TestASchemaIsDroppedWhereItIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		refuse   http.HandlerFunc
		always   bool   // it refuses a request without a schema too
		schemas  []bool // whether each request of two reviews had one
		enforces bool
	}{
		"taken":        {answering(200, lgtm), false, []bool{true, true}, true},
		"a plain 400":  {answering(400, `{"error":"no"}`), false, []bool{true, false, false}, false},
		"a 404":        {answering(404, `{"error":"No endpoints found that can handle the requested parameters"}`), false, []bool{true, false, false}, false},
		"a 500":        {answering(500, `{"error":"invalid JSON schema in format"}`), false, []bool{true, false, false}, false},
		"in reasoning": {answering(200, `{"choices":[{"message":{"content":"","reasoning_content":"{}"}}]}`), false, []bool{true, false, false}, false},
		"another 400":  {answering(400, `{"error":"no such model"}`), true, []bool{true, false, true, false}, true},
		"a spent day":  {answering(429, `{"error":"free-models-per-day"}`), true, []bool{true, true}, true},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			var schemas []bool
			handler := func(w http.ResponseWriter, r *http.Request) {
				var request chatRequest
				_ = json.NewDecoder(r.Body).Decode(&request)
				schemas = append(schemas, request.Format != nil)
				if request.Format != nil || c.always {
					c.refuse(w, r)
					return
				}
				_, _ = io.WriteString(w, lgtm)
			}
			first, _ := b.serve(handler)
			next := b.backend("mine", config.Backend{BaseURL: "http://" + first.Host + "/v1", Model: first.Model})
			for _, backend := range []*Backend{first, next} {
				reply, err := backend.Run(t.Context(), Request{Prompt: "Review.", Schema: `{"type":"object"}`})
				if (reply.Text == "LGTM") == c.always {
					t.Errorf("got %q, %v", reply.Text, err)
				}
			}
			if enforces := next.EnforcesSchema(); !slices.Equal(schemas, c.schemas) || enforces != c.enforces {
				t.Errorf("schemas sent: %v; still enforces: %v", schemas, enforces)
			}
		})
	}
}
