package branch

import (
	"cmp"
	"context"
	"slices"

	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
)

// commits is a branch's work: the commits after its bases, and the viewed content on top.
type commits struct {
	*Coverage
	top *Node
}

// load reads the branch's commits. What they stand on comes in as outside commits, measured from the base.
func (state *State) load(ctx context.Context) (commits, error) {
	repo := state.Repo
	uncommitted := proc.Ahead(func() ([]git.Commit, error) { return state.pendingCommit(ctx) })
	listed, err := repo.Changing(ctx, git.Range{Heads: state.Parents(), Bases: state.Bases})
	pending, pendingErr := uncommitted()
	if err := cmp.Or(err, pendingErr); err != nil {
		return commits{}, err
	}
	listed = append(listed, pending...)
	c := newCoverage(repo)
	if err := c.addOutside(ctx, state.Bases, listed); err != nil {
		return commits{}, err
	}
	top := c.byID[state.Base]
	for _, commit := range listed {
		top = c.add(commit, c.byID[repo.EmptyTree()])
		if top.ID == state.Tree.ID {
			top.base = c.byID[state.Base]
			break
		}
		top.base, err = c.baseOf(ctx, top, state.Bases)
		if err != nil {
			return commits{}, err
		}
	}
	return commits{c, top}, nil
}

// pendingCommit is the viewed content as the commit that it would make; none where it is committed.
func (state *State) pendingCommit(ctx context.Context) ([]git.Commit, error) {
	if state.Tree.ID == state.Head {
		return nil, nil
	}
	commit := git.Commit{ID: state.Tree.ID, Changes: state.Changes}
	if state.Head == "" {
		return []git.Commit{commit}, nil
	}
	commit.Parents = state.Parents()
	var err error
	if state.Head != state.Base {
		commit.Changes, err = state.Repo.Changes(ctx, state.Head, state.Tree.ID)
	}
	return []git.Commit{commit}, err
}

// addOutside puts in the base, and the other commits of the trunk that the listed ones stand on.
func (c *Coverage) addOutside(ctx context.Context, bases []git.ID, listed []git.Commit) error {
	base, empty := bases[0], c.repo.EmptyTree()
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
		changes, err := c.repo.ChangesOf(ctx, pairs)
		if err != nil {
			return err
		}
		for i, pair := range pairs {
			older = append(older, git.Commit{ID: pair.To, Changes: changes[i]})
		}
	}
	if hasRoot && base != empty {
		changes, err := c.repo.Changes(ctx, base, empty)
		if err != nil {
			return err
		}
		older = append(older, git.Commit{ID: empty, Changes: changes})
	}
	for _, commit := range append(older, git.Commit{ID: base}) {
		n := c.add(commit, nil)
		n.outside, n.shared, n.base = true, true, n
	}
	root := c.byID[base]
	for _, n := range c.commits[:root.Index] {
		n.from, n.depth = root, root.depth+1
		// An only base contains all the others.
		if len(bases) == 1 && n.ID != empty {
			root.Parents = append(root.Parents, n)
		}
	}
	return nil
}

// baseOf is the base that a commit of the branch had.
func (c *Coverage) baseOf(ctx context.Context, n *Node, bases []git.ID) (*Node, error) {
	first, newest := n.from.base, c.byID[bases[0]]
	switch {
	case !slices.ContainsFunc(n.Parents, func(parent *Node) bool { return parent.base != first }):
		return first, nil
	case slices.ContainsFunc(n.Parents, func(parent *Node) bool { return parent.base == newest }):
		return newest, nil
	}
	id, err := c.repo.MergeBase(ctx, n.ID, bases...)
	return cmp.Or(c.byID[id], first), err
}
