// Package guard judges one tool call of an AI agent before it runs.
//
// It stops accidents and eager agents, not a determined one: a script can still
// write anything. For an agent that may write, what it cannot make out is
// allowed; for a read-only role, what it cannot make out is denied.
package guard

import "parecer/internal/text/msg"

// Kind is what a tool call does.
type Kind int

// The kinds of call. Other is any tool that we do not know, subagents and MCP included.
const (
	Other Kind = iota
	Read
	Shell
	PowerShell
	Write
)

// MaxCommand is the size limit of a shell command, in bytes.
const MaxCommand = 1 << 20

// Call is a tool call, in the same terms for every AI tool.
type Call struct {
	Role    string // the agent's name, where the tool gives one
	Dir     string // the working directory; it may be relative to the hook's own
	Tool    string
	Kind    Kind
	Command string // of Shell and PowerShell
	Edits   []Edit // of Write
}

// Disk answers the guard's questions about files, by absolute slash paths.
type Disk interface {
	// Exists reports whether there is a file or a folder.
	Exists(path string) bool
	// Text gives a file's decoded text, and "" if there is none.
	Text(path string) string
	// Meanings gives the other paths that a path stands for: those it matches
	// as a pattern, and where its links lead.
	Meanings(path string) []string
}

// Judge returns nil to let a call through, or the reason to deny it. call.Dir must be absolute.
func Judge(call Call, readOnly bool, disk Disk) error {
	switch {
	case len(call.Command) > MaxCommand:
		return deny(msg.GuardLongCommand(MaxCommand >> 20))
	case readOnly && !onlyReads(call):
		return deny(msg.GuardReadOnly(call.Role, call.Tool))
	}
	j := judge{disk: disk}
	switch call.Kind {
	case Shell, PowerShell:
		return j.script(call.Command, call.Kind, slashed(call.Dir))
	case Write:
		return j.edits(call.Edits, slashed(call.Dir))
	default:
		return nil
	}
}

// judge applies the rules that bind every agent.
type judge struct {
	disk  Disk
	line  string // the script that is being judged
	depth int    // of scripts inside scripts
}

// deny makes a refusal. Its exit code, 2, is the one that every AI tool takes as a denial.
func deny(reason msg.Message) *msg.Error {
	return msg.Usage(reason)
}
