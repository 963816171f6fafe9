// Package report reads what happened in repositories, for the commands report, recheck, defence, stats and pr.
// It writes nothing in a student's repository, and runs nothing from it.
//
// One repository is read in these steps:
//
//  1. Its commits are loaded as they stood at the deadline (timeline.go), with every story and round (records.go).
//  2. The history is cut into works (work.go). A work is a range of commits that verify would have judged as a whole:
//     either a landing, which is what one merge, squash or fast-forward added to a shared branch, or a branch that has
//     not landed yet. The shared branches are the trunk and the protected ones.
//  3. The gate says whether each work passes (ask.go). The report has no rule of its own for that.
//  4. Each line of code that a work added (lines.go) gets a state from that answer and the work's rounds (states.go).
//  5. The lines and commits are added up for each author and story (count.go).
//  6. Flags are raised on the lines, the stories and the settings, and weighed by the code that they concern (rank.go).
//
// For example, a student merges a reviewed branch and then commits straight to the trunk. That makes two works. The
// gate passes the first, so its lines count as read by a model. It refuses the second, so those lines count as
// unreviewed, and their commit gets a flag.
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

// Request says which repositories to read, and what to judge them by.
type Request struct {
	Clones   []string
	Roster   roster.Roster
	Policy   *Policy  // nil judges each repository by its own settings
	Until    string   // the last day that counts, as 2006-01-02; "" for no deadline
	Earlier  bool     // work is excused up to the last verdict that the team wrote before it used parecer
	Opinions Opinions // what recheck found
	Say      msg.Translator
}

// Reading is one repository's report, with what is needed to compare it with others and to recheck it.
type Reading struct {
	Repo
	Approved []Piece   // the work that recheck can review again
	rounds   []roundID // to find rounds that another repository has too
}

// ReadClass reads the clones in parallel. The result has them in the order given, and then the roster's teams that have no
// clone. A clone that cannot be read gets a flag, and does not stop the others. done is called after each clone.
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

// readRow reads a row's clone. Where there is nothing to read, the report has only a flag that says why.
func (req Request) readRow(ctx context.Context, r row) Reading {
	missing := func(why msg.Message) Reading {
		repo := newRepo(r)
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
	ctx, cancel := context.WithTimeout(ctx, maxMinutes*time.Minute)
	defer cancel()
	reading, err := req.read(ctx, r)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = msg.Other(msg.ReportTooSlow(maxMinutes))
	}
	if err != nil {
		debug.Logf(debug.Gate, "report of %s: %v", r.dir, err)
		sentence := req.Say(sentenceFor(err))
		reading = missing(msg.FlagUnreadable(sentence))
		reading.Error = sentence
	}
	return reading
}

func (req Request) read(ctx context.Context, r row) (Reading, error) {
	repo, err := Isolate(ctx, r.dir)
	if err != nil {
		return Reading{}, err
	}
	defer repo.Close()
	a, err := analyse(ctx, req, repo, r)
	if err != nil {
		return Reading{}, err
	}
	return a.describe(ctx)
}

// sentenceFor words an error for the report. It leaves out git's own output, which names temporary paths.
func sentenceFor(err error) msg.Message {
	ours, ok := errors.AsType[*msg.Error](err)
	if !ok || ours.Is(msg.GitFailedID) || ours.Is(msg.GitNoObjectID) {
		return msg.ReportDamaged()
	}
	return ours.Message
}
