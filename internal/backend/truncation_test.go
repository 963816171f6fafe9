package backend

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"parecer/internal/config"
	"parecer/internal/record"
)

// denseCode takes about a token for every two bytes.
func denseCode(bytes int) string {
	return strings.Repeat("total=f(items[1],b.c)+gain;\n", bytes)[:bytes]
}

// counting is a server that counts a token for so many bytes, and reads no more than its window.
func counting(bytesEach, window int, requests *int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request chatRequest
		_ = json.NewDecoder(r.Body).Decode(&request)
		*requests++
		_, _ = fmt.Fprintf(w, `{"usage":{"prompt_tokens":%d},%s`, min(window, len(request.Messages[0].Content)/bytesEach), lgtm[1:])
	}
}

func TestACutPromptGivesNoReply(t *testing.T) {
	for _, c := range []struct{ bytes, window int }{{5000, 2048}, {8400, 4096}, {17000, 4095}, {9000, 2051}, {20000, 6000}, {40000, 3000}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			b := newBench(t)
			backend, _ := b.serve(counting(2, c.window, new(int)))
			_, err := b.run(backend, denseCode(c.bytes))
			wantFailure(t, err, record.TooLarge, "reviewer.truncated")
		})
	}
}

func TestAWholePromptIsNeverTakenForACutOne(t *testing.T) {
	b := newBench(t)
	var handler http.HandlerFunc
	backend, _ := b.serve(func(w http.ResponseWriter, r *http.Request) { handler(w, r) })
	for bytes, wantRequests := range map[int]int{8200: 2, 10000: 1} { // the first comes to 4,100 tokens by chance
		requests := 0
		handler = counting(2, 1<<20, &requests)
		if _, err := b.run(backend, denseCode(bytes)); err != nil || requests != wantRequests {
			t.Errorf("%d bytes: %v after %d requests", bytes, err, requests)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.StringMatching(`[ \t]{0,40}([a-zé(){}]{1,12} ){1,8}\n`).Draw(t, "line")
		handler = counting(rapid.IntRange(1, 5).Draw(t, "bytes a token"), 1<<20, new(int))
		if _, err := b.run(backend, strings.Repeat(line, rapid.IntRange(1, 300).Draw(t, "lines"))); err != nil {
			t.Fatal(err)
		}
	})
}

func TestOpenRouterIsToldNotToShortenThePrompt(t *testing.T) {
	for name, told := range map[string]bool{"openrouter": true, "mine": false} {
		b := newBench(t)
		var body []byte
		backend := b.standIn(name, config.Backend{}, func(w http.ResponseWriter, r *http.Request) {
			body, _ = io.ReadAll(r.Body)
			_, _ = io.WriteString(w, lgtm)
		})
		_, err := b.run(backend, "Review.")
		if err != nil || strings.Contains(string(body), `"plugins":[{"id":"context-compression","enabled":false}]`) != told {
			t.Errorf("%s was sent %s: %v", name, body, err)
		}
	}
}

func TestAToolsCountIsACutOnlyAtTheVerySizeOfAWindow(t *testing.T) {
	for tokens, want := range map[int]bool{0: false, 2040: false, 2048: false, 4090: false, 4095: true, 4096: true, 4097: false, 32768: true} {
		if got := isWholeWindow(tokens); got != want {
			t.Errorf("%d tokens: %v, want %v", tokens, got, want)
		}
	}
}
