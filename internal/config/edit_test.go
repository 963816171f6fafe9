package config_test

import (
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

func TestSetKeepsEverythingElse(t *testing.T) {
	for _, c := range []struct{ key, before, after string }{
		{"tools", "# a\ntools  =  ['a#']  # b\n", "# a\ntools  =  [\"x\"]  # b\n"},
		{"tools", "\ufefftools = []\r\n[gate]\r\n", "\ufefftools = [\"x\"]\r\n[gate]\r\n"},
		{"tools", "tools = [\n  \"a\", # ana\n  \"]\",\n]\n# caf\xe9\n", "# ana\ntools = [\"x\"]\n# caf\xe9\n"},
		{"tools", "[gate]\n", "tools = [\"x\"]\n[gate]\n"},
		{"tools", "format = 1 # f\n\n# the gate\n[gate]\n", "format = 1 # f\ntools = [\"x\"]\n\n# the gate\n[gate]\n"},
		{"review.backends", "format = 1", "format = 1\n\n[review]\nbackends = [\"x\"]\n"},
		{"review.backends", "[ Review ] # r\r\nspread = true", "[ Review ] # r\r\nspread = true\r\nbackends = [\"x\"]\r\n"},
		{"review.backends", "review.\"backends\" = []\n", "review.\"backends\" = [\"x\"]\n"},
		{"review.backends", "[reviewers.a]\nbackends = []\n[review]\n# backends = []\n", "[reviewers.a]\nbackends = []\n[review]\nbackends = [\"x\"]\n# backends = []\n"},
		{"review.backends", "[project]\ntest = \"\"\"\n[review]\nbackends = \\\"\"\"\"\n", "[project]\ntest = \"\"\"\n[review]\nbackends = \\\"\"\"\"\n\n[review]\nbackends = [\"x\"]\n"},
	} {
		if got, err := config.Set(c.before, c.key, `["x"]`); got != c.after {
			t.Errorf("%q became %q, %v", c.before, got, err)
		}
	}
	if _, err := config.Set("review = { backends = [] }\n", "review.backends", `["x"]`); !msg.Is(err, msg.ConfigCannotSetID) {
		t.Errorf("a key in an inline table: %v", err)
	}
}

func TestFormat1StillOpens(t *testing.T) {
	text, err := disk.ReadText(os.DirFS("testdata"), "format-1.toml")
	if err != nil {
		t.Fatal(err)
	}
	got, err := config.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	want := config.Config{
		Format: 1, Language: config.Portuguese, Tools: []string{"cursor"}, Writers: []string{"w"}, Author: "google",
		Project: config.Project{Test: "make test"},
		Gate: config.Gate{
			Trunk: "master", Protected: config.Globs{"master"}, NoSpec: config.Globs{"n/**"}, Exempt: config.Globs{"*.txt"},
			Drafts: config.Globs{"wip/**"}, BlockOn: record.Medium, Independent: config.Require,
			PreCommit: config.CommitAlways, PrePush: config.PushCheck,
			// Keys that format 1 came before get the behaviour of that release.
			WithoutParecer: config.BlockWithout, AfterReview: config.AfterPush, DraftPush: true, Branch: "{issue}-{slug}",
		},
		Review: config.Review{
			Backends: []string{"mine", "free"}, Change: []string{"c"}, Final: []string{"f"}, Plan: []string{"p"}, Tests: []string{"t"},
			Timeout: 2 * time.Minute, Parallel: 2, Spread: true, Rounds: config.Rounds{Code: 4, Tests: 2, Plan: 5},
		},
		Reviewers: map[string]config.Reviewer{"security": {Backends: []string{"codex"}}},
		Backends: map[string]config.Backend{
			"mine": {Command: []string{"./review.sh", "-q"}, Family: "mistral"},
			"free": {BaseURL: "http://localhost:11434/v1", Model: "m", KeyEnv: "KEY", MaxInput: 9000},
		},
		CI: config.CI{Source: "https://example.com/parecer.git#v1"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
}
