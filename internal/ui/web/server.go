// Package web serves the student's page on loopback.
//
// The page holds no rule of its own. Each request opens the project afresh and calls the use cases that the commands
// call, so it sees whatever the agent or the terminal has changed. The browser asks for the page again every two
// seconds, and puts in the parts that differ.
package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/story"
)

//go:embed page.html page.css page.js
var files embed.FS

// Opener reads the project as it is now. The caller closes its repository.
type Opener func(ctx context.Context, onlyRead bool) (branch.State, story.Setup, error)

// Server is the page of one project.
type Server struct {
	open     Opener
	language config.Language
	listener net.Listener
	token    string     // Every path starts with it, so other programs and other users of this computer cannot use the page.
	deciding sync.Mutex // One action that changes the project runs at a time.
}

// Listen takes a free port on loopback.
func Listen(ctx context.Context, open Opener, language config.Language) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	return &Server{open: open, language: language, listener: listener, token: rand.Text()}, err
}

// Address is the page's address, with its secret token.
func (s *Server) Address() string {
	return "http://" + s.listener.Addr().String() + "/" + s.token + "/"
}

// Serve answers until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.show)
	routes.HandleFunc("POST /{$}", func(w http.ResponseWriter, r *http.Request) { s.act(ctx, w, r) })
	routes.Handle("GET /page.css", http.FileServerFS(files))
	routes.Handle("GET /page.js", http.FileServerFS(files))
	server := &http.Server{Handler: s.guarded(http.StripPrefix("/"+s.token, routes)), ReadHeaderTimeout: time.Minute}
	stopped := make(chan error, 1)
	// An action under way ends with ctx too. Shutdown waits until it has cleaned up.
	context.AfterFunc(ctx, func() { stopped <- server.Shutdown(context.WithoutCancel(ctx)) })
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return <-stopped
}

// contentPolicy lets the page load nothing but its own two files, whatever a spec or a model's reply holds.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " +
	"form-action 'none'; base-uri 'none'; frame-ancestors 'none'"

// guarded refuses a request without the token, from another site, or to another host name.
// A site can point its own name at loopback, and its requests then differ from ours only in that name.
func (s *Server) guarded(next http.Handler) http.Handler {
	host := s.listener.Addr().String()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		origin := r.Header.Get("Origin")
		if subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1 || r.Host != host || origin != "" && origin != "http://"+host {
			http.Error(w, `Open the address that "parecer ui" printed. / Abra o endereço que "parecer ui" mostrou.`, http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
