package aitool

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"parecer/internal/aitool/guard"
	"parecer/templates"
)

func TestAFolderIsAllThatANewToolNeeds(t *testing.T) {
	const good = "name = 'New'\nshells = ['.new/*.md']\nlock = { strength = 'flag' }\n"
	loadOne := func(text string) ([]Tool, error) {
		return Load(fstest.MapFS{"tools/new/tool.toml": {Data: []byte(text)}})
	}
	tools, err := loadOne(good)
	if err != nil || tools[0].ID != "new" || !tools[0].HasShell(".new/a.md") {
		t.Fatalf("got %+v, %v", tools, err)
	}
	for text, want := range map[string]string{
		good + "shels = []\n":                     "unknown key shels",
		strings.Replace(good, "flag", "magic", 1): `unknown lock strength "magic"`,
	} {
		if _, err := loadOne(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEveryFolderIsWhole(t *testing.T) {
	for _, described := range All() {
		if err := Decode(described, "guard.toml", &guard.Dialect{}); err != nil {
			t.Error(err)
		}
		if _, err := described.Reviewer(); err != nil {
			t.Errorf("%s: %v", described.ID, err)
		}
	}
}

func TestIsShell(t *testing.T) {
	for file, want := range map[string]bool{
		"CLAUDE.md": true, "opencode.json": true, ".claude/agents/tutor.md": true, ".cursor/rules/a.mdc": true,
		"src/CLAUDE.md": false, ".claude/agents/run.sh": false, ".claude/hooks/a.js": false, ".github/workflows/ci.yml": false,
	} {
		if IsShell(file) != want {
			t.Errorf("IsShell(%q) = %v", file, !want)
		}
	}
}

func TestCalling(t *testing.T) {
	for set, want := range map[string]string{
		"CLAUDECODE": "claude", "CLAUDECODE CODEX_THREAD_ID": "codex", "OPENCODE": "opencode", "COPILOT_CLI": "copilot",
		"CURSOR_AGENT": "cursor", "ANTIGRAVITY_AGENT": "antigravity", "CLAUDE_PROJECT_DIR CODEX_HOME": "",
		"CLAUDECODE terminal": "", "CLAUDECODE CLAUDE_CODE_CHILD_SESSION terminal": "claude", "OPENCODE terminal": "opencode",
		"COPILOT_AGENT terminal": "copilot", "AI_AGENT=github_copilot_vscode_agent terminal": "copilot", "AI_AGENT=other": "",
	} {
		env := map[string]string{}
		for entry := range strings.FieldsSeq(set) {
			name, value, _ := strings.Cut(entry, "=")
			env[name] = cmp.Or(value, "1")
		}
		got, _ := calling(func(name string) string { return env[name] }, func() bool { return env["terminal"] != "" })
		if got.ID != want {
			t.Errorf("%s: got %q, want %q", set, got.ID, want)
		}
	}
}

func TestFamilyOf(t *testing.T) {
	for text, want := range map[string]string{
		"Anthropic": "anthropic", "claude": "anthropic", "agy": "google", "opencode": "", "copilot": "", "": "",
		"google-vertex/claude-sonnet-4": "anthropic", "o3-mini": "openai", "gpt4o": "openai", "qwen2.5-coder:7b": "qwen",
		"openrouter/deepseek/deepseek-r1-distill-llama-70b:free": "deepseek", "ollama/mine": "", "openai/mine": "",
		"Co-Authored-By: Claude Opus 4.5 <noreply@anthropic.com>": "anthropic",
		"Codex <codex@openai.com>":                                "openai",
		"aider (gemini/gemini-2.5-pro) <aider@aider.chat>":        "google",
		"Claude Dupont <1+cd@users.noreply.github.com>":           "",
		"Ana Lima <ana@google.com>":                               "",
	} {
		if got := FamilyOf(text); got != want {
			t.Errorf("FamilyOf(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFindLooksWhereInstallersPutTools(t *testing.T) {
	home := t.TempDir()
	want := executableNames(filepath.Join(home, ".opencode", "bin", "some-tool"), runtime.GOOS)[0]
	if err := os.MkdirAll(filepath.Dir(want), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(want, nil, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("PATH", ".")
	t.Chdir(filepath.Dir(want))

	t.Setenv(PathVariable, "")
	if got, ok := Find("some-tool"); ok {
		t.Errorf("found %s through a relative PATH entry", got)
	}
	if err := os.Unsetenv(PathVariable); err != nil {
		t.Fatal(err)
	}
	if got, _ := Find("some-tool"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWindowsPassesOverNpmsShellScript(t *testing.T) {
	if got := executableNames("claude", "windows"); !slices.Equal(got, []string{"claude.exe", "claude.cmd", "claude.bat"}) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := Load(templates.Tools); err != nil {
			b.Fatal(err)
		}
	}
}
