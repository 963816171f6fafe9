package fakemodel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// Request is what a client sent, in whichever API.
type Request struct {
	Model string
	Text  string   // every string of the request, in order, a line each
	Tools []string // the tools on offer
	Step  int      // how many turns of tool calls the conversation already holds

	stream bool
}

// Has reports whether the text occurs anywhere in the request.
func (r Request) Has(text string) bool { return strings.Contains(r.Text, text) }

type offer struct {
	Name     string
	Function struct{ Name string }
	Tools    []offer // of a namespace
}

func parseRequest(body []byte) (Request, error) {
	var wire struct {
		Model  string
		Stream bool
		Tools  []offer
		Input  []struct{ Tools []offer }
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	for _, item := range wire.Input {
		wire.Tools = append(wire.Tools, item.Tools...)
	}
	r := Request{Model: wire.Model, Text: stringsOf(body), Tools: names(wire.Tools), stream: wire.Stream}
	for r.Has(callID(r.Step, 0)) {
		r.Step++
	}
	return r, nil
}

// callID carries the step, which is how a later request shows how far it has come.
func callID(step, index int) string { return fmt.Sprintf("call_step%d_%d", step, index) }

func names(offers []offer) []string {
	var all []string
	for _, o := range offers {
		if name := cmp.Or(o.Name, o.Function.Name); name != "" && len(o.Tools) == 0 {
			all = append(all, name)
		}
		all = append(all, names(o.Tools)...)
	}
	return all
}

func stringsOf(body []byte) string {
	var text strings.Builder
	decoder := json.NewDecoder(bytes.NewReader(body))
	for {
		token, err := decoder.Token()
		if err != nil {
			return text.String()
		}
		if s, ok := token.(string); ok {
			text.WriteString(s)
			text.WriteByte('\n')
		}
	}
}
