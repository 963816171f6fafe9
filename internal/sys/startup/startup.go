// Package startup hides PATH while the libraries are initialised on Linux. The prompts' clipboard library searches
// it there for several programs. Under WSL, whose PATH holds Windows' folders, each search can take a tenth of a
// second, which every hook and every call of the guard would pay. The terminal itself still pastes.
package startup

import "syscall"

var hidden string

// Finish puts PATH back. It must be the first thing that main does.
func Finish() {
	if hidden != "" {
		_ = syscall.Setenv("PATH", hidden) // it fails only for a value that no environment can hold
	}
}
