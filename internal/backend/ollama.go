package backend

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// Ollama's OpenAI-compatible path keeps to a small context, and silently drops the start of a longer prompt. Its own
// API takes the size of the context with each request, and can be told to refuse what does not fit. So we use that one.

const (
	// ollamaAPI leads from the compatible path, /v1, to Ollama's own.
	ollamaAPI   = "../api/"
	ollamaCloud = "ollama.com"

	// A context is a power of two from ollamaMinContext up, since each change of size makes Ollama load the model again.
	ollamaMinContext = 8192
	ollamaReplyRoom  = 4096 // tokens, which a model's reasoning also takes
)

// isCloudModel reports a name by which a local Ollama lists a model that runs at ollama.com.
func isCloudModel(name string) bool {
	_, tag, _ := strings.Cut(strings.ToLower(name), ":")
	return tag == "cloud" || strings.HasSuffix(tag, "-cloud")
}

// inCloud reports that a local server passes the code on to ollama.com.
func (e *endpoint) inCloud() bool { return isLocal(e.base) && isCloudModel(e.model) }

// isOllama reports whether Ollama's own API is there. A server with Ollama's name or port may be a proxy that has only /v1, so we ask it.
func (e *endpoint) isOllama(ctx context.Context) (bool, error) {
	if e.service.Name != "ollama" {
		return false, nil
	}
	answer, err := e.send(ctx, http.MethodGet, ollamaAPI+"version", nil)
	var about struct{ Version string }
	return err == nil && json.Unmarshal(answer.body, &about) == nil && about.Version != "", err
}

// ollamaModel is what /api/show and /api/tags say of a model.
type ollamaModel struct {
	Name       string
	RemoteHost string                     `json:"remote_host"`
	Info       map[string]json.RawMessage `json:"model_info"`
}

// maxContext is the longest context that the model was made for, in tokens; 0 where Ollama does not say.
func (m ollamaModel) maxContext() (tokens int) {
	var architecture string
	_ = json.Unmarshal(m.Info["general.architecture"], &architecture)
	_ = json.Unmarshal(m.Info[architecture+".context_length"], &tokens)
	return tokens
}

// remoteModels names the models that this Ollama would run elsewhere, whatever they are called.
func (e *endpoint) remoteModels(ctx context.Context) map[string]bool {
	remote := map[string]bool{}
	if e.service.Name != "ollama" {
		return remote
	}
	body, _ := e.getIfThere(ctx, ollamaAPI+"tags") // a review checks its model again
	var list struct{ Models []ollamaModel }
	_ = json.Unmarshal(body, &list)
	for _, m := range list.Models {
		remote[m.Name] = m.RemoteHost != ""
	}
	return remote
}

type ollamaRequest struct {
	Model    string          `json:"model"`
	Messages []chatMessage   `json:"messages,omitempty"`
	Format   json.RawMessage `json:"format,omitempty"`
	Stream   bool            `json:"stream"`
	Truncate bool            `json:"truncate"` // drop the start of a prompt that is too long
	Shift    bool            `json:"shift"`    // drop it when the reply fills the context
	Options  struct {
		Context int `json:"num_ctx,omitempty"`
		Reply   int `json:"num_predict,omitempty"`
	} `json:"options"`
}

type ollamaAnswer struct {
	Model        string
	Message      struct{ Content string }
	Done         bool
	DoneReason   string `json:"done_reason"`
	InputTokens  int    `json:"prompt_eval_count"`
	OutputTokens int    `json:"eval_count"`
}

func (e *endpoint) chatWithOllama(ctx context.Context, r Request) (Reply, error) {
	request := ollamaRequest{Model: e.model}
	onlyModel, _ := json.Marshal(request)
	shown, err := e.send(ctx, http.MethodPost, ollamaAPI+"show", onlyModel)
	if err != nil {
		return Reply{}, err
	}
	var model ollamaModel
	_ = json.Unmarshal(shown.body, &model) // for a model that is not there, the chat's own answer says so
	if model.RemoteHost != "" {
		return Reply{}, advised(record.Other, msg.ReviewerRunsElsewhere(oneLine(model.RemoteHost), e.model))
	}

	request.Messages, request.Format = []chatMessage{{"user", r.Prompt}}, json.RawMessage(r.Schema)
	request.Options.Reply = e.limits.output
	// Dense code takes a token for every two bytes, or even more. So a prompt that is refused gets a second, larger context.
	var reply Reply
	for _, tokens := range []int{len(r.Prompt) / 3, len(r.Prompt)} {
		size := contextFor(tokens+cmp.Or(e.limits.output, ollamaReplyRoom), model.maxContext())
		if size == request.Options.Context {
			break
		}
		request.Options.Context = size
		reply, err = e.askOllama(ctx, r, request)
		if err == nil || failureOf(ctx, err).Class != record.TooLarge {
			break
		}
	}
	return reply, err
}

// contextFor is the size of context to ask for. limit is the model's own, or 0.
func contextFor(tokens, limit int) int {
	size := ollamaMinContext
	for size < tokens {
		size *= 2
	}
	return min(size, cmp.Or(limit, size))
}

func (e *endpoint) askOllama(ctx context.Context, r Request, request ollamaRequest) (Reply, error) {
	answer, err := e.sendPrompt(ctx, r, ollamaAPI+"chat", request)
	if err != nil {
		return Reply{}, err
	}
	var got ollamaAnswer
	if answer.status != http.StatusOK || json.Unmarshal(answer.body, &got) != nil || !got.Done {
		return Reply{}, e.refusal(answer)
	}
	reply := Reply{Text: got.Message.Content, Model: got.Model, InputTokens: got.InputTokens, OutputTokens: got.OutputTokens}
	// An Ollama from before "truncate" existed cuts all the same, and then the prompt fills the context.
	if got.InputTokens >= request.Options.Context-windowSlack || surelyCut(r.Prompt, got.InputTokens) {
		return Reply{}, promptCut(r.Prompt, reply)
	}
	return reply, checkFinished(got.DoneReason, reply.Text)
}
