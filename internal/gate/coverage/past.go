package coverage

import (
	"context"
	"slices"

	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// This file serves the report, which asks about many ranges of one history.

// History loads every commit of the tips, with one process.
func History(ctx context.Context, repo Git, tips []git.ID) (*Graph, error) {
	listed, err := repo.Changing(ctx, git.Range{Heads: tips})
	if err != nil {
		return nil, err
	}
	c := newGraph(repo)
	for _, commit := range listed {
		n := c.add(commit, nil)
		for _, parent := range n.Parents[min(1, len(n.Parents)):] {
			differs := between(parent, n, allChanges)
			n.Own = slices.DeleteFunc(slices.Clone(n.Own), func(change diff.Change) bool { return differs[change.Path].Path == "" })
		}
	}
	return c, nil
}

// Within is the graph's Git for one range, given as its commits with parents first. It lists
// and compares commits from memory, since a process for each range would be most of a report's time.
func (c *Graph) Within(commits []*Node) Git { return inMemory{c.git, c, commits} }

type inMemory struct {
	Git
	graph   *Graph
	commits []*Node
}

func (m inMemory) Changing(ctx context.Context, span git.Range) ([]git.Commit, error) {
	if len(m.commits) == 0 || !slices.Equal(span.Heads, []git.ID{m.commits[len(m.commits)-1].ID}) {
		return m.Git.Changing(ctx, span)
	}
	listed := make([]git.Commit, len(m.commits))
	for i, n := range m.commits {
		listed[i] = git.Commit{ID: n.ID, Changes: n.Changes}
		for _, parent := range n.Parents {
			listed[i].Parents = append(listed[i].Parents, parent.ID)
		}
	}
	return listed, nil
}

func (m inMemory) Changes(ctx context.Context, from, to git.ID) ([]diff.Change, error) {
	if a, b := m.graph.byID[from], m.graph.byID[to]; a != nil && b != nil {
		return between(a, b, allChanges).changes(), nil
	}
	return m.Git.Changes(ctx, from, to)
}

func (m inMemory) ChangesOf(ctx context.Context, pairs []git.Pair) (all [][]diff.Change, err error) {
	all = make([][]diff.Change, len(pairs))
	for i := 0; i < len(pairs) && err == nil; i++ {
		all[i], err = m.Changes(ctx, pairs[i].From, pairs[i].To)
	}
	return all, err
}

// CoveredCommits lists the commits of the range whose own content some passing rounds cover.
func (w *Work) CoveredCommits(ctx context.Context, passing []record.Round) (covered []git.ID, err error) {
	if len(passing) == 0 {
		return nil, nil
	}
	c, err := w.composer(passing)
	if err != nil {
		return nil, err
	}
	for _, n := range c.commits {
		found, err := c.coverOf(ctx, n)
		if err != nil {
			return nil, err
		}
		if found.whole && !n.inBase {
			covered = append(covered, n.ID)
		}
	}
	return covered, nil
}
