package hookmanager

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"parecer/internal/text/marked"
)

func TestGateJobGoesInAndOutOfAnyConfig(t *testing.T) {
	configs := map[string][]string{
		"lefthook.yml": {
			"",
			"# only a comment\n",
			"---\ncolors: false\n",
			"pre-commit:\npre-push:\n  jobs:\n",
			"pre-commit:\n  parallel: true\n  jobs:\n    - run: a\n\n    # why b\n    - run: b\n# next\npre-push:\n    commands:\n        c:\n            run: c\n",
			"pre-commit:\n  jobs:\n  - run: |\n      a\n\n      # b\n  piped: true\n",
			"\"pre-push\":\n  jobs:\n    - &x {run: a}\ncommit-msg:\n  jobs:\n    - *x\n",
			"  pre-commit:\n    scripts:\n      'ação.sh': {runner: sh}\n",
		},
		"lefthook.toml":  {"", "[pre-commit.commands.a]\nrun = 'a' # why\n", "[[pre-push.jobs]]\nrun = 'a'\n"},
		"lefthook.jsonc": {"{\n  // why\n  \"pre-commit\": {\"jobs\": [{\"run\": \"a\"}]}\n}\n", "{\"pre-push\": {\"piped\": true}}\n"},
	}
	saves := map[string]func(string) string{
		"as is":           func(s string) string { return s },
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":             func(s string) string { return "\ufeff" + s },
		"no last newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	}
	for file, texts := range configs {
		for _, clean := range texts {
			for how, save := range saves {
				t.Run(file+" "+how, func(t *testing.T) { checkRoundTrip(t, file, save(clean)) })
			}
		}
	}
}

func checkRoundTrip(t *testing.T, file, original string) {
	edited := AddGateJob(file, AddGateJob(file, original, PreCommit), PrePush)
	config, err := decodeLefthook(file, edited)
	for _, hook := range []string{PreCommit, PrePush} {
		if _, listed := withoutGate(config, hook); !listed || err != nil {
			t.Errorf("no %s job (%v) in %q", hook, err, edited)
		}
		if again := AddGateJob(file, edited, hook); again != edited {
			t.Errorf("a second edit gives %q", again)
		}
	}
	if back := RemoveGateJobs(file, edited); back != original {
		t.Errorf("got back %q, want %q", back, original)
	}
}

func TestConfigThatCannotTakeTheJobIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"pre-commit: {jobs: [{run: a}]}\n",
		"pre-commit: &shared\n  jobs:\n    - run: a\npre-merge-commit: *shared\n",
		"pre-commit: [broken\n",
		"\xff\xfea\x00:\x00 \x001\x00\n\x00",
	} {
		if edited := AddGateJob("lefthook.yml", text, PreCommit); edited != text {
			t.Errorf("%q became %q", text, edited)
		}
	}
}

func TestMarkedBlocksComeOutByteForByte(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", " ", "\n", "\r\n", "# é", "# parecer:end"})
	rapid.Check(t, func(t *rapid.T) {
		original := strings.Join(rapid.SliceOf(piece).Draw(t, "text"), "")
		edited := marked.Insert(original, rapid.IntRange(0, lineCount(original)).Draw(t, "line"), "  ", []string{"ours"})
		edited = marked.Insert(edited, lineCount(edited), "", []string{"ours too"})
		if back := marked.RemoveAll(edited); back != original {
			t.Fatalf("got back %q from %q", back, edited)
		}
	})
}

func FuzzAddGateJob(f *testing.F) {
	f.Add("pre-commit:\n  jobs:\n    - run: a\n")
	f.Add(`{"pre-commit": {"jobs": []}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []string{"lefthook.yml", "lefthook.toml", "lefthook.json"} {
			before, _ := decodeLefthook(file, text)
			after, _ := decodeLefthook(file, RemoveGateJobs(file, AddGateJob(file, text, PreCommit)))
			if !strings.Contains(text, GateJob) && !reflect.DeepEqual(before, after) {
				t.Errorf("%s changed from %v to %v", file, before, after)
			}
		}
	})
}
