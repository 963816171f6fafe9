package proc

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// CommandLine writes a command as a person would type it.
func CommandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		// Only a NUL cannot be quoted, and no argument holds one.
		words[i], _ = syntax.Quote(arg, syntax.LangBash)
	}
	return strings.Join(words, " ")
}
