package cmd

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// limitedService refuses what passes its limit, in the words of Groq or of LM Studio.
// It logs each request as "answered" or "refused", and adds "new minute" for one that comes a minute after another.
type limitedService struct {
	log       string
	perMinute int           // tokens; with 0 the limit is one request at a time
	thinks    time.Duration // over its first request, unless a second one collides with it

	mu       sync.Mutex
	running  int
	spent    map[time.Time]int
	collided chan struct{}
}

func (s *limitedService) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		_, _ = fmt.Fprint(w, serviceModels)
		return
	}
	var request struct {
		Messages  []struct{ Content string }
		MaxTokens int `json:"max_tokens"`
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	tokens := len(request.Messages[0].Content) / 4
	first, status, refusal := s.admit(tokens, request.MaxTokens)
	if refusal != "" {
		s.note("refused")
		http.Error(w, refusal, status)
		return
	}
	if first {
		select {
		case <-time.After(s.thinks):
		case <-s.collided:
		}
	}
	if s.leave() >= time.Minute {
		s.note("new minute")
	}
	s.note("answered")
	_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":"NO FINDINGS"}}],"usage":{"prompt_tokens":%d}}`, tokens)
}

// admit counts the reply's limit against the minute, but charges only what was read.
func (s *limitedService) admit(tokens, replyLimit int) (first bool, status int, refusal string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	asked := tokens + replyLimit
	for at, used := range s.spent {
		if time.Since(at) < time.Minute {
			asked += used
		}
	}
	switch {
	case s.perMinute > 0 && asked > s.perMinute:
		return false, http.StatusTooManyRequests, `{"error":{"code":"rate_limit_exceeded","type":"tokens","message":"Rate limit reached (TPM). Please try again in 59.977s"}}`
	case s.perMinute == 0 && s.running > 0:
		select {
		case s.collided <- struct{}{}:
		default: // the first request has been told
		}
		return false, http.StatusBadRequest, `{"error":"Context size has been exceeded."}`
	}
	first = len(s.spent) == 0
	s.running++
	s.spent[time.Now()] += tokens
	return first, http.StatusOK, ""
}

// leave ends a request, and says how long ago the first one came.
func (s *limitedService) leave() (age time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running--
	for at := range s.spent {
		age = max(age, time.Since(at))
	}
	return age
}

func (s *limitedService) note(event string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	log, _ := os.ReadFile(s.log)
	_ = os.WriteFile(s.log, fmt.Appendln(log, event), 0o666)
}

func init() {
	// limited NAME TOKENS THINKS starts a limitedService at $NAME, which logs to $FAKE/NAME.log.
	scriptCommands["limited"] = func(ts *testscript.TestScript, _ bool, args []string) {
		perMinute, err := strconv.Atoi(args[1])
		ts.Check(err)
		thinks, err := time.ParseDuration(args[2])
		ts.Check(err)
		server := httptest.NewServer(&limitedService{
			log: filepath.Join(ts.Getenv("FAKE"), args[0]+".log"), perMinute: perMinute, thinks: thinks,
			spent: map[time.Time]int{}, collided: make(chan struct{}, 1),
		})
		ts.Defer(server.Close)
		ts.Setenv(args[0], server.URL)
		ts.Setenv("PARECER_KEYRING", "off") // never the developer's own
		ts.Setenv("APPDATA", ts.Getenv("HOME"))
	}
}

// TestPacedPanelFinishes waits out a real minute.
func TestPacedPanelFinishes(t *testing.T) {
	if !thorough() {
		t.Skip("takes a minute; set PARECER_THOROUGH=1")
	}
	t.Parallel()
	testscript.Run(t, scriptParams("testdata/pacing"))
}
