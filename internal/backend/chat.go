package backend

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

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
	}
}

func (c completion) failed() bool {
	return c.Error != nil || len(c.Choices) == 0 || c.Choices[0].Error != nil
}

func (c completion) reply() (Reply, error) {
	choice := c.Choices[0]
	if err := checkFinished(choice.FinishReason, string(choice.Message.Content)); err != nil {
		return Reply{}, err
	}
	if strings.TrimSpace(string(choice.Message.Content)) == "" && choice.Message.Reasoning != "" {
		return Reply{}, &Failure{Class: record.Unreadable, Advice: msg.ReviewerEmpty(), onlyReasoning: true}
	}
	return Reply{Text: string(choice.Message.Content), Model: c.Model, InputTokens: c.Usage.Prompt, OutputTokens: c.Usage.Completion}, nil
}

// checkFinished fails a reply that ended for any reason but the model's own.
func checkFinished(reason, text string) error {
	if slices.Contains([]string{"", "stop", "eos", "end_turn"}, strings.ToLower(reason)) {
		return nil
	}
	failure := cutOff()
	failure.Said, failure.Detail = text, oneLine("finish_reason: "+reason)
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
type serviceError struct {
	Message  string
	Code     json.RawMessage
	Metadata json.RawMessage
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

// upstream is the reason that OpenRouter passes on from a provider, under a message that says nothing.
func (e *serviceError) upstream() string {
	var metadata struct{ Raw string }
	_ = json.Unmarshal(e.Metadata, &metadata) // in any other shape it has no words to show
	return metadata.Raw
}

// errorIn finds the error in a body, which Google wraps in a list.
func errorIn(body []byte) *serviceError {
	var c completion
	_ = json.NewDecoder(bytes.NewReader(bytes.TrimLeft(body, "[ \r\n"))).Decode(&c)
	if len(c.Choices) > 0 {
		c.Error = cmp.Or(c.Error, c.Choices[0].Error)
	}
	return cmp.Or(c.Error, new(serviceError))
}
