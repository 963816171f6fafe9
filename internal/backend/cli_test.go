package backend

import (
	"os"
	"slices"
	"strings"
	"testing"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/text/msg"
)

func TestOpenCodeNeverPicksAServiceByItself(t *testing.T) {
	b := newBench(t)
	opencode, _ := aitool.Get("opencode")
	b.playClean(opencode)
	b.write(b.home, "opencode.json", `{"model": "project/choice"}`)
	_, err := b.run(b.backend("opencode", config.Backend{}), "Review.")
	wantFailure(t, err, record.Other, "reviewer.no-model")
	if _, err := os.Stat(os.Getenv("CALL")); err == nil {
		t.Error("OpenCode was started")
	}

	b.write(b.home, ".config/opencode/opencode.jsonc", "\ufeff{ // mine\r\n\"model\": \"google/gemini-flash\",\r\n}")
	backend := b.backend("opencode", config.Backend{})
	if args := b.call(backend, "Review.").Args; !slices.Contains(args, "google/gemini-flash") || backend.Family != "google" {
		t.Errorf("family %q, arguments %q", backend.Family, args)
	}
}

func TestOpenCodeVersionsGetTheirOwnFlagsAndKeepTheUsersProvider(t *testing.T) {
	for version, flags := range map[string][2]string{"1.19.5": {"--pure", "--standalone"}, "opencode v2.2.5": {"--standalone", "--pure"}} {
		t.Run(version, func(t *testing.T) {
			b := newBench(t)
			opencode, _ := aitool.Get("opencode")
			b.playClean(opencode)
			b.Setenv("VERSION", version)
			b.Setenv("OPENCODE_CONFIG_CONTENT", `{"provider": {"mine": {}}, "permission": "allow"}`)
			c := b.call(b.backend("opencode", someModel), "Review.")
			if !slices.Contains(c.Args, flags[0]) || slices.Contains(c.Args, flags[1]) {
				t.Errorf("arguments %q", c.Args)
			}
			for _, want := range []string{`"provider":{"mine":{}}`, `"permission":{"*":"deny"}`, `"permission":{"*":"deny","read":`} {
				if got := c.variable("OPENCODE_CONFIG_CONTENT"); !strings.Contains(got, want) {
					t.Errorf("%s lacks %s", got, want)
				}
			}
		})
	}
}

func TestASilentWaitAfterARateLimitEndsTheRun(t *testing.T) {
	b := newBench(t)
	b.play("-- stderr --\n" + `level=ERROR message="stream error" error.error="Rate limit exceeded."` + "\n")
	backend := b.backend("opencode", someModel)
	backend.via.(*cli).spec.Patience = 0.001
	_, err := b.run(backend, "Review.")
	wantFailure(t, err, record.RateLimit, "Rate limit exceeded.")
}

func TestAToolThatReadPartOfThePromptGivesNoReply(t *testing.T) {
	b := newBench(t)
	b.play("-- exit --\n0\n-- stdout --\n" + `{"type":"text","part":{"text":"LGTM"}}` + "\n" +
		`{"type":"step_finish","part":{"reason":"stop","tokens":{"input":4096}}}` + "\n")
	_, err := b.run(b.backend("opencode", someModel), strings.Repeat("+ total += item\n", 5000))
	wantFailure(t, err, record.TooLarge, "reviewer.truncated")
}

func TestCheck(t *testing.T) {
	b := newBench(t)
	b.play("-- exit --\n1\n")
	wantFailure(t, b.backend("claude", config.Backend{}).Check(t.Context()), record.Login, "reviewer.login")
	wantFailure(t, b.backend("codex", config.Backend{}).Check(t.Context()), record.Login, "reviewer.login")
	b.Setenv("CODEX_API_KEY", "made-up")
	if err := b.backend("codex", config.Backend{}).Check(t.Context()); err != nil {
		t.Errorf("a key needs no login: %v", err)
	}

	b.play("-- exit --\n0\n-- stdout --\nmock/m\n")
	if err := b.backend("opencode", someModel).Check(t.Context()); err != nil {
		t.Error(err)
	}
	wantFailure(t, b.backend("opencode", config.Backend{Model: "mock/m2"}).Check(t.Context()), record.Login, "reviewer.unknown-model")
}

func TestFamilies(t *testing.T) {
	b := newBench(t)
	for _, c := range []struct {
		name     string
		settings config.Backend
		want     string
	}{
		{"claude", config.Backend{}, "anthropic"},
		{"copilot", config.Backend{}, ""},
		{"agy", config.Backend{Model: "claude-sonnet"}, "anthropic"},
		{"opencode", config.Backend{Model: "x/gpt-5", Family: "Claude"}, "anthropic"},
		{"mine", config.Backend{Command: []string{"x"}, Family: "Sabia"}, "sabia"},
		{"claude", config.Backend{Command: []string{"x"}}, ""},
	} {
		if got := b.backend(c.name, c.settings).Family; got != c.want {
			t.Errorf("%s %+v: got %q, want %q", c.name, c.settings, got, c.want)
		}
	}
}

func TestNewRefusesWhatItCannotBuild(t *testing.T) {
	for id, settings := range map[string]config.Backend{
		"reviewer.unknown":        {Model: "m"},
		"reviewer.bad-url":        {BaseURL: "localhost:11434", Model: "m"},
		"reviewer.endpoint-model": {BaseURL: "http://localhost:11434/v1"},
	} {
		if _, err := New("mine", settings, ""); !msg.Is(err, msg.ID(id)) {
			t.Errorf("got %v, want %s", err, id)
		}
	}
}

func TestOpenCodeIsStartedAgainAfterARaceForItsDatabase(t *testing.T) {
	for races, cured := range map[int]bool{maxTries - 1: true, maxTries: false} {
		b := newBench(t)
		text := "-- exit --\n0\n-- stdout --\n" + `{"type":"text","part":{"text":"LGTM"}}` + "\n" + `{"type":"step_finish","part":{"reason":"stop"}}`
		for range races {
			text = "-- exit --\n1\n-- stderr --\nFailed query: CREATE TABLE\n-- next --\n" + b.write(t.TempDir(), "next", text)
		}
		b.play(text)
		reply, err := b.run(b.backend("opencode", someModel), "Review.")
		if !cured {
			wantFailure(t, err, record.Other, "Failed query")
		} else if err != nil || reply.Text != "LGTM" {
			t.Errorf("after %d races: %q, %v", races, reply.Text, err)
		}
	}
}
