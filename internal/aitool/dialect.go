package aitool

import (
	"io/fs"
	"iter"

	"parecer/internal/aitool/guard"
)

// Dialect reads how a tool talks to the guard. The guard runs before every
// call of an agent, so this parses that one file and no tool.toml.
func Dialect(client guard.Client) (guard.Dialect, bool) {
	for _, source := range sources() {
		var d guard.Dialect
		if decodeFile(source, "tools/"+string(client)+"/guard.toml", &d) == nil {
			return d, true
		}
	}
	return guard.Dialect{}, false
}

// Dialects gives the caller's dialect and then every tool's, reading each only when it is asked for. The others are needed
// because Cursor, Copilot and VS Code also run Claude Code's hooks, and describe the call in their own dialects.
func Dialects(first guard.Dialect) iter.Seq[guard.Dialect] {
	return func(yield func(guard.Dialect) bool) {
		if !yield(first) {
			return
		}
		for _, source := range sources() {
			files, _ := fs.Glob(source, "tools/*/guard.toml")
			for _, file := range files {
				var d guard.Dialect
				// The files are compiled in, and a test reads each, so none is passed over in practice.
				if decodeFile(source, file, &d) == nil && !yield(d) {
					return
				}
			}
		}
	}
}
