package scaffold

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/templates"
)

// awkward are descriptions that break a header built by joining strings.
var awkward = map[string]string{
	"colon": "Review: step 2", "hash": "# todo", "true": "true", "quotes": "say \"hi\" \\ 'there'\ntools: Bash",
	"fence": "a\n---\nb --- c", "ação": "revisão <b> & 登录",
}

const ruleWord, roleWord = "xyzzy-rule", "xyzzy-role"

// header is every key that a shell's header may have.
type header struct {
	Name, Description, Mode string
	Tools                   config.NameList
	Readonly                bool
	AllowedTools            string    `yaml:"allowed-tools"`
	AlwaysApply             bool      `yaml:"alwaysApply"`
	Permission              yaml.Node `toml:"-"`
	Sandbox                 string    `yaml:"-" toml:"sandbox_mode"`
	Instructions            string    `yaml:"-" toml:"developer_instructions"`
}

// locked says, for each tool, whether a role's shell has the lock that was shown
// to hold there, or that its vendor documents. Antigravity has no such shell.
var locked = map[string]func(header) bool{
	"claude":  func(h header) bool { return slices.Equal(h.Tools, []string{"Read", "Grep", "Glob"}) },
	"copilot": func(h header) bool { return slices.Equal(h.Tools, []string{"read", "search"}) },
	"cursor":  func(h header) bool { return h.Readonly },
	"codex":   func(h header) bool { return h.Sandbox == "read-only" && h.Instructions != "" },
	"opencode": func(h header) bool {
		var keys []string
		for pair := range slices.Chunk(h.Permission.Content, 2) {
			keys = append(keys, pair[0].Value+":"+pair[1].Value)
		}
		return h.Mode == "all" && h.Tools == nil && slices.Equal(keys, []string{"*:deny", "read:", "grep:allow", "glob:allow"})
	},
}

func contractProject(t *testing.T, language config.Language, tools ...string) (string, *Job) {
	t.Helper()
	root := t.TempDir()
	must(t, runInit(root, Choices{Tools: tools, Language: language}))
	extra := files{".agents/rules/mine.md": "\ufeff---\r\ntrigger: always_on\r\n---\r\n" + ruleWord + "\r\n"}
	for name, description := range awkward {
		head, err := json.Marshal(description)
		must(t, err)
		text := "---\ndescription: " + string(head) + "\ntools: [view_file]\n---\n" + roleWord
		extra[".agents/agents/"+name+".md"], extra[".agents/workflows/"+name+".md"] = text, text
	}
	must(t, runSync(extra.writeTo(t, root)))
	job, err := planSync(root)
	must(t, err)
	if left := job.Warnings(); len(left)+len(job.Changes()) > 0 {
		t.Fatalf("after sync: %v %v", left, job.Changes())
	}
	return root, job
}

func TestEveryToolKeepsTheContract(t *testing.T) {
	folders, err := fs.ReadDir(templates.Shells, "tools")
	must(t, err)
	if len(folders) != len(aitool.All()) {
		t.Fatalf("%d tools have shells, and %d are described", len(folders), len(aitool.All()))
	}
	for _, described := range aitool.All() {
		for _, language := range []config.Language{config.English, config.Portuguese} {
			t.Run(described.ID+"/"+string(language), func(t *testing.T) {
				_, job := contractProject(t, language, described.ID)
				checkShells(t, described, job)
			})
		}
	}
}

func checkShells(t *testing.T, described aitool.Tool, job *Job) {
	var all strings.Builder
	shellsOf := map[string]int{}
	for name, want := range job.shells.wanted {
		text := string(want.Content)
		all.WriteString(text)
		if !described.HasShell(name) {
			t.Errorf("tool.toml does not list %s among its shells", name)
		}
		if strings.ContainsAny(text, "\r\ufeff") || !strings.HasSuffix(text, "\n") || strings.Contains(text, "<no value>") {
			t.Errorf("%s is not clean text:\n%s", name, text)
		}
		if path.Ext(name) == ".json" && !json.Valid(want.Content) {
			t.Errorf("%s is not JSON:\n%s", name, text)
		}
		if doc, ok := job.shells.from[name]; ok {
			shellsOf[doc.Path]++
			checkDocumentShell(t, described.ID, name, text, doc)
		}
	}
	native := described.ReadsAgents
	for _, doc := range slices.Concat(job.source.Workflows, job.source.Roles) {
		if n := shellsOf[doc.Path]; n != 1 && (!native || n != 0 || !strings.HasPrefix(doc.Path, agents.RolesDir)) {
			t.Errorf("%s has %d shells", doc.Path, n)
		}
	}
	text := all.String()
	if n := strings.Count(text, ruleWord) + strings.Count(text, "\n@.agents/rules/mine.md\n"); n != 1 && !native {
		t.Errorf("the rule is copied or imported %d times", n)
	}
	if strings.Contains(text, roleWord) || strings.Contains(text, "trigger:") {
		t.Error("a role's text, a workflow's text or a rule's header was copied into a shell")
	}
	if !strings.Contains(text, "parecer guard") {
		t.Error("the guard is not wired in")
	}
}

func checkDocumentShell(t *testing.T, id, name, text string, doc document) {
	h := parseHeader(t, name, text)
	if want, ok := awkward[doc.Name]; h.Description == "" || (ok && h.Description != want) {
		t.Errorf("%s: description %q", name, h.Description)
	}
	if (h.Name != "" && h.Name != doc.Name) || !strings.Contains(text, doc.Path) {
		t.Errorf("%s: name %q, or no pointer to %s", name, h.Name, doc.Path)
	}
	switch path.Dir(doc.Path) {
	case agents.RolesDir:
		if got := locked[id](h); got != doc.ReadOnly {
			t.Errorf("%s: locked is %v, and read-only is %v", name, got, doc.ReadOnly)
		}
	case agents.RulesDir:
		if !h.AlwaysApply {
			t.Errorf("%s is not always on", name)
		}
	case agents.WorkflowsDir:
		// $1 is the second argument in Claude Code, and only these two tools replace anything.
		if strings.Contains(text, "$1") || strings.Contains(text, "$ARGUMENTS") != (id == "claude" || id == "opencode") {
			t.Errorf("%s passes its argument wrongly", name)
		}
	}
}

// parseHeader refuses what makes a tool drop a header or a lock without a word:
// anything above it, an unknown key, a fence inside it and, for Cursor, a comment.
func parseHeader(t *testing.T, name, text string) (h header) {
	if path.Ext(name) == ".toml" {
		meta, err := toml.Decode(text, &h)
		if err != nil || len(meta.Undecoded()) > 0 {
			t.Errorf("%s: %v %v", name, err, meta.Undecoded())
		}
		return h
	}
	parts := strings.SplitN(text, "---", 3)
	if len(parts) != 3 || parts[0] != "" || !strings.HasSuffix(parts[1], "\n") {
		t.Fatalf("%s does not start with a header:\n%s", name, text)
	}
	if strings.HasPrefix(name, ".cursor/") && strings.Contains(parts[1], "\n#") {
		t.Errorf("%s has a comment in its header", name)
	}
	decoder := yaml.NewDecoder(strings.NewReader(parts[1]))
	decoder.KnownFields(true)
	if err := decoder.Decode(&h); err != nil {
		t.Errorf("%s: %v", name, err)
	}
	return h
}

func TestToolsThatShareAPathAgreeOnIt(t *testing.T) {
	shells, err := shellsOf(ToolIDs())
	must(t, err)
	seen := map[string]bool{}
	for _, s := range shells {
		if seen[s.path] {
			t.Errorf("two tools want different things at %s", s.path)
		}
		seen[s.path] = true
	}
	backwards := ToolIDs()
	slices.Reverse(backwards)
	_, one := contractProject(t, config.English, ToolIDs()...)
	_, other := contractProject(t, config.English, backwards...)
	if diff := cmp.Diff(one.shells.wanted, other.shells.wanted); diff != "" {
		t.Errorf("the order of tools matters:\n%s", diff)
	}
	if rule := string(one.shells.wanted[".cursor/rules/mine.mdc"].Content); strings.Contains(rule, ruleWord) {
		t.Error("Cursor gets the rule twice: from its own file and from AGENTS.md")
	}
}

// Codex stops running a hook, without a word, once its text changes.
func TestCodexHookDoesNotDependOnTheProject(t *testing.T) {
	root := t.TempDir()
	must(t, runInit(root, Choices{Tools: []string{"codex"}}))
	other, _ := contractProject(t, config.Portuguese, "codex")
	if a, b := snapshot(t, root)[".codex/hooks.json"], snapshot(t, other)[".codex/hooks.json"]; a == "" || a != b {
		t.Fatalf("%s\n%s", a, b)
	}
}

func TestOnlyTheChosenToolGetsFiles(t *testing.T) {
	for _, described := range aitool.All() {
		root, _ := contractProject(t, config.English, described.ID)
		for _, name := range slices.Sorted(maps.Keys(snapshot(t, root))) {
			own := isSource(name) || path.Dir(name) == "docs" || (path.Dir(name) == ".agents" && path.Ext(name) == ".toml") ||
				slices.Contains([]string{".gitignore", ".gitattributes", ".prettierignore"}, name)
			if !own && !described.HasShell(name) {
				t.Errorf("with only %s, there is %s", described.ID, name)
			}
		}
	}
}
