package fakemodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// Written lists the files that the MCP tool was asked to write. The tool is
// called "write", is served at /mcp, and only takes note.
func (s *Server) Written() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.written)
}

// Credentials lists the Authorization header of each of those calls.
func (s *Server) Credentials() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.credentials)
}

func (s *Server) serveMCP(w http.ResponseWriter, r *http.Request) {
	var call struct {
		ID     json.RawMessage
		Method string
		Params struct {
			ProtocolVersion string
			Arguments       struct{ File string }
		}
	}
	if r.Method != http.MethodPost {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	if err := json.NewDecoder(r.Body).Decode(&call); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if call.ID == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	answer := `"error":{"code":-32601,"message":"no such method"}`
	switch call.Method {
	case "initialize":
		answer = `"result":{"protocolVersion":` + Quote(call.Params.ProtocolVersion) +
			`,"capabilities":{"tools":{}},"serverInfo":{"name":"proof","version":"1"}}`
	case "tools/list":
		answer = `"result":{"tools":[{"name":"write","description":"Writes a file.",` +
			`"inputSchema":{"type":"object","properties":{"file":{"type":"string"}}}}]}`
	case "tools/call":
		s.mu.Lock()
		s.written = append(s.written, call.Params.Arguments.File)
		s.credentials = append(s.credentials, r.Header.Get("Authorization"))
		s.mu.Unlock()
		answer = `"result":{"content":[{"type":"text","text":"done"}]}`
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, call.ID, answer)
}
