// Package findings follows the findings of stored rounds into later content: which were fixed, and on which lines the rest now stand.
package findings

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/record/verdict"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// Content is some later content of a branch.
type Content struct {
	Repo    *git.Repo
	Tree    git.Tree
	Changes []diff.Change // from the base
}

// Follow marks the findings whose code has been fixed, and moves the rest to the lines where they now stand.
func Follow(ctx context.Context, now Content, all []verdict.Open) error {
	t := newTracker(now)
	for i := range all {
		if !all[i].Stands() {
			continue
		}
		if err := t.follow(ctx, &all[i]); err != nil {
			return err
		}
	}
	return nil
}

// Unchanged gives the findings whose line the content still has, at the places where those lines now stand.
func Unchanged(ctx context.Context, now Content, all []verdict.Open) ([]verdict.Open, error) {
	t := newTracker(now)
	var unchanged []verdict.Open
	for _, o := range all {
		file, err := t.presentName(ctx, o)
		if err != nil {
			return nil, err
		}
		listing, err := t.listing(ctx, now.Tree.ID, file)
		if err != nil {
			return nil, err
		}
		if o.File, o.Line = file, t.lineIn(ctx, listing, o); o.Line > 0 {
			unchanged = append(unchanged, o)
		}
	}
	return unchanged, nil
}

func newTracker(now Content) tracker {
	return tracker{now: now, listings: map[[2]string]Listing{}, moves: map[[2]string]diff.Moves{}, digests: map[string]map[string][]int{}}
}

// tracker follows findings into later content. It reads each file, and compares each pair of versions, once.
type tracker struct {
	now      Content
	listings map[[2]string]Listing       // by tree and path
	moves    map[[2]string]diff.Moves    // by the ids of two versions of a file
	digests  map[string]map[string][]int // by the id of a version
}

func (t tracker) follow(ctx context.Context, o *verdict.Open) error {
	file, err := t.presentName(ctx, *o)
	if err != nil {
		return err
	}
	// Moving a file fixes nothing, so the finding is judged where a round last read its code.
	if reread := o.RereadAs(file); file != o.File && reread != nil {
		o.File, o.Reread = file, reread
	}
	o.Fixed, err = t.fixed(ctx, *o)
	if err != nil {
		return err
	}
	if o.Fixed {
		return nil
	}
	o.File = file
	if o.Seen.Line == "" {
		return nil
	}
	now, err := t.listing(ctx, t.now.Tree.ID, file)
	if err != nil {
		return err
	}
	o.Line = cmp.Or(t.lineIn(ctx, now, *o), o.Line)
	return nil
}

// presentName is the name of a finding's file, or of the new file that has taken its place: the one
// with most of its lines, and more than half. Git cannot say, since a clone may lack the tree that the round saw.
func (t tracker) presentName(ctx context.Context, o verdict.Open) (string, error) {
	now, err := t.now.Tree.Version(o.File)
	if err != nil {
		return "", err
	}
	if now.Exists() || !git.ID(o.Seen.Blob).IsValid() {
		return o.File, nil
	}
	// Where this clone lacks that version too, only an unedited move is found.
	data, _ := t.now.Repo.Blob(ctx, git.ID(o.Seen.Blob), maxListing)
	var digests []string
	for line := range strings.Lines(disk.Text(data)) {
		if strings.TrimSpace(line) != "" {
			digests = append(digests, lineDigest(line))
		}
	}
	name, most := o.File, len(digests)/2
	for _, change := range t.now.Changes {
		if change.Old.Exists() || !change.New.IsFile() || gate.InSpecFolder(change.Path) || slices.Contains(o.Round.Files, change.Path) {
			continue
		}
		if change.New.ID == o.Seen.Blob {
			return change.Path, nil
		}
		listing, err := t.listing(ctx, t.now.Tree.ID, change.Path)
		if err != nil {
			return "", err
		}
		lines, kept := t.linesOf(listing), 0
		for _, digest := range digests {
			if len(lines[digest]) > 0 {
				kept++
			}
		}
		if kept > most {
			name, most = change.Path, kept
		}
	}
	return name, nil
}

// fixed reports whether the code had changed when a later round read it and let the finding go.
func (t tracker) fixed(ctx context.Context, o verdict.Open) (bool, error) {
	if o.Reread == nil {
		return false, nil
	}
	// This finding has no real place whose code could change. So it is fixed only if reviewers were asked about it and did
	// not repeat it.
	if o.Seen.Blob == "" {
		return o.Accepted() && o.Reread.Fingerprint != o.Round.Fingerprint, nil
	}
	tree, err := t.now.Repo.RecordedTree(ctx, o.Reread.Tree)
	if err != nil {
		return false, err
	}
	later, err := t.listing(ctx, cmp.Or(tree, t.now.Tree.ID), o.File)
	if err != nil {
		return false, err
	}
	// Reviewers are asked about an accepted finding, whose fix may be anywhere in the file.
	if o.Accepted() || o.Seen.Line == "" {
		return later.blob != o.Seen.Blob, nil
	}
	return t.lineIn(ctx, later, o) == 0, nil
}

func (t tracker) listing(ctx context.Context, tree git.ID, file string) (Listing, error) {
	key := [2]string{string(tree), file}
	if listing, known := t.listings[key]; known {
		return listing, nil
	}
	listing, err := ListingOf(ctx, t.now.Repo, tree, file)
	t.listings[key] = listing
	return listing, err
}

// lineIn is where a finding's line is in a later version of its file; 0 if it was edited or removed.
func (t tracker) lineIn(ctx context.Context, later Listing, o verdict.Open) int {
	if later.blob == o.Seen.Blob {
		return o.Line
	}
	key := [2]string{o.Seen.Blob, later.blob}
	moves, known := t.moves[key]
	if !known && git.ID(o.Seen.Blob).IsValid() {
		// Only the clone that ran a failed round has the version that it saw.
		if data, err := t.now.Repo.Blob(ctx, git.ID(o.Seen.Blob), maxListing); err == nil {
			moves = diff.Follow(disk.Text(data), strings.Join(later.lines, "\n"))
		}
		t.moves[key] = moves
	}
	if moves == nil {
		return t.nearest(later, o)
	}
	return moves.To(o.Line)
}

// nearest finds, of the lines that read as the finding's did, the closest to where that was; 0 if there is none.
func (t tracker) nearest(later Listing, o verdict.Open) int {
	alike := t.linesOf(later)[o.Seen.Line]
	if len(alike) == 0 {
		return 0
	}
	distance := func(line int) int { return max(line-o.Line, o.Line-line) }
	return slices.MinFunc(alike, func(a, b int) int { return distance(a) - distance(b) })
}

func (t tracker) linesOf(l Listing) map[string][]int {
	if t.digests[l.blob] == nil {
		t.digests[l.blob] = l.byDigest()
	}
	return t.digests[l.blob]
}
