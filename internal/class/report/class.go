// Package report reads what happened in repositories, for report, recheck, defence, stats and pr.
// It writes nothing in them and runs nothing from them.
//
// One repository is read in these steps:
//
//  1. Its commits are loaded once, as they stood at the deadline (timeline.go), with every story and round (records.go).
//  2. The history is cut into works: each landing on the trunk, and each branch that has not landed (work.go).
//  3. The gate says of each work what verify would have said (ask.go). The report has no rule of its own for that.
//  4. Each line of code that a work added (lines.go) gets a state from that answer and the work's rounds (states.go).
//  5. Flags are raised on the lines, the stories and the settings, and weighed by the code that they concern (rank.go).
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

// Request says which repositories to read, and by what.
type Request struct {
	Clones   []string
	Roster   roster.Roster
	Policy   *Policy  // nil judges each repository by its own settings
	Until    string   // the last day that counts, as 2006-01-02; "" for no deadline
	Earlier  bool     // verdicts from before parecer excuse the work up to them
	Opinions Opinions // what recheck found
	Say      msg.Translator
}

// Reading is one repository's report, with the work that recheck can read again.
type Reading struct {
	Repo
	Approved []Piece
	rounds   []ownRound
}

// ReadClass reads the clones side by side, in their order, and then names the teams
// that have none. One that cannot be read stops no other. done is called after each clone.
func ReadClass(ctx context.Context, req Request, done func()) ([]Reading, error) {
	rows := rowsOf(req.Clones, req.Roster.Teams)
	readings := make([]Reading, len(rows))
	var group errgroup.Group
	// Reading a clone spends half its time waiting for git.
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, r := range rows {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			readings[i] = req.readRow(ctx, r)
			readings[i].InRoster = len(r.team.Students) > 0
			if r.dir != "" {
				done()
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	flagCopies(readings, req.Say)
	for i := range readings {
		readings[i].count()
	}
	return readings, nil
}

func (req Request) readRow(ctx context.Context, r row) Reading {
	missing := func(why msg.Message) Reading {
		repo := NewRepo(r.dir, r.name())
		repo.Flags = []Flag{{Kind: NoRepository, Message: req.Say(why), Who: repo.Name}}
		repo.Authors = newPeople(r.team.Students, nil).list()
		return Reading{Repo: repo}
	}
	switch {
	case r.dir == "" && r.team.Address == "":
		return missing(msg.FlagNoAddress())
	case r.dir == "":
		return missing(msg.FlagNoClone(roster.Shown(r.team.Address)))
	}
	found, err := req.readInTime(ctx, r)
	if err != nil {
		debug.Logf(debug.Gate, "report of %s: %v", r.dir, err)
		sentence := req.Say(sentenceFor(err))
		found = missing(msg.FlagUnreadable(sentence))
		found.Error = sentence
	}
	return found
}

func (req Request) readInTime(ctx context.Context, r row) (Reading, error) {
	ctx, cancel := context.WithTimeout(ctx, maxMinutes*time.Minute)
	defer cancel()
	found, err := req.read(ctx, r)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Reading{}, msg.Other(msg.ReportTooSlow(maxMinutes))
	}
	return found, err
}

func (req Request) read(ctx context.Context, r row) (Reading, error) {
	repo, err := Isolate(ctx, r.dir)
	if err != nil {
		return Reading{}, err
	}
	defer repo.Close()
	a, err := newAnalysis(ctx, req, repo, r)
	if err != nil {
		return Reading{}, err
	}
	return a.finish(ctx)
}

// sentenceFor keeps git's own output, and the temporary paths in it, out of a report.
func sentenceFor(err error) msg.Message {
	ours, ok := errors.AsType[*msg.Error](err)
	if !ok || ours.Is(msg.GitFailedID) || ours.Is(msg.GitNoObjectID) {
		return msg.ReportDamaged()
	}
	return ours.Message
}
