package guard

import (
	"encoding/json"
	"slices"
	"strings"
)

// Client is the id of the AI tool that calls the guard.
type Client string

// Dialect is how one AI tool describes a call and takes the answer: its guard.toml.
// All take exit 2 and stderr as a denial; some also read stdout.
type Dialect struct {
	Input  Keys
	RunsIn string `toml:"runs_in"` // the project's folder where its hooks start, if not where its agent works

	// The names of its tools, by what they do.
	Reads, Shells, PowerShells, Writes []string

	Pass        string // its stdout for a call that the guard does not object to
	PassCommand string `toml:"pass_command"` // the same for a shell command, where that differs
	Deny        string // its stdout for a denial; {reason} becomes a JSON string
}

// Keys say where a hook's JSON input has each part of a call. A dot goes into an object.
type Keys struct {
	Role, Tool, Args string
	Command          string // of a shell command that comes with no tool's name
}

// kindOf is Other for a tool that the dialect does not name.
func (d Dialect) kindOf(tool string) Kind {
	named := func(name string) bool { return strings.EqualFold(name, tool) }
	switch {
	case slices.ContainsFunc(d.Writes, named):
		return Write
	case slices.ContainsFunc(d.Shells, named):
		return Shell
	case slices.ContainsFunc(d.PowerShells, named):
		return PowerShell
	case slices.ContainsFunc(d.Reads, named):
		return Read
	default:
		return Other
	}
}

// Passing is the stdout for a call that may go on. It must not grant what the tool would have asked its user about.
func (d Dialect) Passing(kind Kind) string {
	if d.PassCommand != "" && (kind == Shell || kind == PowerShell) {
		return d.PassCommand
	}
	return d.Pass
}

// Denial is the stdout for a denied call.
func (d Dialect) Denial(reason string) string {
	quoted, _ := json.Marshal(reason)
	return strings.ReplaceAll(d.Deny, "{reason}", string(quoted))
}
