package git

import (
	"context"
	"sync"

	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// runningGit is a git process that starts at the first question and stays running for the next ones.
type runningGit struct {
	mu      sync.Mutex
	session *proc.Session
}

// ask gives one question the process to itself. After an error, the next question starts a new
// process, since this one may be in the middle of an answer.
func (g *runningGit) ask(ctx context.Context, command proc.Cmd, question func(*proc.Session) error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.session == nil {
		session, err := proc.Start(ctx, command)
		if err != nil {
			return msg.Other(msg.GitMissing()).Because(err)
		}
		g.session = session
	}
	if err := question(g.session); err != nil {
		g.session.Close()
		g.session = nil
		return msg.Other(msg.GitFailed(subcommand(command.Args))).Because(err)
	}
	return nil
}

func (g *runningGit) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.session != nil {
		g.session.Close()
		g.session = nil
	}
}
