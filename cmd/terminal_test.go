//go:build unix

package cmd

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

const (
	enter = "\r"
	down  = "\x1b[B"
)

// converse runs a command on a terminal. The exchange is text to wait for and keys to type then, in turns.
func (s site) converse(command string, exchange ...string) string {
	s.t.Helper()
	c := s.command(command, "TERM=xterm")
	terminal, err := pty.StartWithSize(c, &pty.Winsize{Rows: 50, Cols: 150})
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	defer time.AfterFunc(2*time.Minute, func() { _ = c.Process.Kill() }).Stop()
	var screen []byte
	for seen, chunk := 0, make([]byte, 4096); err == nil; {
		var n int
		n, err = terminal.Read(chunk)
		if screen = append(screen, chunk[:n]...); len(exchange) > 0 && bytes.Contains(screen[seen:], []byte(exchange[0])) {
			_, _ = terminal.WriteString(exchange[1])
			seen, exchange = len(screen), exchange[2:]
		}
	}
	if err := c.Wait(); err != nil || len(exchange) > 0 {
		s.t.Fatalf("%s: %v, still waiting for %q\n%q", command, err, exchange, screen)
	}
	return string(screen)
}

func TestInitAsksOnATerminal(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.must("preparing", `echo 'module app' >go.mod`)
	screen := s.converse("parecer init", "Idioma", down+enter, "Copilot", enter, "go test", enter, "openrouter", enter)
	settings := s.must("reading", "cat .agents/config.toml")
	if !strings.Contains(settings, `language = "pt-BR"`) || !strings.Contains(screen, "go test ./...") {
		t.Errorf("the answers were not taken:\n%s\n%s", screen, settings)
	}
	if !strings.Contains(screen, `"parecer backends add openrouter"`) {
		t.Errorf("with Enter at each question, nothing says how to get a reviewer:\n%s", screen)
	}
}

func TestInitOffersTheBackgroundReviewToATeam(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.converse("parecer init --preset review --language en --tools claude --test true", "in the background", down+enter, "openrouter", enter)
	if got := s.must("reading", "cat .agents/config.toml"); !strings.Contains(got, "\nchallenge = true\n") || !strings.Contains(got, "\nbackground = true\n") {
		t.Errorf("the answer was not taken:\n%s", got)
	}
}

func TestATemplateAsksOnATerminal(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	template, err := filepath.Abs("../examples/course-template")
	if err != nil {
		t.Fatal(err)
	}
	s.converse("parecer init --tools claude --from '"+template+"'", "team called", "Owls"+enter, "runs your tests", enter, "openrouter", enter)
	if got := s.must("reading", "cat docs/team.md .agents/config.toml"); !strings.Contains(got, "# Team Owls") || !strings.Contains(got, `test = "npm test"`) {
		t.Errorf("the answers were not taken:\n%s", got)
	}
}

func TestReviewAndTriageOnATerminal(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.must("preparing", published+`git switch -qc fix/x && seq 3 >a.js
		printf 'High | a.js:1 | one \033[2J | x\nHigh | a.js:2 | two | y\nLow | a.js:3 | three | z\n' >$FAKE/reply`)
	screen := s.converse("! parecer review")
	if !strings.Contains(screen, "fake answered") || strings.Contains(screen, "code-reviewer: ") || strings.Contains(screen, "\x1b[2J") {
		t.Errorf("want a live row, no plain line and none of the reviewer's escapes:\n%q", screen)
	}

	// F1 is left and then accepted, by going back to it. F2's first reason is only a letter.
	screen = s.converse("parecer triage", "decide on F1", down+down+enter, "decide on F2", down+down+down+enter, "decide on F1", enter,
		"decide on F2", down+enter, "Why do you reject", "x"+enter, "needs a few words", "", "decide on F2", down+enter,
		"Why do you reject", "by design"+enter, "decide on F3", down+enter)
	if !strings.Contains(screen, ">    2 | 2") {
		t.Errorf("the finding's line is not shown:\n%q", screen)
	}
	decisions := s.must("reading", "cat specs/*/reviews/*/decisions.toml")
	for _, want := range []string{`"one`, `decision = "accept"`, `decision = "reject", reason = "by design"`, `"three", decision = "promote"`} {
		if !strings.Contains(decisions, want) {
			t.Errorf("no %s in\n%s", want, decisions)
		}
	}
}
