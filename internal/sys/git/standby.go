package git

import (
	"context"
	"sync"

	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// standby is a git process that starts at the first question and stays running for the next ones.
type standby struct {
	mu      sync.Mutex
	session *proc.Session
}

// talk gives one question the process to itself. After an error, the next question starts a new
// process, since this one may be in the middle of an answer.
func (s *standby) talk(ctx context.Context, command proc.Cmd, question func(*proc.Session) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session == nil {
		session, err := proc.Start(ctx, command)
		if err != nil {
			return msg.Other(msg.GitMissing()).Because(err)
		}
		s.session = session
	}
	if err := question(s.session); err != nil {
		s.session.Close()
		s.session = nil
		return msg.Other(msg.GitFailed(subcommand(command.Args))).Because(err)
	}
	return nil
}

func (s *standby) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil {
		s.session.Close()
		s.session = nil
	}
}
