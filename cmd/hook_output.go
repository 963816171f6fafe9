package cmd

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/mattn/go-isatty"

	"parecer/internal/sys/debug"
	"parecer/internal/text/msg"
)

// reasonFirst runs a hook. An editor's dialog shows only the first line of a failed
// command, so with no terminal the progress is held back, and follows the refusal.
func (a *app) reasonFirst(hook func() error) error {
	stderr := a.ui.Err
	// Git Bash on Windows gives programs a pipe in place of a terminal.
	watched := isatty.IsTerminal(os.Stderr.Fd()) || isatty.IsCygwinTerminal(os.Stderr.Fd())
	if watched || debug.On() {
		return hook()
	}
	// A file, not a pipe, since a program that an earlier hook leaves running may go on writing to it.
	held, err := os.CreateTemp("", "parecer-hook-")
	if err != nil {
		return hook()
	}
	_ = os.Remove(held.Name()) // so that a kill leaves nothing; Windows allows it only after the close
	defer func() { _, _ = held.Close(), os.Remove(held.Name()) }()

	a.ui.Err = held
	refusal := hook()
	a.ui.Err = stderr

	// An earlier hook gives its own reason, which comes first as it did before init.
	leads := refusal != nil && !errors.Is(refusal, context.Canceled) && !msg.Is(refusal, msg.HooksEarlierFailedID)
	if leads {
		a.ui.Fail(withPlace(refusal))
	}
	if _, err := held.Seek(0, io.SeekStart); err == nil {
		_, _ = io.Copy(stderr, held)
	}
	if leads {
		return exit(msg.ExitOf(refusal))
	}
	return refusal
}

// withPlace brings a secret's place up from the details into the first line.
func withPlace(err error) error {
	refusal, ours := errors.AsType[*msg.Error](err)
	if !ours || !refusal.Is(msg.SecretsAddedID) && !refusal.Is(msg.SecretsPushedID) || len(refusal.Details) == 0 {
		return err
	}
	return msg.Fail(refusal.Exit, refusal.Message).Because(msg.Blocked(refusal.Details[0])).With(refusal.Details[1:]...)
}

// failTo writes an error, as the user saw it, somewhere else.
func (a *app) failTo(w io.Writer, err error) {
	stderr := a.ui.Err
	a.ui.Err = w
	a.ui.Fail(err)
	a.ui.Err = stderr
}
