// Package guard judges one tool call of an AI agent before it runs.
//
// [Parse] turns a hook's input into a [Call], and [Judge] decides. No agent may edit a record or the settings, approve a spec,
// skip the git hooks or run a command that is a person's to run. A read-only role may only read.
//
// The guard stops accidents and eager agents, but not a determined one, since a script can still write anything.
// A call that it does not understand is allowed for an agent that may write, and denied for a read-only role.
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
