package aitool

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// Calling finds the AI tool that started this process.
func Calling(getenv func(string) string) (Tool, bool) { return calling(getenv, onTerminal) }

func calling(getenv func(string) string, onTerminal func() bool) (Tool, bool) {
	isSet := func(marker string) bool {
		name, value, exact := strings.Cut(marker, "=")
		if exact {
			return getenv(name) == value
		}
		return getenv(name) != ""
	}
	// Nested tools leave the marks of both; the later in the list is taken, as the likelier inner one.
	for _, t := range slices.Backward(builtIn()) {
		if slices.ContainsFunc(t.Markers, isSet) {
			return t, true
		}
		// An editor's extension also sets these for the person, who has a terminal where an agent has none.
		if slices.ContainsFunc(t.EditorMarkers, isSet) && !onTerminal() {
			return t, true
		}
	}
	return Tool{}, false
}

// onTerminal takes any stream, since git gives a hook only stderr and a person may pipe the others.
func onTerminal() bool {
	return slices.ContainsFunc([]*os.File{os.Stdin, os.Stdout, os.Stderr}, func(f *os.File) bool { return term.IsTerminal(int(f.Fd())) })
}
