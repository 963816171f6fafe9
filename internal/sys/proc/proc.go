// Package proc is the one door to other programs: deadlines, output caps and tree kill.
package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"time"
)

const (
	defaultMaxOutput = 256 << 20
	maxStderr        = 64 << 10

	// pipeGrace bounds the wait for pipes that a stray grandchild holds open.
	pipeGrace = 2 * time.Second
)

// ErrOutputLimit reports a program that was killed for printing more than Cmd.MaxOutput.
var ErrOutputLimit = errors.New("output limit passed")

// Cmd describes one run of a program.
type Cmd struct {
	Path  string
	Args  []string
	Dir   string
	Env   []string // nil inherits ours
	Stdin io.Reader

	// Stdout and Stderr are captured into the Result when nil.
	Stdout, Stderr io.Writer
	// MaxOutput caps captured stdout, in bytes; 0 means 256 MiB.
	MaxOutput int
	// Attached keeps the program on our terminal and in our process group, for
	// one that may prompt. Otherwise it has no terminal, and every process it
	// started dies with it.
	Attached bool

	line string // set by Shell
}

// Result is how a program ended. Captured stderr keeps its start and its end.
type Result struct {
	Stdout, Stderr []byte
	Code           int
}

// Run runs a program to its end. A non-zero exit is a Result, not an error; the
// error is a failure to start, ErrOutputLimit, or the cause of ctx's end.
func Run(ctx context.Context, c Cmd) (Result, error) {
	ended := logStart(c)
	result, err := run(ctx, c)
	ended(result.Code, err)
	return result, err
}

func run(ctx context.Context, c Cmd) (Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	stdout := &capped{max: cmp.Or(c.MaxOutput, defaultMaxOutput), stop: cancel}
	stderr := NewEnds(maxStderr)
	cmd := command(ctx, c)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	if c.Stdout == nil {
		cmd.Stdout = stdout
	}
	if c.Stderr == nil {
		cmd.Stderr = stderr
	}

	var err error
	if c.Attached {
		cmd.Cancel = func() error { return interrupt(cmd.Process) }
		err = cmd.Run()
	} else {
		err = runTree(cmd)
	}
	result := Result{Stdout: stdout.buf.Bytes(), Stderr: stderr.Bytes(), Code: cmd.ProcessState.ExitCode()}
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	// A grandchild that keeps a pipe open says nothing about how the program itself ended.
	if _, exited := errors.AsType[*exec.ExitError](err); exited || errors.Is(err, exec.ErrWaitDelay) {
		return result, nil
	}
	return result, err
}

func command(ctx context.Context, c Cmd) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Path, c.Args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = c.Dir, c.Env, pipeGrace
	adapt(cmd, c)
	return cmd
}

// LookPath finds a program on PATH, with Windows' extensions.
func LookPath(name string) (string, error) { return exec.LookPath(name) }

// capped collects output and stops the program once there is too much.
type capped struct {
	buf  bytes.Buffer
	max  int
	stop context.CancelCauseFunc
}

func (c *capped) Write(p []byte) (int, error) {
	n, err := c.ReadFrom(bytes.NewReader(p))
	return int(n), err
}

// ReadFrom reads straight into the buffer. Without it, io.Copy would make another for each program that runs.
func (c *capped) ReadFrom(output io.Reader) (int64, error) {
	n, err := c.buf.ReadFrom(io.LimitReader(output, int64(c.max-c.buf.Len())+1))
	if c.buf.Len() > c.max {
		c.buf.Truncate(c.max)
		c.stop(ErrOutputLimit)
		return n, ErrOutputLimit
	}
	return n, err
}
