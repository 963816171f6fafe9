package coverage

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// maxDistance is how many commits may lie between a round's content and its record.
const maxDistance = 50

// History loads every commit of the tips, with one process. shared are the trunk and the protected branches.
func History(ctx context.Context, repo Git, tips []git.ID, shared []git.Ref) (*Graph, error) {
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
	c.Share(shared)
	return c, nil
}

// Share says where the trunk and the protected branches end, in place of the project's tips.
func (c *Graph) Share(tips []git.Ref) {
	for _, n := range c.commits {
		n.shared, n.base = false, nil
	}
	for _, tip := range tips {
		for n := c.byID[tip.ID]; n != nil && !n.shared; n = n.First() {
			n.shared, n.base = true, n
		}
	}
	for _, n := range c.commits {
		for _, parent := range n.Parents {
			if parent.base != nil && (n.base == nil || n.base.Index < parent.base.Index) {
				n.base = parent.base
			}
		}
	}
}

// judgement is one Judge under way.
type judgement struct {
	*Graph
	pathsAt  func(*Node) (gate.Paths, error)
	matchers map[string]*matcher // by the blob of config.toml
	near     map[*Node][]candidate
	reached  map[*Node]bool
}

// Judge marks which commits of a History need a review, and which of the passing rounds covers each.
// pathsAt gives the exempt list of a commit; nil is the empty tree. Going back from each tip, a
// span is stepped over whole, and only the rounds near a commit are tried, so the cost is linear.
func (c *Graph) Judge(ctx context.Context, passing []record.Round, pathsAt func(*Node) (gate.Paths, error)) error {
	j := judgement{c, pathsAt, map[string]*matcher{}, c.candidatesNear(passing), map[*Node]bool{}}
	for _, n := range slices.Backward(c.commits) {
		if err := j.judge(ctx, n); err != nil {
			return err
		}
	}
	return nil
}

func (j judgement) judge(ctx context.Context, n *Node) error {
	// What came before the commit that added config.toml, and that commit, are not ours to judge.
	if !slices.ContainsFunc(n.Parents, func(parent *Node) bool { return parent.SetUp }) {
		j.reach(n.Parents...)
		return nil
	}
	here, err := j.searchAt(j.rulesOf(n), false)
	if err != nil {
		return err
	}
	n.Due = slices.ContainsFunc(n.Own, here.paths.Covers)
	if len(n.Children) > 0 && !j.reached[n] {
		return nil // it lies inside a span
	}
	if n.Round == nil && (n.Due || n.isMerge()) {
		found, err := j.cover(ctx, n, sameFiles)
		if err != nil {
			return err
		}
		if found {
			return nil
		}
	}
	if n.isMerge() {
		clean, err := here.addsNothing(ctx, n)
		if err != nil {
			return err
		}
		n.Due = !clean
	}
	// A clean merge of a branch that is itself unreviewed may still be what a round saw.
	if n.Round == nil && (n.Due || n.isMerge() && !n.shared) {
		found, err := j.cover(ctx, n, movedFiles)
		if err != nil {
			return err
		}
		if found {
			return nil
		}
	}
	if n.Unreviewed() || slices.ContainsFunc(n.Own, func(change diff.Change) bool { return !change.New.Exists() && gate.InSpecFolder(change.Path) }) {
		undone, err := here.revertOf(ctx, n)
		if err != nil {
			return err
		}
		n.Reverts, n.Due, j.removed = undone.exact, n.Due && !undone.exact, append(j.removed, undone.removed...)
	}
	j.reach(n.Parents...)
	return nil
}

func (j judgement) reach(commits ...*Node) {
	for _, n := range commits {
		j.reached[n] = true
	}
}

// rulesOf is the commit whose exempt list judges a commit: its base, so that a branch cannot exempt its own work.
func (j judgement) rulesOf(n *Node) *Node {
	if !n.shared && n.base != nil && n.base.SetUp {
		return n.base
	}
	return n.from
}

func (j judgement) searchAt(rules *Node, formerly bool) (search, error) {
	settings := cmp.Or(rules, &Node{}).Settings + strconv.FormatBool(formerly)
	if j.matchers[settings] == nil {
		paths, err := j.pathsAt(rules)
		if err != nil {
			return search{}, err
		}
		if formerly {
			paths = paths.Formerly()
		}
		j.matchers[settings] = newMatcher(j.git, paths)
	}
	return search{Graph: j.Graph, matcher: j.matchers[settings]}, nil
}

// cover marks the commits of a span that ends at a commit, and reports whether there is one.
func (j judgement) cover(ctx context.Context, end *Node, how effort) (bool, error) {
	// A round's fingerprint was taken under the exempt list of its own base.
	var searches []search
	for _, c := range j.near[end] {
		s, err := j.searchAt(cmp.Or(j.byID[git.ID(c.Base)], j.rulesOf(end)), !c.CoversInstructions)
		if err != nil {
			return false, err
		}
		i := slices.IndexFunc(searches, func(other search) bool { return other.matcher == s.matcher })
		if i < 0 {
			i, searches = len(searches), append(searches, s)
		}
		searches[i].candidates = append(searches[i].candidates, c)
	}
	for _, s := range searches {
		found, err := s.find(ctx, end, how, func(offered span) (bool, error) {
			inside, _ := j.diverge(offered.start, end)
			for _, n := range inside {
				n.Round = cmp.Or(n.Round, offered.rounds[len(offered.rounds)-1])
			}
			j.reach(offered.start)
			return true, nil
		})
		if err != nil {
			return false, err
		}
		if found {
			return true, nil
		}
	}
	return false, nil
}

// candidatesNear gives each commit the rounds whose records came shortly before or after it, newest first.
func (c *Graph) candidatesNear(passing []record.Round) map[*Node][]candidate {
	byName := map[string][]*record.Round{}
	for i, round := range passing {
		byName[round.Name()] = append(byName[round.Name()], &passing[i])
	}
	near := map[*Node][]candidate{}
	for _, added := range slices.Backward(c.commits) {
		// A round is found by its name, since its folder may have been moved.
		for _, dir := range roundsAdded(added) {
			for _, round := range byName[path.Base(dir)] {
				for _, n := range around(added) {
					near[n] = append(near[n], candidate{round, added})
				}
			}
		}
	}
	return near
}

// around lists a commit and those just after and just before it.
func around(n *Node) []*Node {
	found := []*Node{n}
	for i := 0; i < len(found) && len(found) <= maxDistance; i++ {
		for _, child := range found[i].Children {
			if child.from == found[i] {
				found = append(found, child)
			}
		}
	}
	for before, i := n.from, 0; before != nil && i < maxDistance; before, i = before.from, i+1 {
		found = append(found, before)
	}
	return found
}

// RemovedByReverts lists the files that exact reverts have taken away. Call Judge first, which finds them.
func (c *Graph) RemovedByReverts() []string { return c.removed }
