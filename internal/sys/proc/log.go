package proc

import (
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"parecer/internal/sys/debug"
)

// started numbers the processes, so that the log can pair each end with its start.
var started atomic.Int64

// logStart logs a process before it runs, since one that hangs never ends. Its input and environment are never logged.
func logStart(c Cmd) (ended func(code int, err error)) {
	if !debug.On() {
		return func(int, error) {}
	}
	number, since := started.Add(1), time.Now()
	debug.Logf(debug.Process, "#%d %s", number, strings.Join(append([]string{c.Path}, c.Args...), " "))
	return func(code int, err error) {
		if err != nil {
			debug.Logf(debug.Process, "#%d %s failed after %s: %v", number, filepath.Base(c.Path), debug.Took(since), err)
			return
		}
		debug.Logf(debug.Process, "#%d exit %d after %s", number, code, debug.Took(since))
	}
}
