package aitool

import (
	"slices"
	"strings"

	"parecer/internal/text/msg"
)

// Strength is what keeps a read-only role from writing inside a tool.
type Strength string

// The kinds of lock, strongest first.
const (
	// ByTools means that the role is given no tool that writes, and no shell.
	ByTools Strength = "tools"
	// ByGuard means that only `parecer guard` stops it, once the user trusts that hook.
	ByGuard Strength = "guard"
	// ByFlag means that the tool has a read-only switch but leaves the role a shell.
	ByFlag Strength = "flag"
)

// Lock says how a tool keeps read-only roles from writing, and whether we have tested that.
type Lock struct {
	Strength Strength
	Tested   string // the versions it was run against; empty when it is the vendor's word

	// Where the tool reads .agents/ itself, the tools list in a role's own header is the lock.
	Reading   []string // the list that makes a role read-only
	Writing   []string // the names that write, run commands or start another agent
	NoServers string   `toml:"no_servers"` // the line without which MCP tools get past that list

	TextKey         string `toml:"text_key"` // the key at which a role's text starts, in a shell with no fenced header
	Approved        string // the shell that the user must approve again whenever it changes
	FreeTierRefuses bool   `toml:"free_tier_refuses"` // its free models refuse an agent that has no terminal
}

// Opens reports whether a name in a role's tools list lets it write.
func (l Lock) Opens(name string) bool { return slices.Contains(l.Writing, strings.ToLower(name)) }

// Caution says what to know before starting a read-only role in the tool, if there is anything.
func (t Tool) Caution() (msg.Message, bool) {
	if !t.Lock.FreeTierRefuses {
		return msg.Message{}, false
	}
	reviewer, _ := t.Reviewer() // it is compiled in, and a test reads it
	return msg.ToolsFreeTier(reviewer.Login, t.Name), true
}
