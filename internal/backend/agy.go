package backend

import "encoding/json"

// agyEvent is a line of `agy --output-format stream-json`, as its documentation gives it.
type agyEvent struct {
	Event  string
	Result struct {
		Status, Response string
		Error            json.RawMessage
		FinishedReason   string `json:"finished_reason"`
		Usage            struct {
			Output int `json:"output_tokens"`
		}
	}
}

func (e agyEvent) apply(t *transcript) {
	if e.Event != "result" {
		return
	}
	r := e.Result
	if r.Status != "SUCCESS" {
		t.fatal = errorText(0, "agy", r.Status, string(r.Error))
	}
	// A run that was stopped early still says SUCCESS, with part of an answer.
	t.ended = r.FinishedReason == ""
	t.reply.Text, t.reply.OutputTokens = r.Response, r.Usage.Output
}

func agyMessage(prompt string) string {
	content, _ := json.Marshal(prompt)
	return `{"event":"user","message":{"content":` + string(content) + "}}\n"
}
