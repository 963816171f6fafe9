// Package report reads what happened in repositories, for report, recheck, stats and pr.
// It writes nothing in them and runs nothing from them.
package report

import (
	"context"
	"errors"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"parecer/internal/class/roster"
	"parecer/internal/sys/debug"
	"parecer/internal/text/msg"
)

// maxMinutes keeps one repository that makes git hang from holding up a class.
const maxMinutes = 5

// Request says which repositories to audit, and by what.
type Request struct {
	Clones   []string
	Roster   roster.Roster
	Policy   *Policy  // nil judges each repository by its own settings
	Until    string   // the last day that counts, as 2006-01-02; "" for no deadline
	Earlier  bool     // verdicts from before parecer excuse the work up to them
	Opinions Opinions // what recheck found
	Say      msg.Translator
}

// Audit is one repository's report, with the work that recheck can read again.
type Audit struct {
	Repo
	Approved []Piece
	rounds   []ownRound
}

// AuditClass audits the clones side by side, in their order, and then names the teams
// that have none. One that cannot be read stops no other. done is called after each clone.
func AuditClass(ctx context.Context, req Request, done func()) ([]Audit, error) {
	rows := rowsOf(req.Clones, req.Roster.Teams)
	audits := make([]Audit, len(rows))
	var group errgroup.Group
	// Each audit spends half its time waiting for git.
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, r := range rows {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			audits[i] = req.audit(ctx, r)
			audits[i].InRoster = len(r.team.Students) > 0
			if r.dir != "" {
				done()
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	flagCopies(audits, req.Say)
	for i := range audits {
		audits[i].count()
	}
	return audits, nil
}

func (req Request) audit(ctx context.Context, r row) Audit {
	missing := func(why msg.Message) Audit {
		repo := NewRepo(r.dir, r.name())
		repo.Flags = []Flag{{Kind: NoRepository, Message: req.Say(why), Who: repo.Name}}
		repo.Authors = newPeople(r.team.Students, nil).list()
		return Audit{Repo: repo}
	}
	switch {
	case r.dir == "" && r.team.Address == "":
		return missing(msg.FlagNoAddress())
	case r.dir == "":
		return missing(msg.FlagNoClone(roster.Shown(r.team.Address)))
	}
	found, err := req.auditClone(ctx, r)
	if err != nil {
		debug.Logf(debug.Gate, "report of %s: %v", r.dir, err)
		sentence := req.Say(sentenceFor(err))
		found = missing(msg.FlagUnreadable(sentence))
		found.Error = sentence
	}
	return found
}

func (req Request) auditClone(ctx context.Context, r row) (Audit, error) {
	ctx, cancel := context.WithTimeout(ctx, maxMinutes*time.Minute)
	defer cancel()
	found, err := req.read(ctx, r)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Audit{}, msg.Other(msg.ReportTooSlow(maxMinutes))
	}
	return found, err
}

func (req Request) read(ctx context.Context, r row) (Audit, error) {
	repo, err := Isolate(ctx, r.dir)
	if err != nil {
		return Audit{}, err
	}
	defer repo.Close()
	a, err := newAuditor(ctx, req, repo, r)
	if err != nil {
		return Audit{}, err
	}
	return a.audit(ctx)
}

// sentenceFor keeps git's own output, and the temporary paths in it, out of a report.
func sentenceFor(err error) msg.Message {
	ours, ok := errors.AsType[*msg.Error](err)
	if !ok || ours.Is(msg.GitFailedID) || ours.Is(msg.GitNoObjectID) {
		return msg.ReportDamaged()
	}
	return ours.Message
}
