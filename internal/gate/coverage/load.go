package coverage

import (
	"cmp"
	"context"
	"slices"

	"parecer/internal/sys/git"
)

// loaded is the graph of a range. top is its content, which may not be committed.
type loaded struct {
	*Graph
	top *Node
}

// load reads the branch's commits. The commits of the base that they stand on come in too, without their history.
func (w *Work) load(ctx context.Context) (loaded, error) {
	repo := w.matcher.repo
	listed, err := repo.Changing(ctx, git.Range{Heads: w.parents(), Bases: w.Bases})
	if err != nil {
		return loaded{}, err
	}
	pending, err := w.pendingCommit(ctx)
	if err != nil {
		return loaded{}, err
	}
	listed = append(listed, pending...)
	c := newGraph(repo)
	if err := c.addBases(ctx, w.Bases, listed); err != nil {
		return loaded{}, err
	}
	top := c.byID[w.base()]
	for _, commit := range listed {
		top = c.add(commit, c.byID[repo.EmptyTree()])
		if top.ID == w.Tree {
			top.base = c.byID[w.base()]
			break
		}
		top.base, err = c.baseOf(ctx, top, w.Bases)
		if err != nil {
			return loaded{}, err
		}
	}
	return loaded{c, top}, nil
}

func (w *Work) parents() []git.ID { return append([]git.ID{w.Head}, w.Merging...) }

// pendingCommit is the content as the commit that it would make; none where it is committed.
func (w *Work) pendingCommit(ctx context.Context) ([]git.Commit, error) {
	if w.Tree == w.Head {
		return nil, nil
	}
	commit := git.Commit{ID: w.Tree, Changes: w.Changes}
	if w.Head == "" {
		return []git.Commit{commit}, nil
	}
	commit.Parents = w.parents()
	var err error
	if w.Head != w.base() {
		commit.Changes, err = w.matcher.repo.Changes(ctx, w.Head, w.Tree)
	}
	return []git.Commit{commit}, err
}

// addBases puts in the base, and the other commits of the trunk that the listed ones stand on.
func (c *Graph) addBases(ctx context.Context, bases []git.ID, listed []git.Commit) error {
	base, empty := bases[0], c.git.EmptyTree()
	known := map[git.ID]bool{base: true}
	var pairs []git.Pair
	hasRoot := false
	for _, commit := range listed {
		known[commit.ID], hasRoot = true, hasRoot || len(commit.Parents) == 0
		for _, parent := range commit.Parents {
			if !known[parent] {
				known[parent], pairs = true, append(pairs, git.Pair{From: base, To: parent})
			}
		}
	}
	var older []git.Commit
	if len(pairs) > 0 {
		changes, err := c.git.ChangesOf(ctx, pairs)
		if err != nil {
			return err
		}
		for i, pair := range pairs {
			older = append(older, git.Commit{ID: pair.To, Changes: changes[i]})
		}
	}
	if hasRoot && base != empty {
		changes, err := c.git.Changes(ctx, base, empty)
		if err != nil {
			return err
		}
		older = append(older, git.Commit{ID: empty, Changes: changes})
	}
	for _, commit := range append(older, git.Commit{ID: base}) {
		n := c.add(commit, nil)
		n.inBase, n.base = true, n
	}
	// The older commits' changes were taken from the base, so that any two commits of the graph can be compared.
	root := c.byID[base]
	for _, n := range c.commits[:root.Index] {
		n.from, n.depth = root, root.depth+1
		// Where there is just one base, it already contains every earlier one.
		if len(bases) == 1 && n.ID != empty {
			root.Parents = append(root.Parents, n)
		}
	}
	return nil
}

// baseOf is the base that a commit of the branch had.
func (c *Graph) baseOf(ctx context.Context, n *Node, bases []git.ID) (*Node, error) {
	first, newest := n.from.base, c.byID[bases[0]]
	switch {
	case !slices.ContainsFunc(n.Parents, func(parent *Node) bool { return parent.base != first }):
		return first, nil
	case slices.ContainsFunc(n.Parents, func(parent *Node) bool { return parent.base == newest }):
		return newest, nil
	}
	id, err := c.git.MergeBase(ctx, n.ID, bases...)
	return cmp.Or(c.byID[id], first), err
}
