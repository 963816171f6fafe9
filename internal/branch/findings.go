package branch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/git"
	"parecer/internal/record"
	"parecer/internal/verdict"
)

// OpenFindings lists what nobody fixed or rejected in the branch's rounds, on the lines where it now stands.
func (state *State) OpenFindings(ctx context.Context) ([]verdict.Open, error) {
	all, err := state.AllFindings(ctx)
	return slices.DeleteFunc(all, func(o verdict.Open) bool { return !o.Stands() }), err
}

// AllFindings lists every finding of the branch's rounds once, oldest first, with what became of it.
func (state *State) AllFindings(ctx context.Context) ([]verdict.Open, error) {
	if state.Branch == "" {
		return state.findingsIn(ctx, "") // CI checks out a commit: every new round is the branch's
	}
	story, err := state.Story()
	if err != nil {
		return nil, err
	}
	return state.findingsIn(ctx, story.Folder)
}

func (state *State) findingsIn(ctx context.Context, folder string) ([]verdict.Open, error) {
	found, err := state.anyFindings(ctx, folder)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, nil // every push asks, and a long branch has many rounds to parse
	}
	rounds, err := state.Fresh(ctx, folder)
	if err != nil {
		return nil, err
	}
	all := verdict.Raised(rounds, state.Config.Gate.BlockOn)
	return all, state.Follow(ctx, all)
}

// Follow marks the findings whose code has been fixed, and moves the rest to the lines where they now stand.
func (state *State) Follow(ctx context.Context, all []verdict.Open) error {
	t := tracker{state: state, listings: map[[2]string]Listing{}, moves: map[[2]string]diff.Moves{}, digests: map[string]map[string][]int{}}
	for i := range all {
		o := &all[i]
		if !o.Stands() {
			continue
		}
		fixed, err := t.fixed(ctx, *o)
		if err != nil {
			return err
		}
		if fixed || o.Seen.Line == "" {
			o.Fixed = fixed
			continue
		}
		now, err := t.listing(ctx, state.Tree.ID, o.File)
		if err != nil {
			return err
		}
		o.Line = cmp.Or(t.lineIn(ctx, now, *o), o.Line)
	}
	return nil
}

// tracker follows findings into later content. It reads each file, and compares each pair of versions, once.
type tracker struct {
	state    *State
	listings map[[2]string]Listing       // by tree and path
	moves    map[[2]string]diff.Moves    // by the ids of two versions of a file
	digests  map[string]map[string][]int // by the id of a version
}

// fixed reports whether the code had changed when a later round read it and let the finding go.
func (t tracker) fixed(ctx context.Context, o verdict.Open) (bool, error) {
	if o.Reread == nil {
		return false, nil
	}
	// With no code to watch, only the word of reviewers who were asked about it counts.
	if o.Seen.Blob == "" {
		return o.Accepted() && o.Reread.Fingerprint != o.Round.Fingerprint, nil
	}
	tree, err := t.state.ReviewedTree(ctx, *o.Reread)
	if err != nil {
		return false, err
	}
	later, err := t.listing(ctx, cmp.Or(tree, t.state.Tree.ID), o.File)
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
	listing, err := t.state.Listing(ctx, tree, file)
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
	if !known && isHex(o.Seen.Blob) {
		// Only the clone that ran a failed round has the version that it saw.
		if data, err := t.state.Repo.Blob(ctx, git.ID(o.Seen.Blob), maxListing); err == nil {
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
	if t.digests[later.blob] == nil {
		t.digests[later.blob] = later.byDigest()
	}
	alike := t.digests[later.blob][o.Seen.Line]
	if len(alike) == 0 {
		return 0
	}
	distance := func(line int) int { return max(line-o.Line, o.Line-line) }
	return slices.MinFunc(alike, func(a, b int) int { return distance(a) - distance(b) })
}

// ReviewedTree is the content that a round saw; "" if it does not say, or this clone lacks it.
func (p *Project) ReviewedTree(ctx context.Context, round record.Round) (git.ID, error) {
	if !isHex(round.Tree) {
		return "", nil
	}
	return p.Repo.TreeOf(ctx, git.ID(round.Tree))
}

// isHex keeps a record's text from reaching git as anything but an id.
func isHex(text string) bool { return text != "" && strings.Trim(text, "0123456789abcdef") == "" }
