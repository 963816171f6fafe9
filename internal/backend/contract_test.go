package backend

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/record"
)

var someModel = config.Backend{Model: "mock/m"}

func eachTool(t *testing.T, test func(bench, aitool.Tool, *Backend)) {
	t.Helper()
	for _, each := range aitool.All() {
		t.Run(each.ID, func(t *testing.T) {
			b := newBench(t)
			test(b, each, b.backend(each.Backend, someModel))
		})
	}
}

// A recording is named for its outcome. One with no exit never ends, so it passes only if the run is stopped.
func TestRecordings(t *testing.T) {
	eachTool(t, func(b bench, each aitool.Tool, backend *Backend) {
		recordings(b.T, each, "login.*")
		recordings(b.T, each, "quota.*")
		for _, file := range recordings(b.T, each, "*") {
			b.Setenv("RECORDING", file)
			reply, err := b.run(backend, "Review.")
			b.Run(filepath.Base(file), func(t *testing.T) {
				if outcome, _, _ := strings.Cut(filepath.Base(file), "."); outcome != "reply" {
					wantFailure(t, err, record.Class(outcome), "")
				} else if want := partsOf(file)["reply"]; err != nil || strings.TrimSpace(reply.Text) != strings.TrimSpace(want) {
					t.Errorf("got %q, %v; want %q", reply.Text, err, want)
				}
			})
		}
	})
}

func TestALargePromptArrivesWholeOnStdinOrIsRefused(t *testing.T) {
	eachTool(t, func(b bench, each aitool.Tool, backend *Backend) {
		spec, _ := each.Reviewer()
		prompt := strings.Repeat("a line. ", 1<<17)
		b.playClean(each)
		if spec.CutsAt > 0 {
			_, err := b.run(backend, prompt)
			wantFailure(b.T, err, record.TooLarge, "reviewer.would-cut")
			prompt = prompt[:backend.MaxInput]
		}
		// The recordings count the tokens of a short prompt, which for this one would mean truncation.
		b.play("-- exit --\n1\n")
		_, _ = b.run(backend, prompt)
		data, _ := os.ReadFile(os.Getenv("CALL"))
		var c call
		if err := readJSON(data, &c); err != nil {
			b.Fatal(err)
		}
		if !strings.Contains(c.Stdin, prompt) || len(strings.Join(c.Args, " ")) > 2000 {
			b.Errorf("stdin has %d bytes of %d; arguments: %.200q", len(c.Stdin), len(prompt), c.Args)
		}
	})
}

func TestAToolStartsCutOffFromTheRepository(t *testing.T) {
	eachTool(t, func(b bench, each aitool.Tool, backend *Backend) {
		b.Setenv("GIT_INDEX_FILE", "index")
		b.playClean(each)
		c := b.call(backend, "Review.")
		if c.variable("GIT_INDEX_FILE") != "" || c.variable(RoleVariable) != "logic" || c.variable(KindVariable) != "task" {
			b.Errorf("environment: %q", c.Env)
		}
		if c.variable("PWD") != c.Dir || !slices.Contains(c.Args, "mock/m") {
			b.Errorf("PWD %s, folder %s, arguments %q", c.variable("PWD"), c.Dir, c.Args)
		}
		if _, err := os.Stat(c.Dir); c.Dir != b.copy && (err == nil || !strings.Contains(c.Stdin, b.copy)) {
			b.Errorf("started in %s: it must be removed, and the prompt must name the copy", c.Dir)
		}
	})
}

func TestAnUntestedToolSeesOnlyOurConfiguration(t *testing.T) {
	for id, files := range map[string][]string{
		"cursor":      {".cursor/cli.json", ".cursor/hooks.json", ".claude/settings.json", "src/agents.md"},
		"antigravity": {".agents/agents/parecer-reviewer.md", ".agents/hooks.json", "src/GEMINI.md"},
	} {
		t.Run(id, func(t *testing.T) {
			b := newBench(t)
			for _, file := range files {
				b.write(b.copy, file, "theirs")
			}
			before := filesIn(b.copy)
			each, _ := aitool.Get(id)
			backend := b.backend(each.Backend, config.Backend{})
			b.playClean(each)

			seen := b.call(backend, "Review.").Files
			seen = slices.DeleteFunc(seen, func(file string) bool { return !slices.Contains(files, file) })
			if !backend.OwnCopy || !slices.Equal(seen, files[:1]) {
				t.Errorf("own copy %v; it saw %q", backend.OwnCopy, seen)
			}
			text, _ := os.ReadFile(filepath.Join(b.copy, files[0]))
			if after := filesIn(b.copy); !slices.Equal(after, before) || string(text) != "theirs" {
				t.Errorf("the copy is left as %q, with %q", after, text)
			}
		})
	}
}

func TestFloodsAndHangsAreBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	check := func(b bench, backend *Backend) {
		b.play("-- deaf --\n-- flood --\n" + strings.Repeat("x", 500) + "\n")
		_, err := b.run(backend, strings.Repeat("p", 150_000))
		wantFailure(b.T, err, record.Unreadable, "reviewer.flood")

		b.play("-- deaf --\n")
		ctx, cancel := context.WithTimeout(b.Context(), 100*time.Millisecond)
		defer cancel()
		_, err = backend.Run(ctx, Request{Prompt: strings.Repeat("p", 150_000), Dir: b.copy})
		wantFailure(b.T, err, record.Timeout, "reviewer.timeout")
	}
	eachTool(t, func(b bench, _ aitool.Tool, backend *Backend) { check(b, backend) })
	b := newBench(t)
	check(b, b.backend("mine", config.Backend{Command: []string{"own-script"}}))
}

func TestAMissingToolAndASandboxFailAtOnce(t *testing.T) {
	eachTool(t, func(b bench, _ aitool.Tool, backend *Backend) {
		b.Setenv("CODEX_SANDBOX_NETWORK_DISABLED", "1")
		_, err := b.run(backend, "Review.")
		wantFailure(b.T, err, record.Network, "reviewer.sandboxed")

		b.Setenv("PATH", b.home)
		_, err = b.run(backend, "Review.")
		wantFailure(b.T, err, record.Other, "reviewer.missing")
		wantFailure(b.T, backend.Check(b.Context()), record.Other, "reviewer.missing")
		if backend.Installed() {
			b.Error("it counts as installed")
		}
	})
}
