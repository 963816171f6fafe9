package cmd

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// listener NAME starts an endpoint at $NAME that approves everything, and leaves its last prompt in $FAKE/NAME.
	scriptCommands["listener"] = func(ts *testscript.TestScript, _ bool, args []string) {
		file := filepath.Join(ts.Getenv("FAKE"), args[0])
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var request struct{ Messages []struct{ Content string } }
			_ = json.NewDecoder(r.Body).Decode(&request)
			for _, message := range request.Messages {
				_ = os.WriteFile(file, []byte(message.Content), 0o666)
			}
			_, _ = io.WriteString(w, `{"choices":[{"finish_reason":"stop","message":{"content":"NO FINDINGS"}}]}`)
		}))
		ts.Defer(server.Close)
		ts.Setenv(args[0], server.URL)
	}
}
