package aitool

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool/mcp"
)

// IsCopy reports whether sync may pass on a skill, an MCP server or a rule with a path scope
// at this path. These are not among the shells, which decide what a stored round's fingerprint holds.
func IsCopy(file string) bool {
	_, ok := find(func(t Tool) bool {
		return t.Skills != "" && strings.HasPrefix(file, t.Skills+"/") || matchesAny(t.Copies, file)
	})
	return ok
}

// IsSynced reports whether sync may write at this path.
func IsSynced(file string) bool { return IsShell(file) || IsCopy(file) }

func matchesAny(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(pattern, file)
		return ok
	})
}

// ServerFiles reads mcp.toml: the files in which the tool finds a project's MCP servers.
func (t Tool) ServerFiles() ([]mcp.Format, error) {
	var described struct{ File []mcp.Format }
	err := Decode(t, "mcp.toml", &described)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return described.File, err
}
