package coverage

import (
	"context"
	"slices"

	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// A record that is committed with the code says by its commit which work it belongs to. One that
// lies elsewhere is recognised by its steps' line sums. Those add up over commits, and a rebase,
// a squash or a cherry-pick keeps them. It is also recognised by the tree that it saw, since the
// base may have gained the first part of its change. This only picks the rounds to look at: whether one
// covers anything is decided as for any other.

// Runs knows the line sum of every unbroken run of some commits. It keeps a running total at each commit, so a run's sum is
// the difference of two totals.
type Runs struct {
	totals  []uint64       // of each commit with those before it
	last    map[uint64]int // where each total is last
	touched map[string]bool
	commits map[git.ID]bool // and their trees
}

func newRuns() *Runs {
	return &Runs{totals: []uint64{0}, last: map[uint64]int{}, touched: map[string]bool{}, commits: map[git.ID]bool{}}
}

// add puts in some changes that follow a total, and gives the new total.
func (r *Runs) add(ctx context.Context, m *matcher, before uint64, changes []diff.Change) (uint64, error) {
	changes = m.paths.Content(changes).Changes
	if len(changes) == 0 {
		return before, nil
	}
	for _, change := range changes {
		r.touched[change.Path] = true
	}
	sum, err := m.lineSum(ctx, changes)
	r.last[before+sum], r.totals = len(r.totals), append(r.totals, before+sum)
	return before + sum, err
}

// HasAny reports whether some run has one of these sums.
func (r *Runs) HasAny(sums []uint64) bool {
	for i, start := range r.totals {
		if slices.ContainsFunc(sums, func(sum uint64) bool { return r.last[start+sum] > i }) {
			return true
		}
	}
	return false
}

// Hold reports whether some run makes a change that a round was about.
func (r *Runs) Hold(round record.Round) bool {
	var sums []uint64
	for _, step := range round.Steps {
		sums = append(sums, parseSum(step.Lines))
	}
	// A sum says nothing about paths, and the same line may be added to two files.
	files := round.Paths()
	return r.Has(round.Tree) || r.HasAny(sums) && (len(files) == 0 || slices.ContainsFunc(files, func(file string) bool { return r.touched[file] }))
}

// Has reports whether an id is of a commit that the runs are made of, or of such a commit's tree.
func (r *Runs) Has(id string) bool { return r.commits[git.ID(id)] }

func (w *Work) findRuns(ctx context.Context) (*Runs, error) {
	graph, err := w.graph()
	if err != nil {
		return nil, err
	}
	runs, totals := newRuns(), map[*Node]uint64{}
	for _, n := range graph.commits {
		totals[n] = totals[n.First()]
		if n.inBase {
			continue
		}
		tree, err := w.matcher.repo.TreeOf(ctx, n.ID)
		if err != nil {
			return nil, err
		}
		runs.commits[n.ID], runs.commits[tree] = true, true
		if n.isMerge() {
			continue // What a merge brings is in the commits of its other side.
		}
		totals[n], err = runs.add(ctx, w.matcher, totals[n], n.Changes)
		if err != nil {
			return nil, err
		}
	}
	// The whole content is a run too, whatever its merges have changed.
	_, err = runs.add(ctx, w.matcher, 0, w.Changes)
	return runs, err
}

// BaseHolds reports whether the change that a round was about has reached the base, by a merge, a squash or a rebase.
func (w *Work) BaseHolds(ctx context.Context, round record.Round) (held bool, err error) {
	held, known := w.landed[round.Dir]
	if !known {
		held, err = w.searchBase(ctx, round)
	}
	if err == nil {
		w.landed[round.Dir] = held
	}
	return held, err
}

func (w *Work) searchBase(ctx context.Context, round record.Round) (bool, error) {
	const mostFiles = 50 // for one command line
	repo, then := w.matcher.repo, git.ID(round.Base)
	if slices.Contains(w.Bases, then) {
		return false, nil
	}
	if tree, err := repo.TreeOf(ctx, then); tree == "" {
		return false, err // a base that this clone lacks is no ancestor of ours
	}
	moved, err := repo.Changes(ctx, then, w.base())
	if err != nil {
		return false, err
	}
	files := round.Paths()
	var changed []string
	for _, change := range moved {
		if len(changed) < mostFiles && (len(files) == 0 || slices.Contains(files, change.Path)) {
			changed = append(changed, change.Path)
		}
	}
	if round.Waiver != nil && len(files) > 0 {
		// A file that was added and then moved is in neither tree. Missing a waiver would leave it with no way to be repaid.
		changed = files[:min(len(files), mostFiles)]
	}
	if len(changed) == 0 {
		return false, nil
	}
	commits, err := repo.ChangingAny(ctx, git.Range{Heads: w.Bases, Bases: []git.ID{then}}, changed)
	if err != nil {
		return false, err
	}
	// The code alone is only a part of the change, and its set-up files may still be on their way.
	round.Steps = slices.DeleteFunc(slices.Clone(round.Steps), func(step record.Step) bool { return step.Of == record.CodeStep })
	runs, total := newRuns(), uint64(0)
	for _, commit := range commits {
		total, err = runs.add(ctx, w.matcher, total, commit.Changes)
		if err != nil || runs.Hold(round) {
			return err == nil, err
		}
	}
	return false, nil
}
