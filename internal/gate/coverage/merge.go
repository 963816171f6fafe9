package coverage

import (
	"context"

	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// addsNothing reports whether a commit holds only what its parents give it: it changes
// nothing that needs a review, or it is the merge that git makes with no conflict.
func (s search) addsNothing(ctx context.Context, n *Node) (bool, error) {
	if !n.isMerge() {
		return s.paths.Content(s.coveredBy(n)).Empty(), nil
	}
	if clean, known := s.merges[n]; known {
		return clean, nil
	}
	if s.isPlainMerge(n) {
		return true, nil
	}
	tree, conflicts, err := s.remerge(ctx, n)
	if err != nil {
		return false, err
	}
	same, err := s.alike(ctx, tree, n.ID)
	s.merges[n] = same && !s.anyCovered(conflicts)
	return s.merges[n], err
}

// isPlainMerge recognises the usual merge without asking git. In it, each file was changed on one side only, and the merge
// took that version.
func (s search) isPlainMerge(n *Node) bool {
	if len(n.Parents) != 2 {
		return false
	}
	fork := s.fork(n.Parents[0], n.Parents[1])
	if fork == nil {
		return false
	}
	ours, want := between(fork, n.Parents[0], s.coveredBy), between(fork, n.Parents[1], s.coveredBy)
	for file, theirs := range want {
		mine, both := ours[file]
		switch {
		case both && mine.New != theirs.New:
			return false
		case both:
			delete(want, file)
		}
	}
	got := s.coveredBy(n)
	for _, change := range got {
		if want[change.Path] != change {
			return false
		}
	}
	return len(got) == len(want)
}

// fork finds the merge base of two commits among those that are loaded. It is nil where there is none, there are several, or
// only git can tell.
func (c *Graph) fork(a, b *Node) *Node {
	_, forks := c.diverge(a, b)
	if len(forks) != 1 {
		return nil
	}
	// Where both have moved on to later bases, a nearer fork may lie among commits that are not loaded.
	if fork := forks[0]; fork.base == a.base || fork.base == b.base {
		return fork
	}
	return nil
}

// remerge is what git makes of a merge's parents.
func (s search) remerge(ctx context.Context, n *Node) (git.ID, []string, error) {
	if len(n.Parents) == 2 {
		return s.repo.MergeCommits(ctx, n.Parents[0].ID, n.Parents[1].ID)
	}
	return s.combine(ctx, n, func(parent *Node) (git.ID, error) { return parent.ID, nil })
}

// combine merges a commit's parents one after another, with the content that contentOf gives for each commit.
func (c *Graph) combine(ctx context.Context, n *Node, contentOf func(*Node) (git.ID, error)) (git.ID, []string, error) {
	tree, err := contentOf(n.Parents[0])
	if err != nil {
		return "", nil, err
	}
	var conflicts []string
	for i := 1; i < len(n.Parents); i++ {
		theirs, err := contentOf(n.Parents[i])
		if err != nil {
			return "", nil, err
		}
		base, err := c.forkContent(ctx, n.Parents[:i], n.Parents[i], contentOf)
		if err != nil {
			return "", nil, err
		}
		switch base {
		case theirs:
		case tree:
			tree = theirs
		default:
			var more []string
			tree, more, err = c.git.Merge(ctx, base, tree, theirs)
			if err != nil {
				return "", nil, err
			}
			conflicts = append(conflicts, more...)
		}
	}
	return tree, conflicts, nil
}

func (c *Graph) forkContent(ctx context.Context, merged []*Node, next *Node, contentOf func(*Node) (git.ID, error)) (git.ID, error) {
	if fork := c.fork(merged[0], next); fork != nil && len(merged) == 1 {
		return contentOf(fork)
	}
	var others []git.ID
	for _, n := range merged {
		others = append(others, n.ID)
	}
	id, err := c.git.MergeBase(ctx, next.ID, others...)
	switch {
	case err != nil:
		return "", err
	case id == "":
		return c.git.EmptyTree(), nil
	case c.byID[id] == nil:
		return id, nil // the base has it
	}
	return contentOf(c.byID[id])
}

// resetTo gives a tree with some files as another has them.
func resetTo(ctx context.Context, repo Git, tree git.ID, source git.Tree, files []string) (git.ID, error) {
	resets := make([]diff.Change, len(files))
	for i, file := range files {
		version, err := source.Version(file)
		if err != nil {
			return "", err
		}
		resets[i] = diff.Change{Path: file, New: version}
	}
	return repo.Overlay(ctx, tree, resets)
}
