package backend

import (
	"cmp"
	"encoding/json"
	"strings"

	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// claudeAnswerTool is the tool through which Claude Code has the model answer, when it is given a schema.
const claudeAnswerTool = "StructuredOutput"

// claudeEvent is a line of `claude -p --output-format stream-json`.
type claudeEvent struct {
	Type, Subtype string
	Message       struct {
		Model   string
		Content []struct {
			Type, Text, Name string
			Input            json.RawMessage
			IsError          bool `json:"is_error"`
		}
	}

	Result         string
	IsError        bool     `json:"is_error"`
	APIError       string   `json:"api_error"`
	APIErrorStatus int      `json:"api_error_status"`
	Cost           *float64 `json:"total_cost_usd"`
	Errors         []string
	Usage          struct {
		Input        int `json:"input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
		CacheCreated int `json:"cache_creation_input_tokens"`
		Output       int `json:"output_tokens"`
	}
}

func (e claudeEvent) apply(t *transcript) {
	switch {
	case e.Type == "assistant":
		t.reply.Model = e.Message.Model
		for _, block := range e.Message.Content {
			t.addText(block.Text)
			switch {
			case block.Name == claudeAnswerTool:
				// What came before is an answer too: prose, or an object that broke the schema.
				t.keepEarlier()
				t.addText(string(block.Input))
			case block.Type == "tool_use":
				t.dropText()
			}
		}
	case e.Type == "user" && t.reply.Text != "" && e.remindsOfSchema():
		t.keepEarlier()
	case e.Subtype == "compact_boundary":
		t.stop(advised(record.TooLarge, msg.ReviewerSummarised()))
	case e.Type == "result" && e.IsError:
		t.fatal = errorText(e.APIErrorStatus, e.APIError, cmp.Or(e.Result, strings.Join(e.Errors, " "), e.Subtype))
	case e.Type == "result":
		t.ended, t.reply.Text = true, cmp.Or(t.reply.Text, e.Result)
		t.reply.InputTokens = e.Usage.Input + e.Usage.CacheRead + e.Usage.CacheCreated
		t.reply.OutputTokens, t.cost = e.Usage.Output, e.Cost
	}
}

// remindsOfSchema reports whether this is the message in which Claude Code tells the model to answer again,
// because it answered in prose or with an object that broke the schema.
func (e claudeEvent) remindsOfSchema() bool {
	for _, block := range e.Message.Content {
		if block.IsError || strings.Contains(block.Text, claudeAnswerTool) {
			return true
		}
	}
	return false
}
