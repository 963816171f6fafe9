package backend

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/backend/usage"
	"parecer/internal/record"
	"parecer/internal/text/msg"
)

type chatRequest struct {
	Model    string        `json:"model"`
	Messages []chatMessage `json:"messages"`
	Stream   bool          `json:"stream"`

	MaxTokens           int `json:"max_tokens,omitempty"`
	MaxCompletionTokens int `json:"max_completion_tokens,omitempty"`

	Format  *responseFormat `json:"response_format,omitempty"`
	Plugins []plugin        `json:"plugins,omitempty"`
}

// plugin switches one of OpenRouter's own steps on or off.
type plugin struct {
	ID      string `json:"id"`
	Enabled bool   `json:"enabled"`
}

type responseFormat struct {
	Type   string      `json:"type"`
	Schema namedSchema `json:"json_schema"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// completion is the answer of /chat/completions. It may hold an error even with status 200.
type completion struct {
	Model   string
	Error   *serviceError
	Choices []struct {
		Message struct {
			Content   content
			Reasoning content `json:"reasoning_content"`
		}
		FinishReason string `json:"finish_reason"`
		Error        *serviceError
	}
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Total      int `json:"total_tokens"`
		Cost       *float64
	}
}

// outputTokens includes a model's reasoning, which Gemini counts only in the total.
func (c completion) outputTokens() int { return max(c.Usage.Completion, c.Usage.Total-c.Usage.Prompt) }

// spent reads one request's tokens and cost from its answer, in OpenAI's form or in Ollama's.
func (r response) spent() usage.Spent {
	var c completion
	var o ollamaAnswer
	_, _ = json.Unmarshal(r.body, &c), json.Unmarshal(r.body, &o) // a refusal has neither
	return usage.Spent{Requests: 1, InputTokens: c.Usage.Prompt + o.InputTokens, OutputTokens: c.outputTokens() + o.OutputTokens, Cost: c.Usage.Cost}
}

func (c completion) failed() bool {
	return c.Error != nil || len(c.Choices) == 0 || c.Choices[0].Error != nil || c.Choices[0].FinishReason == "error"
}

func (c completion) reply() (Reply, error) {
	choice := c.Choices[0]
	if err := checkFinished(choice.FinishReason, string(choice.Message.Content)); err != nil {
		return Reply{}, err
	}
	if strings.TrimSpace(string(choice.Message.Content)) == "" && choice.Message.Reasoning != "" {
		return Reply{}, &Failure{Class: record.Unreadable, Advice: msg.ReviewerEmpty(), onlyReasoning: true}
	}
	return Reply{Text: string(choice.Message.Content), Model: c.Model, InputTokens: c.Usage.Prompt, OutputTokens: c.outputTokens()}, nil
}

// checkFinished fails a reply unless the model itself chose to end it.
func checkFinished(reason, text string) error {
	if slices.Contains([]string{"", "stop", "eos", "end_turn"}, strings.ToLower(reason)) {
		return nil
	}
	failure := cutOff(text)
	failure.Detail = oneLine("finish_reason: " + reason)
	if strings.EqualFold(reason, "length") {
		failure.Advice = msg.ReviewerCutOffLength()
	}
	return failure
}

// content is a message's text, sent as a string or as a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if err := json.Unmarshal(data, &parts); err != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		*c += content(part.Text)
	}
	return nil
}

// serviceError is an error sent as a string, or as an object whose code is a number or a word.
// It leaves out the members that quote the prompt.
type serviceError struct {
	Message, Type string
	Code          json.RawMessage
	Status        json.RawMessage // Google's word for the code
	Details       json.RawMessage // where Google names the quota
	Metadata      json.RawMessage // OpenRouter's
	Generation    string          `json:"failed_generation"` // what the model wrote before the error
}

func (e *serviceError) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &e.Message); err == nil {
		return nil
	}
	type object serviceError
	return json.Unmarshal(data, (*object)(e))
}

func (e *serviceError) status() int {
	status, _ := strconv.Atoi(strings.Trim(string(e.Code), `"`))
	return status
}

// upstream gives the provider's own error, and OpenRouter's name for its cause. OpenRouter puts these in the
// metadata, while its message says only that a provider failed.
func (e *serviceError) upstream() (words, cause string) {
	var metadata struct {
		Raw   string
		Cause string `json:"error_type"`
	}
	_ = json.Unmarshal(e.Metadata, &metadata) // in any other shape it has no words to show
	return metadata.Raw, metadata.Cause
}

// errorIn finds the error in a body, which Google wraps in a list. Where the body has no error and no reply, all of it is the message.
func errorIn(body []byte) *serviceError {
	var c completion
	_ = json.NewDecoder(bytes.NewReader(bytes.TrimLeft(body, "[ \r\n"))).Decode(&c)
	if len(c.Choices) == 0 {
		return cmp.Or(c.Error, &serviceError{Message: string(body)})
	}
	found := cmp.Or(c.Error, c.Choices[0].Error, &serviceError{Message: "the reply broke off"})
	found.Generation = string(c.Choices[0].Message.Content)
	return found
}
