package fakemodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

const outputTokens = 50

// Quote gives text as a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// events writes a server-sent stream whose events repeat their name as "type".
type events struct{ w http.ResponseWriter }

func newEvents(w http.ResponseWriter) events {
	w.Header().Set("Content-Type", "text/event-stream")
	return events{w}
}

func (e events) send(name, members string) {
	_, _ = fmt.Fprintf(e.w, "event: %s\ndata: {%s}\n\n", name, strings.TrimSuffix(`"type":`+Quote(name)+","+members, ","))
}

// ending picks an API's word for why the turn ended.
func (a Answer) ending(done, calls, cut string) string {
	switch {
	case a.Cut:
		return cut
	case len(a.Calls) > 0:
		return calls
	}
	return done
}

func writeMessages(w http.ResponseWriter, r Request, a Answer) {
	e := newEvents(w)
	e.send("message_start", fmt.Sprintf(
		`"message":{"id":"msg_%d","type":"message","role":"assistant","model":%s,"content":[],"usage":{"input_tokens":%d,"output_tokens":1}}`,
		len(r.Text), Quote(r.Model), a.InputTokens))
	block := func(i int, start, delta string) {
		e.send("content_block_start", fmt.Sprintf(`"index":%d,"content_block":%s`, i, start))
		e.send("content_block_delta", fmt.Sprintf(`"index":%d,"delta":%s`, i, delta))
		e.send("content_block_stop", fmt.Sprintf(`"index":%d`, i))
	}
	if len(a.Calls) == 0 {
		block(0, `{"type":"text","text":""}`, `{"type":"text_delta","text":`+Quote(a.Text)+`}`)
	}
	for i, call := range a.Calls {
		block(i, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, callID(r.Step, i), call.Name),
			`{"type":"input_json_delta","partial_json":`+Quote(call.Input)+`}`)
	}
	e.send("message_delta", fmt.Sprintf(`"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`,
		a.ending("end_turn", "tool_use", "max_tokens"), outputTokens))
	e.send("message_stop", "")
}

func writeChat(w http.ResponseWriter, r Request, a Answer) {
	message := `{"role":"assistant","content":` + Quote(a.Text) + `}`
	if len(a.Calls) > 0 {
		calls := make([]string, len(a.Calls))
		for i, call := range a.Calls {
			calls[i] = fmt.Sprintf(`{"index":%d,"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}`,
				i, callID(r.Step, i), call.Name, Quote(call.Input))
		}
		message = `{"role":"assistant","tool_calls":[` + strings.Join(calls, ",") + `]}`
	}
	head := `{"id":"chat_1","created":1,"model":` + Quote(r.Model) + `,"choices":[{"index":0,`
	tail := fmt.Sprintf(`,"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}}`,
		a.ending("stop", "tool_calls", "length"), a.InputTokens, outputTokens, a.InputTokens+outputTokens)
	if !r.stream {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, head, `"message":`, message, tail)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, frame := range []string{head + `"delta":` + message + `}]}`, head + `"delta":{}` + tail, "[DONE]"} {
		_, _ = fmt.Fprintf(w, "data: %s\n\n", frame)
	}
}

func writeResponses(w http.ResponseWriter, r Request, a Answer) {
	e := newEvents(w)
	e.send("response.created", `"response":{"id":"resp_1"}`)
	if len(a.Calls) == 0 {
		e.send("response.output_item.done",
			`"item":{"type":"message","role":"assistant","id":"msg_1","content":[{"type":"output_text","text":`+Quote(a.Text)+`}]}`)
	}
	for i, call := range a.Calls {
		item := `"type":"function_call","arguments":`
		if call.Freeform {
			item = `"type":"custom_tool_call","input":`
		}
		item += Quote(call.Input)
		if call.Namespace != "" {
			item += `,"namespace":` + Quote(call.Namespace)
		}
		e.send("response.output_item.done", fmt.Sprintf(`"item":{%s,"call_id":%q,"name":%q}`, item, callID(r.Step, i), call.Name))
	}
	if a.Cut {
		e.send("response.incomplete", `"response":{"id":"resp_1","incomplete_details":{"reason":"max_output_tokens"}}`)
		return
	}
	e.send("response.completed", fmt.Sprintf(`"response":{"id":"resp_1","usage":{"input_tokens":%d,"output_tokens":%d,"total_tokens":%d}}`,
		a.InputTokens, outputTokens, a.InputTokens+outputTokens))
}
