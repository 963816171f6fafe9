package cmd

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// serviceKey is the one key that a standInService accepts. It has no shape that a secret scanner knows.
const serviceKey = "opensesame-opensesame"

const serviceModels = `{"data":[
	{"id":"maker/paid","pricing":{"prompt":"0.002","completion":"0.004"}},
	{"id":"maker/small:free","pricing":{"prompt":"0","completion":"0"}},
	{"id":"maker/embed:free"},
	{"id":"openrouter/free","pricing":{"prompt":"0","completion":"0"}}]}`

// standInService answers on loopback as OpenRouter does: anyone may list the models, and all else needs the key.
// Under /open/ it needs none. It appends each request to <file>.log, and before any review
// it gives the answers in <file>.answers, a "STATUS BODY" line each.
type standInService struct {
	file string
	mu   sync.Mutex
}

func (s *standInService) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var request struct{ Model string }
	_ = json.NewDecoder(r.Body).Decode(&request)
	key := r.Header.Get("Authorization")
	log, _ := os.ReadFile(s.file + ".log")
	_ = os.WriteFile(s.file+".log", fmt.Appendf(log, "%s %s [%s] %s\n", r.Method, r.URL.Path, key, request.Model), 0o666)

	answers, _ := os.ReadFile(s.file + ".answers")
	next, rest, _ := strings.Cut(string(answers), "\n")
	switch {
	case strings.HasSuffix(r.URL.Path, "/models"):
		_, _ = io.WriteString(w, serviceModels)
	case key != "Bearer "+serviceKey && !strings.HasPrefix(r.URL.Path, "/open/"):
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = fmt.Fprintf(w, `{"error":{"code":401,"message":"No user has %s"}}`, key)
	case r.Method == http.MethodGet:
		_, _ = io.WriteString(w, `{"data":{}}`)
	case next != "":
		_ = os.WriteFile(s.file+".answers", []byte(rest), 0o666)
		code, body, _ := strings.Cut(next, " ")
		status, _ := strconv.Atoi(code)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	default:
		_, _ = io.WriteString(w, `{"choices":[{"finish_reason":"stop","message":{"content":"NO FINDINGS"}}]}`)
	}
}

func init() {
	// service NAME starts a stand-in at $NAME, steered through $FAKE/NAME.*, and puts its key in $KEY and $WORK/key.
	scriptCommands["service"] = func(ts *testscript.TestScript, _ bool, args []string) {
		server := httptest.NewServer(&standInService{file: filepath.Join(ts.Getenv("FAKE"), args[0])})
		ts.Defer(server.Close)
		ts.Setenv(args[0], server.URL)
		ts.Setenv("KEY", serviceKey)
		ts.Setenv("PARECER_KEYRING", "off") // never the developer's own
		ts.Setenv("APPDATA", ts.Getenv("HOME"))
		ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), "key"), []byte(serviceKey+"\n"), 0o666))
	}
}
