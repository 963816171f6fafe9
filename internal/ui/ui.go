// Package ui is what a command prints and asks through. It translates results, progress and errors into the user's language,
// and keeps other people's text from steering the terminal.
package ui

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"parecer/internal/config"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// UI is the process's three streams and its language.
type UI struct {
	In       io.Reader
	Out, Err io.Writer

	catalogue func() *Catalogue
	wroteJSON bool
}

// New builds a UI that asks for its language when it first needs one.
func New(in io.Reader, out, errOut io.Writer, language func() config.Language) *UI {
	catalogue := sync.OnceValue(func() *Catalogue { return NewCatalogue(language()) })
	return &UI{In: in, Out: out, Err: errOut, catalogue: catalogue}
}

// Speak sets the language.
func (u *UI) Speak(language config.Language) {
	catalogue := NewCatalogue(language)
	u.catalogue = func() *Catalogue { return catalogue }
}

// Text translates a message. It is a msg.Translator.
func (u *UI) Text(m msg.Message) string { return u.catalogue().Text(m) }

// Say prints a result on stdout.
func (u *UI) Say(m msg.Message) { u.Println(u.Text(m)) }

// Println prints text that needs no translation on stdout.
func (u *UI) Println(text string) { _, _ = fmt.Fprintln(u.Out, Plain(text)) }

// Note prints progress on stderr.
func (u *UI) Note(m msg.Message) { u.errLine("", u.Text(m)) }

// Warn prints a warning on stderr, with its hints.
func (u *UI) Warn(m msg.Message) {
	u.errLine(u.Text(msg.UiWarning())+": ", u.Text(m))
	u.hints(m)
}

// Fail prints an error on stderr, with its details and hints.
func (u *UI) Fail(err error) {
	e := asProblem(err)
	u.errLine(u.Text(msg.UiError())+": ", u.Describe(e))
	for _, detail := range e.Details {
		for line := range strings.SplitSeq(u.Text(detail), "\n") {
			u.errLine("  ", line)
		}
	}
	u.hints(e.Message)
}

// Describe translates an error and its cause, without details or hints.
func (u *UI) Describe(err error) string {
	e := asProblem(err)
	switch _, ours := errors.AsType[*msg.Error](e.Cause); {
	case ours:
		return u.Text(e.Message) + ": " + u.Describe(e.Cause)
	case e.Cause != nil:
		return u.Text(e.Message) + ": " + foreign(e.Cause)
	}
	return u.Text(e.Message)
}

// foreign gives the text of an error that is not ours. It may quote a file's name, so each further line is marked, and none
// can pass for a line of ours.
func foreign(err error) string {
	text := strings.TrimSpace(err.Error())
	if _, aboutFile := errors.AsType[*fs.PathError](err); aboutFile {
		return safe.Name(text)
	}
	return strings.ReplaceAll(safe.Terminal(text), "\n", "\n  | ")
}

// Hints translates the hints that go with a message.
func (u *UI) Hints(m msg.Message) []string {
	if text, ok := u.catalogue().Lookup(m.Hint()); ok {
		return strings.Split(text, "\n")
	}
	return nil
}

func (u *UI) hints(m msg.Message) {
	for _, hint := range u.Hints(m) {
		u.errLine(u.Text(msg.UiHint())+": ", hint)
	}
}

func (u *UI) errLine(prefix, text string) { _, _ = fmt.Fprintln(u.Err, prefix+Plain(text)) }

func asProblem(err error) *msg.Error {
	if errors.Is(err, context.Canceled) {
		return msg.Other(msg.UiInterrupted())
	}
	if e, ok := errors.AsType[*msg.Error](err); ok {
		return e
	}
	return msg.Other(msg.UiFailed()).Because(err)
}

// JSON prints a command's one object on stdout.
func (u *UI) JSON(value any) error {
	u.wroteJSON = true
	encoder := json.NewEncoder(u.Out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Input is stdin, cut short when ctx ends. A plain read would keep waiting after Ctrl-C.
func (u *UI) Input(ctx context.Context) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, u.In)
		w.CloseWithError(err)
	}()
	return r
}

// WroteJSON reports whether the object has been printed.
func (u *UI) WroteJSON() bool { return u.wroteJSON }

// Interactive reports whether a person can answer a prompt.
func (u *UI) Interactive() bool {
	in, ok := u.In.(*os.File)
	return ok && term.IsTerminal(int(in.Fd())) && IsTerminal(u.Err)
}

// IsTerminal reports whether w is a terminal that can redraw.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// InGitHubActions reports whether our output is a log that GitHub reads commands from.
func InGitHubActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// Plain takes out of a text whatever could steer a terminal, or a GitHub runner.
func Plain(text string) string {
	if InGitHubActions() {
		return safe.Log(safe.Terminal(text))
	}
	return safe.Terminal(text)
}
