package backend

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"parecer/internal/config"
	"parecer/internal/record"
)

func wantSaid(t *testing.T, err error, text string) {
	t.Helper()
	if f, ok := errors.AsType[*Failure](err); !ok || !strings.Contains(f.Said, text) {
		t.Errorf("the failure %v has lost the answer %q", err, text)
	}
}

func TestAToolThatIsStoppedKeepsItsEarlierAnswer(t *testing.T) {
	b := newBench(t)
	b.play(`-- stdout --
{"type":"assistant","message":{"content":[{"type":"text","text":"High | a.go:1 | it leaks | close it"}]}}
{"type":"user","message":{"content":[{"type":"text","text":"Answer with StructuredOutput."}]}}
{"type":"system","subtype":"compact_boundary"}
`)
	_, err := b.run(b.backend("claude", config.Backend{}), "Review.")
	wantFailure(t, err, record.TooLarge, "reviewer.summarised")
	wantSaid(t, err, "it leaks")
}

func TestAReplyIsKeptWhenTheCheckForACutPromptCannotConnect(t *testing.T) {
	b := newBench(t)
	requests := 0
	backend, _ := b.serve(func(w http.ResponseWriter, r *http.Request) {
		if requests > 0 {
			panic(http.ErrAbortHandler)
		}
		counting(2, 1<<20, &requests)(w, r)
	})
	_, err := b.run(backend, denseCode(8200)) // its count is near a window's size, so it is checked
	wantFailure(t, err, record.Network, "")
	wantSaid(t, err, "LGTM")
}
