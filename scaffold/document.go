package scaffold

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"parecer/internal/setup/agents"
)

// This file holds what a shell's template may ask of its document.

// Globs are the patterns of the files that a rule applies to; none for a rule that has no path scope.
func (d document) Globs() []string {
	if d.header.Trigger != "glob" {
		return nil
	}
	return agents.Globs(strings.Join(d.header.Globs, ","))
}

// Manual reports whether a rule applies only when a person names it.
func (d document) Manual() bool { return d.header.Trigger == "manual" }

// BodyIn is a rule's text for a copy in another folder.
func (d document) BodyIn(folder string) string {
	return agents.RebaseImports(d.Body, path.Dir(d.Path), folder, func(file string) (string, bool) {
		// Saying that no file exists rewrites only the paths that start with ./ or ../. Looking at the
		// disk would make the shell depend on files that a clone may lack.
		return file, false
	})
}

// toolKey is a key of a header that only one tool knows.
type toolKey struct {
	Key, Value string // the value is one line of YAML
	Plain      bool   // it is a single value, which TOML reads alike
}

// CameFrom reports whether the header has a part for the tool, as an imported one may.
func (d document) CameFrom(id string) bool { return d.partFor(id) != nil }

// Keeps reports whether the tool's shell gets this key.
func (d document) Keeps(id, key string) bool {
	return slices.ContainsFunc(d.KeptFor(id), func(k toolKey) bool { return k.Key == key })
}

// KeptFor gives the keys under per_tool that go into one tool's shell.
func (d document) KeptFor(id string) []toolKey {
	part := d.partFor(id)
	if part == nil {
		return nil
	}
	var keys []toolKey
	for pair := range slices.Chunk(part.Content, 2) {
		key, value := pair[0].Value, pair[1]
		// A read-only role keeps only its model, since almost any other key can give it a way to write.
		allowed := !d.ReadOnly || key == "model" && value.Kind == yaml.ScalarNode
		if allowed && isPlainName(key) && key != "name" && key != "description" {
			keys = append(keys, toolKey{key, oneLine(value), value.Kind == yaml.ScalarNode})
		}
	}
	return keys
}

func (d document) partFor(id string) *yaml.Node {
	if d.header.PerTool.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(d.header.PerTool.Content, 2) {
		if pair[0].Value == id && pair[1].Kind == yaml.MappingNode {
			return pair[1]
		}
	}
	return nil
}

// oneLine writes a value in YAML's flow style, with its keys in order: in a list of permissions, the order matters.
func oneLine(node *yaml.Node) string {
	var parts []string
	switch {
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			parts = append(parts, quoted(pair[0].Value)+": "+oneLine(pair[1]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, oneLine(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case node.Style == 0 && slices.Contains([]string{"!!bool", "!!int", "!!float"}, node.Tag):
		return node.Value
	default:
		return quoted(node.Value)
	}
}
