package aitool

import (
	"path"
	"slices"
	"strings"
)

// IsCopy reports whether sync may put a tool's copy of a skill, an MCP server or a rule with a path scope at this path.
// These are kept apart from the shells, because adding to the list of shells would change the fingerprints of stored rounds.
func IsCopy(file string) bool {
	return slices.ContainsFunc(builtIn(), func(t Tool) bool {
		return t.Skills != "" && strings.HasPrefix(file, t.Skills+"/") || matchesAny(t.Copies, file)
	})
}

// IsSynced reports whether sync may write at this path.
func IsSynced(file string) bool { return IsShell(file) || IsCopy(file) }

func matchesAny(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(pattern, file)
		return ok
	})
}

// IsShell reports whether some tool's shell may live at this slash path from the root.
func IsShell(file string) bool {
	return slices.ContainsFunc(builtIn(), func(t Tool) bool { return t.HasShell(file) })
}

// HasShell reports whether this tool's shell may live at this slash path from the root.
func (t Tool) HasShell(file string) bool { return matchesAny(t.Shells, file) }
