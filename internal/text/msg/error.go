package msg

import (
	"errors"
	"strings"
)

// Exit is the process exit code that an error stands for.
type Exit int

// The exit codes are public interface.
const (
	ExitBlocked    Exit = 1
	ExitUsage      Exit = 2
	ExitPerson     Exit = 3
	ExitLogin      Exit = 10
	ExitQuota      Exit = 11
	ExitRateLimit  Exit = 12
	ExitNetwork    Exit = 13
	ExitTimeout    Exit = 14
	ExitUnreadable Exit = 15
	ExitTooLarge   Exit = 16
	ExitOther      Exit = 17
)

// Error is a refusal or a failure. Its message's hint is shown after it.
type Error struct {
	Message
	Exit    Exit
	Details []Message // shown indented under the error
	Cause   error
}

// Fail is an error with any exit code.
func Fail(exit Exit, m Message) *Error { return &Error{Message: m, Exit: exit} }

// Blocked is the gate's refusal of some work.
func Blocked(m Message) *Error { return Fail(ExitBlocked, m) }

// Usage is wrong usage, bad input or a limit passed.
func Usage(m Message) *Error { return Fail(ExitUsage, m) }

// Person is a step that a person must take.
func Person(m Message) *Error { return Fail(ExitPerson, m) }

// Other is any other failure.
func Other(m Message) *Error { return Fail(ExitOther, m) }

// With adds lines of detail.
func (e *Error) With(details ...Message) *Error {
	e.Details = append(e.Details, details...)
	return e
}

// Because records the error underneath, which is shown after the message.
func (e *Error) Because(cause error) *Error {
	e.Cause = cause
	return e
}

// Error gives the untranslated form, for logs and tests.
func (e *Error) Error() string {
	var b strings.Builder
	b.WriteString(e.ID)
	for _, a := range e.Args {
		b.WriteString(" " + a.Name + "=" + a.Value)
	}
	if e.Cause != nil {
		b.WriteString(": " + e.Cause.Error())
	}
	return b.String()
}

func (e *Error) Unwrap() error { return e.Cause }

// ExitOf gives the exit code for any error: 0 for nil, ExitOther for one that is not ours.
func ExitOf(err error) Exit {
	if err == nil {
		return 0
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Exit
	}
	return ExitOther
}

// Is reports whether err is ours, and says that text.
func Is(err error, id ID) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Is(id)
}
