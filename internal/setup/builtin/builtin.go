// Package builtin gives the texts that come with parecer: its rules, workflows, roles and reviewers.
//
// It also keeps those texts as earlier releases had them, because a merge into a text that a
// project got long ago must start from that version. Before a release changes a text, copy the
// released one into a folder named after Current, embed that folder below, and raise Current.
package builtin

import (
	"embed"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/templates"
)

// Current numbers this release's texts and shells. A manifest that names no edition has edition 1.
const Current = 3

// earlier holds, for each earlier edition, the texts that the next one changed.
//
//go:embed 1 2
var earlier embed.FS

// Text is a built-in rule, workflow, role, reviewer or document, at its place in a project.
type Text struct {
	Path    string
	Name    string // without the prefix
	Content []byte
}

// Texts gives this release's texts. Roles and rules come first, so that an init
// which stops halfway has already left its language and prefix to be found.
func Texts(language config.Language, prefix string) ([]Text, error) {
	return render(templates.Agents, language, prefix)
}

// EveryText gives the texts of this release and of all earlier ones, in both languages.
func EveryText(prefix string) ([]Text, error) {
	sets := []fs.FS{templates.Agents}
	for edition := 1; edition < Current; edition++ {
		files, err := fs.Sub(earlier, strconv.Itoa(edition))
		if err != nil {
			return nil, err
		}
		sets = append(sets, files)
	}
	var all []Text
	for _, files := range sets {
		for _, language := range []config.Language{config.English, config.Portuguese} {
			texts, err := render(files, language, prefix)
			if err != nil {
				return nil, err
			}
			all = append(all, texts...)
		}
	}
	return all, nil
}

// Read gives one file of templates/agents/<language>, with the prefix filled in.
func Read(language config.Language, name, prefix string) (string, error) {
	return read(templates.Agents, "agents/"+string(language)+"/"+name, prefix)
}

func read(files fs.FS, name, prefix string) (string, error) {
	content, err := fs.ReadFile(files, name)
	return strings.ReplaceAll(string(content), "{{.Prefix}}", prefix), err
}

func render(files fs.FS, language config.Language, prefix string) ([]Text, error) {
	var texts []Text
	for _, kind := range []struct{ folder, start string }{
		{"agents", agents.RolesDir + "/"},
		{"rules", agents.RulesDir + "/" + prefix + "-"},
		{"workflows", agents.WorkflowsDir + "/" + prefix + "-"},
		{"reviewers", agents.ReviewersDir + "/"},
		{"docs", "docs/"},
	} {
		names, err := fs.Glob(files, path.Join("agents", string(language), kind.folder, "*.md"))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			text, err := read(files, name, prefix)
			if err != nil {
				return nil, err
			}
			base := path.Base(name)
			texts = append(texts, Text{kind.start + base, strings.TrimSuffix(base, ".md"), []byte(text)})
		}
	}
	return texts, nil
}
