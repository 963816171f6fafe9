package history

import (
	"context"
	"maps"
	"slices"

	"parecer/internal/config"
	"parecer/internal/diff"
	"parecer/internal/git"
)

// commit is a node of the history.
type commit struct {
	id       git.ID
	index    int // parents come first
	depth    int // along first parents
	parents  []*commit
	children []*commit
	changes  []diff.Change // from the first parent
	own      []diff.Change // its author's: for a merge, only what git did not merge by itself
	settings string        // the blob of config.toml here
	setUp    bool          // config.toml was added here or earlier

	due     bool // it needs a review
	covered bool
	folder  string // the story that it belongs to, where that can be told
}

func (c *commit) first() *commit {
	if len(c.parents) == 0 {
		return nil
	}
	return c.parents[0]
}

func (c *commit) unreviewed() bool { return c.due && !c.covered }

// graph is a whole history in memory, so that comparing two commits starts no process.
type graph struct {
	commits []*commit
	byID    map[git.ID]*commit
}

func readGraph(ctx context.Context, repo *git.Repo, tips []git.ID) (graph, error) {
	listed, err := repo.Graph(ctx, tips)
	if err != nil {
		return graph{}, err
	}
	g := graph{byID: make(map[git.ID]*commit, len(listed))}
	for _, c := range listed {
		g.add(c)
	}
	if !slices.ContainsFunc(g.commits, func(c *commit) bool { return len(c.parents) > 1 }) {
		return g, nil
	}
	merges, err := repo.Resolutions(ctx, tips)
	for _, merge := range merges {
		if c := g.byID[merge.ID]; c != nil {
			c.own = merge.Changes
		}
	}
	return g, err
}

func (g *graph) add(listed git.Commit) {
	c := &commit{id: listed.ID, index: len(g.commits), changes: listed.Changes, own: listed.Changes, depth: 1}
	for _, id := range listed.Parents {
		if parent := g.byID[id]; parent != nil {
			c.parents, parent.children = append(c.parents, parent), append(parent.children, c)
			c.setUp = c.setUp || parent.setUp
		}
	}
	if first := c.first(); first != nil {
		c.depth, c.settings = first.depth+1, first.settings
	}
	if i := slices.IndexFunc(c.changes, func(change diff.Change) bool { return change.Path == config.Path }); i >= 0 {
		c.settings, c.setUp = c.changes[i].New.ID, true
	}
	g.commits, g.byID[c.id] = append(g.commits, c), c
}

// ancestry says, by index, which commits a commit contains. nil contains none.
func (g graph) ancestry(of *commit) []bool {
	has := make([]bool, len(g.commits))
	if of == nil {
		return has
	}
	has[of.index] = true
	for _, c := range slices.Backward(g.commits[:of.index+1]) {
		for _, parent := range c.parents {
			has[parent.index] = has[parent.index] || has[c.index]
		}
	}
	return has
}

// difference is a raw tree difference, built by walking back from its newer end.
type difference map[string]diff.Change

// extend moves the older end back over one commit, and reports whether that changed a wanted path.
func (d difference) extend(over *commit, wanted func(diff.Change) bool) (moved bool) {
	for _, change := range over.changes {
		if !wanted(change) {
			continue
		}
		if later, ok := d[change.Path]; ok {
			change.New = later.New
		}
		d.put(change)
		moved = true
	}
	return moved
}

func (d difference) put(change diff.Change) {
	if change.Old == change.New {
		delete(d, change.Path)
	} else {
		d[change.Path] = change
	}
}

func (d difference) changes() []diff.Change { return slices.Collect(maps.Values(d)) }

// between is what git diff-tree would list for two commits. nil is the empty tree.
func between(from, to *commit) difference {
	all := func(diff.Change) bool { return true }
	undone, done := difference{}, difference{}
	for from != to {
		if to == nil || from != nil && from.depth > to.depth {
			undone.extend(from, all)
			from = from.first()
		} else {
			done.extend(to, all)
			to = to.first()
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
