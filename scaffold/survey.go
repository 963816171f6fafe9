package scaffold

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/agents"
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

// PrefixOf is Survey.Prefix alone, without the search for tools and tests.
func PrefixOf(root string) (string, error) {
	t, err := openTree(root)
	if err != nil {
		return "", err
	}
	return t.layout().Prefix(), nil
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
	layout := t.layout()
	return Survey{
		Configured: configured,
		Language:   layout.Language(),
		Prefix:     layout.Prefix(),
		Tools:      t.tools(),
		Test:       config.DetectTest(os.DirFS(root)),
		Movable:    t.movable(),
	}, nil
}

// documents lists the files of .agents/ that are rules, workflows, roles or
// reviewers. Its errors are left to the reading that follows.
func (t *tree) documents() []string {
	var all []string
	for _, folder := range agents.Folders() {
		files, _ := t.markdown(folder)
		all = append(all, files...)
	}
	return all
}

// layout also lists the tools' commands, because those can show a team's prefix when its workflows do not.
func (t *tree) layout() agents.Layout {
	layout := agents.LayoutOf(t.documents())
	for _, candidate := range aitool.All() {
		for _, pattern := range candidate.Shells {
			if !strings.Contains(pattern, "/command") {
				continue
			}
			files, _ := fs.Glob(os.DirFS(t.root), pattern)
			for _, file := range files {
				layout.Commands = append(layout.Commands, strings.TrimSuffix(path.Base(file), path.Ext(file)))
			}
		}
	}
	return layout
}

// tools gives the tools that the project has files for. A project without parecer's roles also
// gets the tools that are installed on this machine. If that leaves none, it gets the default ones.
func (t *tree) tools() []string {
	layout := agents.LayoutOf(t.documents())
	follows := layout.Language() != ""
	native := len(layout.Rules)+len(layout.Workflows)+len(layout.Roles) > 0
	var ids []string
	for _, candidate := range aitool.All() {
		if t.hasShellOf(candidate) || (native && candidate.ReadsAgents) || (!follows && candidate.Installed()) {
			ids = append(ids, candidate.ID)
		}
	}
	if len(ids) == 0 {
		return config.Default(config.English).Tools
	}
	return ids
}

// hasShellOf reports whether the project has a file that only this tool uses.
func (t *tree) hasShellOf(candidate aitool.Tool) bool {
	return slices.ContainsFunc(candidate.Shells, func(pattern string) bool {
		shared := slices.ContainsFunc(aitool.All(), func(other aitool.Tool) bool {
			return other.ID != candidate.ID && slices.Contains(other.Shells, pattern)
		})
		found, _ := fs.Glob(os.DirFS(t.root), pattern)
		return !shared && len(found) > 0
	})
}
