package cmd

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// listener NAME starts an endpoint at $NAME that approves everything, and leaves its last prompt in $FAKE/NAME.
	// It also leaves its Nth prompt in $FAKE/NAME.N, and answers that one with $FAKE/NAME.reply.N where there is such a file.
	scriptCommands["listener"] = func(ts *testscript.TestScript, _ bool, args []string) {
		file := filepath.Join(ts.Getenv("FAKE"), args[0])
		var calls atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var request struct{ Messages []struct{ Content string } }
			_ = json.NewDecoder(r.Body).Decode(&request)
			n := strconv.Itoa(int(calls.Add(1)))
			for _, message := range request.Messages {
				_ = os.WriteFile(file, []byte(message.Content), 0o666)
				_ = os.WriteFile(file+"."+n, []byte(message.Content), 0o666)
			}
			reply, _ := os.ReadFile(file + ".reply." + n)
			text, _ := json.Marshal(cmp.Or(string(reply), "NO FINDINGS"))
			_, _ = io.WriteString(w, `{"choices":[{"finish_reason":"stop","message":{"content":`+string(text)+`}}]}`)
		}))
		ts.Defer(server.Close)
		ts.Setenv(args[0], server.URL)
	}
}
