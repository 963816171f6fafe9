package aitool

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/term"

	"parecer/internal/text/msg"
)

// Caller gives the AI tool that started this process, if one did.
type Caller func() (Tool, bool)

// FindCaller looks in the environment once, when it is first asked: most hooks never ask.
func FindCaller(getenv func(string) string) Caller {
	return sync.OnceValues(func() (Tool, bool) { return calling(getenv, onTerminal) })
}

// IsAgent reports whether an AI tool started this process.
func (c Caller) IsAgent() bool {
	_, found := c()
	return found
}

// RequirePerson refuses under an AI tool, and gives the command for the person to run.
func (c Caller) RequirePerson(command string) error {
	if t, found := c(); found {
		return msg.Person(msg.GatePersonOnly(command, t.Name))
	}
	return nil
}

type callerKey struct{}

// WithCaller passes the caller on to all that a command starts.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf is the caller that WithCaller passed on. Outside a command, as in a request from the page, it is a person.
func CallerOf(ctx context.Context) Caller {
	if c, ok := ctx.Value(callerKey{}).(Caller); ok {
		return c
	}
	return func() (Tool, bool) { return Tool{}, false }
}

func calling(getenv func(string) string, onTerminal func() bool) (Tool, bool) {
	isSet := func(marker string) bool {
		name, value, exact := strings.Cut(marker, "=")
		if exact {
			return getenv(name) == value
		}
		return getenv(name) != ""
	}
	// When one tool has started another, the variables of both are set. We take the later in the list, which is more likely the inner one.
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

// onTerminal reports whether any of the three streams is a terminal. Git gives a hook only stderr, and a person may pipe any of them.
func onTerminal() bool {
	return slices.ContainsFunc([]*os.File{os.Stdin, os.Stdout, os.Stderr}, func(f *os.File) bool { return term.IsTerminal(int(f.Fd())) })
}
