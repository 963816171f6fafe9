package git

import (
	"context"
	"slices"
	"strings"

	"parecer/internal/text/diff"
)

// Commit is a commit as a listing gives it.
type Commit struct {
	ID      ID
	Parents []ID
	Changes []diff.Change // from Log only; none for a merge
}

func parseCommit(ids []string) Commit {
	c := Commit{ID: ID(ids[0])}
	for _, parent := range ids[1:] {
		c.Parents = append(c.Parents, ID(parent))
	}
	return c
}

// span selects the commits of head that base lacks. The empty tree, as a base, lacks all.
func (r *Repo) span(base, head ID) []string {
	if base == "" || base == r.EmptyTree() {
		return []string{string(head)}
	}
	return []string{string(head), "^" + string(base)}
}

// Commits lists the commits after base up to head, children before parents.
func (r *Repo) Commits(ctx context.Context, base, head ID) ([]Commit, error) {
	if head == "" || head == base {
		return nil, nil
	}
	out, err := r.output(ctx, slices.Concat([]string{"rev-list", "--topo-order", "--parents"}, r.span(base, head), []string{"--"})...)
	var commits []Commit
	for line := range strings.Lines(out) {
		commits = append(commits, parseCommit(strings.Fields(line)))
	}
	return commits, err
}

var logCommand = []string{"-c", "log.follow=false", "-c", "log.showRoot=true", "log", "--no-show-signature", "--no-color", "--no-notes", "--encoding=UTF-8"}

// Log lists the commits after base up to head that change a path, oldest first, with those changes.
func (r *Repo) Log(ctx context.Context, base, head ID, path string) ([]Commit, error) {
	if head == "" || head == base {
		return nil, nil
	}
	out, err := r.output(ctx, slices.Concat(logCommand, rawFlags, []string{"--format=%H", "--full-history", "--topo-order", "--reverse"},
		r.span(base, head), []string{"--", path})...)
	return parseRaw(out)[1:], err
}

// MergeBase is the nearest commit that head shares with any of the others; "" when there is none.
func (r *Repo) MergeBase(ctx context.Context, head ID, others ...ID) (ID, error) {
	bases, err := r.MergeBases(ctx, head, others...)
	if len(bases) == 0 {
		return "", err
	}
	return bases[0], nil
}

// Contains reports whether ancestor is in head's history. A commit that the repository lacks is in none.
func (r *Repo) Contains(ctx context.Context, head, ancestor ID) (bool, error) {
	for _, id := range []ID{head, ancestor} {
		if found, err := r.Commit(ctx, string(id)); found == "" {
			return false, err
		}
	}
	_, yes, err := r.ask(ctx, "merge-base", "--is-ancestor", string(ancestor), string(head))
	return yes, err
}

// Arrivals lists the commits on tip's own line that change a path, newest first. Work that was merged in shows as its merge.
func (r *Repo) Arrivals(ctx context.Context, tip ID, path string) ([]ID, error) {
	out, err := r.output(ctx, "rev-list", "--first-parent", string(tip), "--", path)
	return idsIn(out), err
}

// Rename is a file's move.
type Rename struct{ From, To string }

// Renames lists the moves that git sees in the commits after base up to head, oldest first.
func (r *Repo) Renames(ctx context.Context, base, head ID) ([]Rename, error) {
	flags := []string{"--format=", "-z", "-M", "--diff-filter=R", "--name-status", "--topo-order", "--reverse"}
	out, err := r.output(ctx, slices.Concat(logCommand, flags, r.span(base, head), []string{"--"})...)
	var renames []Rename
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] { // a status, and the two names
		renames = append(renames, Rename{fields[1], fields[2]})
	}
	return renames, err
}
