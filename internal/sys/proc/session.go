package proc

import (
	"bufio"
	"context"
	"io"
	"os/exec"
)

// Session is a running program that answers requests over its pipes.
type Session struct {
	In  io.WriteCloser
	Out *bufio.Reader

	out   io.Closer
	cmd   *exec.Cmd
	ended func(code int, err error)
}

// Start begins a session. Only Path, Args, Dir and Env of c are used.
func Start(ctx context.Context, c Cmd) (*Session, error) {
	cmd := command(ctx, c)
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	ended := logStart(c)
	if err := cmd.Start(); err != nil {
		ended(0, err)
		return nil, err
	}
	return &Session{In: in, Out: bufio.NewReaderSize(out, 16<<10), out: out, cmd: cmd, ended: ended}, nil
}

// Close ends the program, whatever it had left to say.
func (s *Session) Close() {
	_ = s.In.Close()
	_ = s.out.Close()
	_ = s.cmd.Wait()
	s.ended(s.cmd.ProcessState.ExitCode(), nil)
}
