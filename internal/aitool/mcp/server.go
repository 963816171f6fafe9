// Package mcp reads and writes the settings of MCP servers in each AI tool's format, and takes secrets out of them. It does no I/O.
package mcp

import (
	"maps"
	"regexp"
	"slices"
	"sync"
)

// Path is where a project keeps the servers that sync gives to every tool.
const Path = ".agents/mcp.json"

// root is the variable that stands for the project's folder.
const root = "workspaceFolder"

// Server is one MCP server in the project's own terms, where a variable is ${NAME} or ${NAME:-default}.
type Server struct {
	Name string

	Command string // of a local one
	Args    []string
	Env     map[string]string

	URL     string // of a remote one
	SSE     bool   // it speaks the older transport
	Headers map[string]string

	Disabled bool
	Extra    []string // the keys of its entry that have no place above
	Raw      []byte   // its entry as the file has it, where that is JSON
}

// Format is a file in which a tool finds a project's servers: one [[file]] of its mcp.toml.
type Format struct {
	Path   string
	Also   []string // other files of the same form that the tool reads
	Syntax Syntax
	Key    string // the member that holds the servers

	URLKey   string `toml:"url_key"` // where it is not "url"
	Typed    bool   // each entry states its type
	Variable string // how it writes the variable NAME; empty where it fills none in
	Defaults bool   // it also takes ${NAME:-default}
	HasRoot  bool   `toml:"has_root"` // it knows ${workspaceFolder} and an editor's other variables
	Schema   string // the "$schema" that the tool would write into the file by itself
}

// Syntax is the shape of an entry.
type Syntax string

// The syntaxes.
const (
	Common   Syntax = ""         // JSON: command, args and env, or url and headers
	OpenCode Syntax = "opencode" // JSON: the command is a list, with environment
	Codex    Syntax = "codex"    // TOML: variables are named in keys of their own
)

// Source is the format of the project's own file, which is also Claude Code's.
func Source() Format {
	return Format{Path: Path, Key: "mcpServers", Typed: true, Variable: "${NAME}", Defaults: true, HasRoot: true}
}

// variable matches ${NAME} and ${NAME:-default}.
var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)(:-[^}]*)?\}`) })

func reference(name string) string { return "${" + name + "}" }

// edited gives the server with every value passed through change. The key is a variable's or a header's name, or "".
func (s Server) edited(change func(key, value string) string) Server {
	s.Command, s.URL = change("", s.Command), change("", s.URL)
	s.Args, s.Env, s.Headers = slices.Clone(s.Args), maps.Clone(s.Env), maps.Clone(s.Headers)
	for i, arg := range s.Args {
		s.Args[i] = change("", arg)
	}
	for _, table := range []map[string]string{s.Env, s.Headers} {
		for _, key := range sortedKeys(table) {
			table[key] = change(key, table[key])
		}
	}
	return s
}

// Equal reports whether two servers start or reach the same thing in the same way.
func (s Server) Equal(other Server) bool {
	return s.Command == other.Command && s.URL == other.URL && s.SSE == other.SSE &&
		slices.Equal(s.Args, other.Args) && maps.Equal(s.Env, other.Env) && maps.Equal(s.Headers, other.Headers)
}

// Find gives the server of a name.
func Find(servers []Server, name string) (Server, bool) {
	i := slices.IndexFunc(servers, func(s Server) bool { return s.Name == name })
	if i < 0 {
		return Server{}, false
	}
	return servers[i], true
}

func sortedKeys[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }
