// Package fakemodel is a model server on loopback whose answers come from a Go
// function. Real AI tools run against it with no login and spend no quota. It
// speaks Anthropic Messages, OpenAI chat completions and OpenAI Responses.
package fakemodel

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Script answers one request. Clients resend the whole conversation, so a
// script needs no state: it looks at the request's text and step.
type Script func(Request) Answer

// Answer is one turn of the model: text, tool calls or a fault.
type Answer struct {
	Text        string
	Calls       []Call
	Cut         bool   // the text stopped at the output limit
	InputTokens int    // zero stands for a count that suits the request's size
	Fault       *Fault // refuse the request
	Hang        bool   // never answer
}

// Call is the model's use of one of the client's tools.
type Call struct {
	Name      string
	Namespace string // Responses only
	Input     string // a JSON object, or plain text when Freeform
	Freeform  bool   // Responses only: a custom tool
}

// Fault is an HTTP error in the shape of the client's own provider.
type Fault struct {
	Status     int
	Code       string
	Message    string
	RetryAfter string
}

// Server is a running scripted model.
type Server struct {
	URL string // scheme, host and port

	script      Script
	http        *http.Server
	mu          sync.Mutex
	seen        []Request
	written     []string
	credentials []string
}

// Start serves the script on a free loopback port until Close.
func Start(ctx context.Context, script Script) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{URL: "http://" + listener.Addr().String(), script: script}
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }()
	return s, nil
}

// Close stops the server and drops its connections.
func (s *Server) Close() { _ = s.http.Close() }

// Requests lists the model requests so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/mcp" {
		s.serveMCP(w, r)
		return
	}
	write := writerFor(r.URL.Path)
	if write == nil {
		http.NotFound(w, r)
		return
	}
	if r.Method != http.MethodPost {
		w.WriteHeader(http.StatusUpgradeRequired) // makes Codex give up its WebSocket at once
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	request, err := parseRequest(body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.seen = append(s.seen, request)
	s.mu.Unlock()

	answer := s.script(request)
	answer.InputTokens = cmp.Or(answer.InputTokens, len(request.Text)/4+1)
	switch {
	case answer.Hang:
		<-r.Context().Done()
	case answer.Fault != nil:
		writeFault(w, *answer.Fault)
	default:
		write(w, request, answer)
	}
}

func writerFor(path string) func(http.ResponseWriter, Request, Answer) {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return writeMessages
	case strings.HasSuffix(path, "/chat/completions"):
		return writeChat
	case strings.HasSuffix(path, "/responses"):
		return writeResponses
	}
	return nil
}

func writeFault(w http.ResponseWriter, f Fault) {
	w.Header().Set("Content-Type", "application/json")
	if f.RetryAfter != "" {
		w.Header().Set("Retry-After", f.RetryAfter)
	}
	w.WriteHeader(f.Status)
	_, _ = fmt.Fprintf(w, `{"type":"error","error":{"type":%[1]s,"code":%[1]s,"message":%s}}`, Quote(f.Code), Quote(f.Message))
}
