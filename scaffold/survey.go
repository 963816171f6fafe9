package scaffold

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"parecer/internal/agents"
	"parecer/internal/config"
	"parecer/internal/tool"
)

// DefaultPrefix starts the names of the commands, as in /parecer-task.
const DefaultPrefix = "parecer"

// Survey is what a folder and this machine already have. It gives init its defaults.
type Survey struct {
	Configured bool            // it has config.toml
	Language   config.Language // of its roles; empty when it has none that we know
	Prefix     string          // of its rules and workflows; empty when it has none
	Tools      []string
	Test       string
	Movable    []string // CLAUDE.md and AGENTS.md, where they hold the user's own rules
}

// Look surveys the folder at root.
func Look(root string) (Survey, error) {
	t, err := openTree(root)
	if err != nil {
		return Survey{}, err
	}
	_, configured, err := t.read(config.Path)
	if err != nil {
		return Survey{}, err
	}
	return Survey{
		Configured: configured,
		Language:   t.roleLanguage(),
		Prefix:     t.prefix(),
		Tools:      t.tools(),
		Test:       config.DetectTest(os.DirFS(root)),
		Movable:    t.movable(),
	}, nil
}

// names lists a source folder. Its errors are left to the reading that follows.
func (t *tree) names(folder string) []string {
	files, _ := t.markdown(folder)
	for i, file := range files {
		files[i] = agents.NameOf(file)
	}
	return files
}

func (t *tree) roleLanguage() config.Language {
	roles := t.names(agents.RolesDir)
	for _, language := range []config.Language{config.Portuguese, config.English} {
		r := config.Roles(language)
		for _, name := range []string{r.Implementer, r.Conformance, r.Code, r.Auditor} {
			if slices.Contains(roles, name) {
				return language
			}
		}
	}
	return ""
}

// prefix is the start of <prefix>-task.md, else of a <prefix>-rules.md that has
// the roles, or a workflow that starts the same way, beside it.
func (t *tree) prefix() string {
	workflows := t.names(agents.WorkflowsDir)
	for _, name := range workflows {
		if prefix, ok := strings.CutSuffix(name, "-task"); ok {
			return prefix
		}
	}
	for _, name := range t.names(agents.RulesDir) {
		prefix, ok := strings.CutSuffix(name, "-rules")
		shared := slices.ContainsFunc(workflows, func(w string) bool { return strings.HasPrefix(w, prefix+"-") })
		if ok && (shared || t.roleLanguage() != "") {
			return prefix
		}
	}
	return ""
}

// tools gives the tools that the project has files for. One that does not follow
// the method yet also gets those installed here; with none, it gets the default.
func (t *tree) tools() []string {
	follows := t.roleLanguage() != ""
	native := len(t.names(agents.RulesDir))+len(t.names(agents.WorkflowsDir))+len(t.names(agents.RolesDir)) > 0
	var ids []string
	for _, candidate := range tool.All() {
		if t.hasShellOf(candidate) || (native && candidate.ReadsAgents) || (!follows && candidate.Installed()) {
			ids = append(ids, candidate.ID)
		}
	}
	if len(ids) == 0 {
		return config.Default(config.English).Tools
	}
	return ids
}

// hasShellOf looks only where no other tool would have put a file.
func (t *tree) hasShellOf(candidate tool.Tool) bool {
	return slices.ContainsFunc(candidate.Shells, func(pattern string) bool {
		shared := slices.ContainsFunc(tool.All(), func(other tool.Tool) bool {
			return other.ID != candidate.ID && slices.Contains(other.Shells, pattern)
		})
		found, _ := fs.Glob(os.DirFS(t.root), pattern)
		return !shared && len(found) > 0
	})
}
