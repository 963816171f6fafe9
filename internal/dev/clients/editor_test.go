package clients

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"parecer/internal/aitool/fakemodel"
	"parecer/internal/sys/proc"
)

// askAsEditor types a prompt into the client through the Agent Client Protocol.
func (p *project) askAsEditor(prompt string) {
	p.t.Helper()
	p.openEditor()(prompt, func() bool { return slices.ContainsFunc(p.Model.Requests(), offersTools) })
}

// openEditor starts one session of that protocol. Its result types a prompt, and waits until done says that it was answered.
func (p *project) openEditor() (send func(prompt string, done func() bool)) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), 5*time.Minute)
	p.t.Cleanup(cancel)
	session, err := proc.Start(ctx, proc.Cmd{Path: p.program, Args: []string{"acp"}, Dir: p.Dir, Env: p.Env})
	p.check(err)
	p.t.Cleanup(func() { session.Close() })

	messages := json.NewDecoder(session.Out)
	call := func(method, params string) (sessionID string) {
		_, err := fmt.Fprintf(session.In, `{"jsonrpc":"2.0","id":%[1]q,"method":%[1]q,"params":%s}`+"\n", method, params)
		p.check(err)
		for {
			var message struct {
				ID, Error json.RawMessage
				Result    struct{ SessionID string }
			}
			p.check(messages.Decode(&message))
			if message.Error != nil {
				p.t.Fatalf("%s: %s", method, message.Error)
			}
			if string(message.ID) == fakemodel.Quote(method) {
				return message.Result.SessionID
			}
		}
	}
	call("initialize", `{"protocolVersion":1,"clientCapabilities":{}}`)
	id := call("session/new", `{"cwd":`+fakemodel.Quote(p.Dir)+`,"mcpServers":[]}`)
	return func(prompt string, done func() bool) {
		call("session/prompt", `{"sessionId":`+fakemodel.Quote(id)+`,"prompt":[{"type":"text","text":`+fakemodel.Quote(prompt)+`}]}`)
		// OpenCode 2 answers as soon as the command is queued.
		for ctx.Err() == nil && !done() {
			time.Sleep(50 * time.Millisecond)
		}
	}
}
