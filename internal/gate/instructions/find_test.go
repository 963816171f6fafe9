package instructions_test

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"parecer/internal/gate/instructions"
)

func TestIsNamed(t *testing.T) {
	for file, want := range map[string]bool{
		"docs/GEMINI.md": true, "docs/claude.md": true, "a/b/AGENTS.override.md": true, "docs/.cursor/BUGBOT.md": true,
		"docs/.Claude/rules/x.md": true, "web/.github/instructions/x.md": true, ".github/copilot-instructions.md": true,
		"docs/guide.md": false, "docs/claude/x.md": false, ".github/ISSUE_TEMPLATE/bug.md": false, ".changeset/x.md": false,
	} {
		if instructions.IsNamed(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

// Each case is a project, in which "-> target" is a symbolic link. The question is whether it loads docs/x.md.
func TestFind(t *testing.T) {
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  bool
	}{
		"nothing refers to it":       {files{"AGENTS.md": "Be brief."}, false},
		"a mention":                  {files{"AGENTS.md": "See docs/x.md and `@docs/x.md`."}, false},
		"a page that nobody loads":   {files{"docs/y.md": "@x.md [x](x.md)"}, false},
		"the exempt list":            {files{".agents/config.toml": `exempt = ["docs/**/*.md"]`}, false},
		"a permission":               {files{"opencode.json": `{"edit": {"docs/**": "deny"}, "x": "Read(docs/**)"}`}, false},
		"a link from a linked page":  {files{"AGENTS.md": "[y](docs/y.md)", "docs/y.md": "[x](x.md)"}, false},
		"a circle of links":          {files{"AGENTS.md": "-> CLAUDE.md", "CLAUDE.md": "-> AGENTS.md"}, false},
		"a link out of the project":  {files{"AGENTS.md": "-> ../../x.md"}, false},
		"an import of a folder":      {files{"AGENTS.md": "Look in @docs/ and @ me."}, false},
		"an import":                  {files{"CLAUDE.md": "Follow **@docs/x.md**."}, true},
		"an import from a rule":      {files{".agents/rules/a.md": "\ufeff@../../docs/x.md\r\n"}, true},
		"an import from the root":    {files{".agents/rules/a.md": "@docs/x.md#style"}, true},
		"a labelled import":          {files{"GEMINI.md": "@[the style](./docs/x.md)"}, true},
		"an import in an import":     {files{"CLAUDE.md": `@docs/my\ y.md`, "docs/my y.md": "@x.md"}, true},
		"imports in a circle":        {files{"CLAUDE.md": "@a.md", "a.md": "@CLAUDE.md @docs/x.md"}, true},
		"another letter case":        {files{"CLAUDE.md": "@Docs/Y.md", "docs/y.md": "@X.md"}, true},
		"an import through a link":   {files{"CLAUDE.md": "@manual/x.md", "manual": "-> docs"}, true},
		"a Markdown link":            {files{".github/copilot-instructions.md": "[x](../docs/x.md#a)"}, true},
		"a symbolic link":            {files{".agents/reviewers/sql.md": "-> ../../docs/x.md"}, true},
		"two symbolic links":         {files{"REVIEW.md": "-> a", "a": "-> docs/x.md"}, true},
		"a linked folder":            {files{".claude/rules": "-> ../docs"}, true},
		"an import in a linked file": {files{"AGENTS.md": "-> docs/y.md", "docs/y.md": "@x.md"}, true},
		"a glob in settings":         {files{"opencode.json": `{"instructions": ["docs/*.md"]}`}, true},
		"a file put into a setting":  {files{"opencode.json": `{"prompt": "{file:./docs/x.md}"}`}, true},
		"a file name in settings":    {files{".gemini/settings.json": `{"context": {"fileName": ["x.md"]}}`}, true},
		"a path in Codex's settings": {files{".codex/config.toml": `model_instructions_file = '../docs/x.md'`}, true},
		"a link to one of own pages": {files{"AGENTS.md": "[p](docs/prd.md)", "docs/prd.md": "@x.md"}, false},
		"an import of one such page": {files{"AGENTS.md": "@docs/prd.md", "docs/prd.md": "@x.md"}, true},
	} {
		project := fstest.MapFS{"docs/x.md": {}}
		for file, text := range c.files {
			project[file] = &fstest.MapFile{Data: []byte(text)}
			if target, isLink := strings.CutPrefix(text, "-> "); isLink {
				project[file] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
			}
		}
		set, err := instructions.Find(project, slices.Sorted(maps.Keys(project)), []string{"docs/prd.md"})
		if err != nil || set.Has("docs/x.md") != c.want {
			t.Errorf("%s: want %v, got %v, %v", name, c.want, set.Has("docs/x.md"), err)
		}
	}
}
