package aitool

import (
	"io/fs"
	"iter"

	"parecer/internal/aitool/guard"
)

// Dialect reads how a tool talks to the guard. The guard runs before every
// call of an agent, so this parses that one file and no tool.toml.
func Dialect(client guard.Client) (guard.Dialect, bool) {
	for d := range dialectsAt(func(fs.FS) []string { return []string{"tools/" + string(client) + "/guard.toml"} }) {
		return d, true
	}
	return guard.Dialect{}, false
}

// Dialects gives the caller's dialect and then, for as long as more are asked for, every
// tool's: Cursor, Copilot and VS Code also run Claude Code's hooks, each with its own words.
func Dialects(first guard.Dialect) iter.Seq[guard.Dialect] {
	return func(yield func(guard.Dialect) bool) {
		if !yield(first) {
			return
		}
		dialectsAt(func(source fs.FS) []string {
			files, _ := fs.Glob(source, "tools/*/guard.toml")
			return files
		})(yield)
	}
}

// dialectsAt passes over a file that cannot be read. They are compiled in, and a test reads each.
func dialectsAt(files func(fs.FS) []string) iter.Seq[guard.Dialect] {
	return func(yield func(guard.Dialect) bool) {
		for _, source := range sources() {
			for _, file := range files(source) {
				var d guard.Dialect
				if err := decodeFile(source, file, &d); err != nil {
					continue
				}
				if !yield(d) {
					return
				}
			}
		}
	}
}
