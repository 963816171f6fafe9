package roster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// This file clones and updates the repositories of a roster. It runs nothing from them.

const (
	parallel   = 8  // forges turn away a client that opens many more connections
	maxMinutes = 15 // keeps one server that never answers from holding up a class
)

// Collected is what became of one team's repository.
type Collected struct {
	Team      Team
	Dir       string
	Cloned    bool     // for the first time
	Rewritten []string // the branches that were force-pushed since the last run
	NotShown  bool     // the history is up to date, but its files could not be checked out
	Err       error
}

// Collect brings each team's repository into a folder of its own. A failure is noted in that team's result, and does not
// stop the others. done is called for each as it ends, from any goroutine.
func Collect(ctx context.Context, source Source, teams []Team, into string, done func(Collected)) ([]Collected, error) {
	root, err := CreatePrivate(into)
	if err != nil {
		return nil, err
	}
	root.Close()
	results, err := assignFolders(teams, into)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(parallel)
	for i := range results {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			results[i].Err = results[i].fetch(ctx, source)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			done(results[i])
			return nil
		})
	}
	return results, group.Wait()
}

// assignFolders finds each repository's clone by its origin, so that correcting a student's name does not clone it again. A
// repository with no clone gets a folder that is not in use.
func assignFolders(teams []Team, into string) ([]Collected, error) {
	entries, err := os.ReadDir(into)
	if err != nil {
		return nil, err
	}
	taken, cloneOf := map[string]bool{}, map[string]string{}
	for _, entry := range entries {
		taken[strings.ToLower(entry.Name())] = true
		dir := filepath.Join(into, entry.Name())
		if !strings.HasPrefix(entry.Name(), ".") && !git.IsBare(dir) {
			cloneOf[Key(git.OriginOf(dir))] = dir
		}
	}
	var results []Collected
	for _, team := range teams {
		if team.Address == "" {
			continue
		}
		dir, known := cloneOf[Key(team.Address)]
		if !known {
			name := team.Folder()
			for n := 2; taken[name]; n++ {
				name = fmt.Sprintf("%s-%d", team.Folder(), n)
			}
			taken[name], dir = true, filepath.Join(into, name)
		}
		results = append(results, Collected{Team: team, Dir: dir, Cloned: !known})
	}
	return results, nil
}

func (r *Collected) fetch(ctx context.Context, source Source) error {
	ctx, cancel := context.WithTimeout(ctx, maxMinutes*time.Minute)
	defer cancel()
	dir, err := filepath.Abs(r.Dir)
	if err != nil {
		return err
	}
	mirror := git.NewMirror(ctx, dir)
	if r.Cloned {
		err = mirror.Clone(ctx, r.Team.Address)
	} else {
		// While we hold this lock no other collect is at work here, so Update may remove any lock that git left behind.
		unlock, lockErr := disk.Lock(ctx, filepath.Join(dir, ".git", "parecer-collecting"), func() {})
		if lockErr != nil {
			return lockErr
		}
		defer unlock()
		r.Rewritten, err = mirror.Update(ctx, r.Team.Address)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return msg.Other(msg.ReportTooSlow(maxMinutes))
	}
	if err != nil {
		return err
	}
	// The report reads the history alone, so files that cannot be checked out fail nothing.
	r.NotShown = mirror.Show(ctx) != nil
	return source.saveIn(dir)
}
