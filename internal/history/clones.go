// Package history reads what happened in repositories, for report, stats and pr.
// It writes nothing in them and runs nothing from them.
package history

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/render"
)

// maxMinutes keeps one repository that makes git hang from holding up a class.
const maxMinutes = 5

// Clones replaces each folder of clones among dirs by its subfolders, so that
// a class can be named without a shell's wildcards.
func Clones(dirs []string) []string {
	var clones []string
	for _, dir := range dirs {
		if inside := subfolders(dir); !isClone(dir) && slices.ContainsFunc(inside, isClone) {
			clones = append(clones, inside...)
		} else {
			clones = append(clones, dir)
		}
	}
	return clones
}

func isClone(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

func isFolder(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.IsDir()
}

func subfolders(dir string) []string {
	entries, _ := os.ReadDir(dir) // its audit will say what is wrong with it
	var dirs []string
	for _, entry := range entries {
		if sub := filepath.Join(dir, entry.Name()); !strings.HasPrefix(entry.Name(), ".") && isFolder(sub) {
			dirs = append(dirs, sub)
		}
	}
	return dirs
}

// Class audits the clones side by side. One that cannot be read has its error,
// in the words of describe, and stops no other. done is called after each.
func Class(ctx context.Context, clones []string, describe func(error) string, done func()) (render.Class, error) {
	repos := make([]render.Repo, len(clones))
	var group errgroup.Group
	// Each audit spends half its time waiting for git.
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, dir := range clones {
		group.Go(func() error {
			defer done()
			found, err := auditClone(ctx, dir)
			if err != nil {
				found = render.Repo{Error: describe(err), Uncovered: []render.Commit{}, Stories: []render.Story{}}
			}
			found.Path = dir
			repos[i] = found
			return ctx.Err()
		})
	}
	err := group.Wait()
	return render.Class{Repos: repos}, err
}

func auditClone(ctx context.Context, dir string) (render.Repo, error) {
	ctx, cancel := context.WithTimeout(ctx, maxMinutes*time.Minute)
	defer cancel()
	repo, err := isolate(ctx, dir)
	var found render.Repo
	if err == nil {
		defer repo.Close()
		found, err = auditRepo(ctx, repo)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = msg.Other(msg.ReportTooSlow(maxMinutes))
	}
	return found, err
}

func isolate(ctx context.Context, dir string) (*git.Repo, error) {
	noClone := msg.Usage(msg.ReportNoClone())
	if !isFolder(dir) {
		return nil, msg.Usage(msg.ReportNoFolder())
	} else if !isClone(dir) {
		return nil, noClone
	}
	repo, err := git.OpenExactly(ctx, dir)
	if msg.Is(err, msg.GitNoRepositoryID) {
		return nil, noClone.Because(errors.Unwrap(err))
	} else if err != nil {
		return nil, err
	}
	defer repo.Close()
	return repo.Isolated(ctx)
}
