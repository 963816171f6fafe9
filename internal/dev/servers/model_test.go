package servers

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
)

// modelfile gives the model its chat format. The context is the smallest that servers use, so that a cut prompt is quick to read.
const modelfile = `
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_ctx 2048
`

// chat is what Ollama answered to one prompt, on either of its paths.
type chat struct {
	status     int
	Message    struct{ Content string }
	DoneReason string `json:"done_reason"`
}

// recorder stands between parecer and Ollama, and keeps the answers to prompts.
type recorder struct {
	url   string
	mu    sync.Mutex
	chats []chat
}

func record(t *testing.T, address string) *recorder {
	t.Helper()
	r := new(recorder)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	proxy.ModifyResponse = func(answer *http.Response) error {
		body, err := io.ReadAll(answer.Body)
		answer.Body = io.NopCloser(bytes.NewReader(body))
		if strings.Contains(answer.Request.URL.Path, "/chat") {
			got := chat{status: answer.StatusCode}
			_ = json.Unmarshal(body, &got)
			r.mu.Lock()
			defer r.mu.Unlock()
			r.chats = append(r.chats, got)
		}
		return err
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	r.url = server.URL + "/v1"
	return r
}

func TestARealModel(t *testing.T) {
	weights := os.Getenv("PARECER_WEIGHTS")
	if weights == "" {
		t.Skip("needs Ollama and a model: .ci/models installs them and runs this test")
	}
	ollama, address := newFolder(t), freeAddress(t)
	ollama.env = append(ollama.env, "OLLAMA_HOST="+address, "OLLAMA_NO_CLOUD=1")
	ollama.serve("ollama serve", address)
	// One thread is no slower on a small machine, and far quicker on a busy one.
	ollama.write("Modelfile", "FROM "+weights+modelfile+"PARAMETER num_thread 1\n")
	ollama.ok("ollama create small")

	// A model this small may never stop by itself, so its replies are limited.
	add := func(t *testing.T, name string) (*folder, *recorder) {
		t.Helper()
		p, r := newProject(t), record(t, address)
		if said := p.ok("parecer backends add " + name + " --base-url " + r.url); !strings.Contains(said, "(small:latest)") {
			t.Fatalf("the server's one model was not taken:\n%s", said)
		}
		p.ok("printf 'max_output = 200\\nlookups = 0\\n' >>.agents/config.local.toml")
		return p, r
	}
	denseCode := func(lines int) string { return strings.Repeat("x=[1,2,3,4,5,6,7,8];\n", lines) }

	t.Run("a round is bound by the schema", func(t *testing.T) {
		p, r := add(t, "ollama")
		// With the instructions, this is more than the model's own setting of 2,048 tokens.
		p.write("cart.js", denseCode(70))
		code, output := p.run("parecer review")
		if len(r.chats) == 0 || r.chats[0].status != http.StatusOK {
			t.Fatalf("the prompt was not answered: %+v\n%s", r.chats, output)
		}
		first := r.chats[0]
		if compact := strings.Join(strings.Fields(first.Message.Content), ""); !strings.HasPrefix(compact, `{"findings":[`) && !strings.HasPrefix(compact, `{"requests":[`) {
			t.Errorf("the reply does not follow the schema: %s", first.Message.Content)
		}
		if first.DoneReason == "stop" && !json.Valid([]byte(first.Message.Content)) || first.DoneReason != "stop" && code == 0 {
			t.Errorf("exit %d for %+v", code, first)
		}
		if code != 0 && code != 1 && code != 15 {
			t.Errorf("want a verdict or an unreadable reply, got exit %d:\n%s", code, output)
		}
	})

	t.Run("a prompt that the model cannot hold is refused", func(t *testing.T) {
		p, r := add(t, "ollama")
		p.write("cart.js", denseCode(600))
		code, output := p.run("parecer review")
		if code != 16 || len(r.chats) == 0 || r.chats[0].status != http.StatusBadRequest {
			t.Errorf("exit %d after %+v:\n%s", code, r.chats, output)
		}
	})

	t.Run("a prompt that the server cut gives no verdict", func(t *testing.T) {
		// Under another name parecer uses the compatible path, where Ollama drops the start of the prompt and answers.
		p, r := add(t, "other")
		p.write("cart.js", denseCode(70))
		code, output := p.run("parecer review")
		if code != 16 || !strings.Contains(output, "read only") || len(r.chats) == 0 || r.chats[0].status != http.StatusOK {
			t.Errorf("exit %d after %+v:\n%s", code, r.chats, output)
		}
	})

	t.Run("calibrate", func(t *testing.T) {
		p, r := add(t, "ollama")
		var report struct {
			Backends []struct{ Results []struct{ Result string } }
		}
		output := p.ok("parecer calibrate --backends ollama --cases 2 --yes --json 2>/dev/null")
		if err := json.Unmarshal([]byte(output), &report); err != nil || len(report.Backends) != 1 || len(report.Backends[0].Results) != 2 || len(r.chats) != 2 {
			t.Errorf("want two results from two requests, got %d requests and %s", len(r.chats), output)
		}
	})
}
