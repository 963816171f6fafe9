// Package debug is the log that PARECER_DEBUG=1 turns on: a line on stderr for
// each process, request and gate decision. Users paste it into bug reports, so
// every line is cleared of secrets.
package debug

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Variable turns the log on.
const Variable = "PARECER_DEBUG"

// Topic is what a line is about.
type Topic string

// The topics.
const (
	Command Topic = "command" // parecer itself
	Process Topic = "process"
	Request Topic = "request"
	Gate    Topic = "gate"
)

// maxLine keeps a command with thousands of paths readable, in bytes.
const maxLine = 2000

// On reports whether the log is wanted. Ask it before work that only the log needs.
func On() bool {
	value := os.Getenv(Variable)
	return value != "" && value != "0" && !strings.EqualFold(value, "false")
}

// Logf writes one line, in one write, so that parallel work does not mix its lines.
func Logf(topic Topic, format string, args ...any) {
	if !On() {
		return
	}
	// The process id tells a hook's lines from those of the command that started git.
	_, _ = fmt.Fprintf(os.Stderr, "debug: %s [%d] %s: %s\n", time.Now().Format("15:04:05.000"), os.Getpid(), topic, line(fmt.Sprintf(format, args...)))
}

// Took is the time since started, rounded for a line of the log.
func Took(started time.Time) time.Duration { return time.Since(started).Round(100 * time.Microsecond) }

// line masks before it shortens, since half a secret is no longer recognised.
func line(text string) string {
	var b strings.Builder
	for _, r := range Scrub(text) {
		switch {
		case b.Len() >= maxLine:
			return b.String() + "..."
		case unicode.IsPrint(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
