package coverage

import (
	"maps"
	"slices"

	"parecer/internal/config"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// Node is a commit of a Graph.
type Node struct {
	ID       git.ID // a tree's, for content that is not committed
	Index    int    // parents come first; unrelated commits go by their dates, which may be equal or wrong
	Parents  []*Node
	Children []*Node
	Changes  []diff.Change // from the first parent
	Own      []diff.Change // its author's: for a merge, the files that differ from every parent's
	Settings string        // the blob of config.toml here
	SetUp    bool          // config.toml was added here or earlier

	from   *Node // what Changes start from; nil is the empty tree
	depth  int   // along from
	base   *Node // the nearest commit of the base that it contains
	inBase bool  // the branch's base has it, so its own history is not loaded
}

// First is the first parent; nil for a root.
func (n *Node) First() *Node {
	if len(n.Parents) == 0 {
		return nil
	}
	return n.Parents[0]
}

func (n *Node) isMerge() bool { return len(n.Parents) > 1 && !n.inBase }

// Graph holds commits in memory with their changes, a branch's or a whole history's, so that comparing two starts no process.
type Graph struct {
	git     Git
	commits []*Node
	byID    map[git.ID]*Node
}

func newGraph(repo Git) *Graph {
	return &Graph{git: repo, byID: map[git.ID]*Node{}}
}

// Commits lists the commits, parents first.
func (c *Graph) Commits() []*Node { return c.commits }

// Commit finds a commit; nil when there is none.
func (c *Graph) Commit(id git.ID) *Node { return c.byID[id] }

// add puts in a commit whose changes start from its first parent, or from root where it has none.
func (c *Graph) add(listed git.Commit, root *Node) *Node {
	n := &Node{ID: listed.ID, Index: len(c.commits), Changes: listed.Changes, Own: listed.Changes, from: root, depth: 1}
	for _, id := range listed.Parents {
		if parent := c.byID[id]; parent != nil {
			n.Parents, parent.Children = append(n.Parents, parent), append(parent.Children, n)
			n.SetUp = n.SetUp || parent.SetUp
		}
	}
	if first := n.First(); first != nil {
		n.from = first
	}
	if n.from != nil {
		n.depth, n.Settings = n.from.depth+1, n.from.Settings
	}
	if i := slices.IndexFunc(n.Changes, func(change diff.Change) bool { return change.Path == config.Path }); i >= 0 {
		n.Settings, n.SetUp = n.Changes[i].New.ID, true
	}
	c.commits, c.byID[n.ID] = append(c.commits, n), n
	return n
}

// idOf names a commit for git. nil is the empty tree.
func (c *Graph) idOf(n *Node) git.ID {
	if n == nil {
		return c.git.EmptyTree()
	}
	return n.ID
}

// Ancestry says, by index, which commits a commit contains. nil contains none.
func (c *Graph) Ancestry(of *Node) []bool {
	has := make([]bool, len(c.commits))
	if of == nil {
		return has
	}
	has[of.Index] = true
	for _, n := range slices.Backward(c.commits[:of.Index+1]) {
		for _, parent := range n.Parents {
			has[parent.Index] = has[parent.Index] || has[n.Index]
		}
	}
	return has
}

// Descent says, by index, which commits contain a commit.
func (c *Graph) Descent(of *Node) []bool {
	has := make([]bool, len(c.commits))
	has[of.Index] = true
	for _, n := range c.commits[of.Index:] {
		for _, parent := range n.Parents {
			has[n.Index] = has[n.Index] || has[parent.Index]
		}
	}
	return has
}

// Contains reports whether a commit is another, or has it among its ancestors.
func (c *Graph) Contains(n, other *Node) bool {
	onlyOther, _ := c.diverge(n, other)
	return len(onlyOther) == 0
}

// diverge lists the commits that b contains and a lacks, and the nearest ones that both contain. a may be nil.
//
// It visits the commits from the newest back, and marks each one's parents with the sides that reach it.
// It stops once every commit that is left to visit lies below a commit that both sides have.
func (c *Graph) diverge(a, b *Node) (onlyB, forks []*Node) {
	const inA, inB, belowFork = 1, 2, 4
	seen := map[*Node]int{}
	open, top := 0, 0 // open counts the commits to come that are not below a fork
	mark := func(n *Node, with int) {
		was := seen[n]
		seen[n], top = was|with, max(top, n.Index)
		switch {
		case was == 0 && with&belowFork == 0:
			open++
		case was != 0 && was&belowFork == 0 && with&belowFork != 0:
			open--
		}
	}
	mark(b, inB)
	if a != nil {
		mark(a, inA)
	}
	for i := top; open > 0; i-- {
		n := c.commits[i]
		has := seen[n]
		if has == 0 {
			continue
		}
		if has&belowFork == 0 {
			open--
		}
		switch has {
		case inB:
			onlyB = append(onlyB, n)
		case inA | inB:
			forks, has = append(forks, n), has|belowFork
		}
		for _, parent := range n.Parents {
			mark(parent, has)
		}
	}
	return onlyB, forks
}

// difference holds the changes between two commits, by path. It starts empty at the newer commit, and grows as the search
// steps back through history.
type difference map[string]diff.Change

// extend adds one more commit's changes, so that the difference starts one commit earlier.
func (d difference) extend(over []diff.Change) {
	for _, change := range over {
		if later, ok := d[change.Path]; ok {
			change.New = later.New
		}
		d.put(change)
	}
}

func (d difference) put(change diff.Change) {
	if change.Old == change.New {
		delete(d, change.Path)
	} else {
		d[change.Path] = change
	}
}

func (d difference) changes() []diff.Change { return slices.Collect(maps.Values(d)) }

func allChanges(n *Node) []diff.Change { return n.Changes }

// between is what git diff-tree would list for two commits, counting only the changes that changesOf gives.
// It walks both commits back until they meet. The result undoes the one side's changes, and makes the other's.
func between(from, to *Node, changesOf func(*Node) []diff.Change) difference {
	undone, done := difference{}, difference{}
	for from != to {
		if to == nil || from != nil && from.depth > to.depth {
			undone.extend(changesOf(from))
			from = from.from
		} else {
			done.extend(changesOf(to))
			to = to.from
		}
	}
	for file, back := range undone {
		change := diff.Change{Path: file, Old: back.New, New: back.Old}
		if forth, ok := done[file]; ok {
			change.New = forth.New
		}
		done.put(change)
	}
	return done
}
