package coverage

import (
	"cmp"
	"context"
	"slices"

	"parecer/internal/record"
	"parecer/internal/sys/git"
)

// composer works out how much of a branch git can make, with no conflict, from changes that have passed.
type composer struct {
	search
	top    *Node
	joined bool // see Range.Joined

	covers map[*Node]cover
	built  map[*Node]reviewedPart
}

// cover says whether all of a commit's content is reviewed, and by which rounds, oldest first.
type cover struct {
	whole  bool
	rounds []*record.Round
}

// reviewedPart is as much of a commit's content as can be made from reviewed changes.
type reviewedPart struct {
	tree      git.ID
	rounds    []*record.Round
	conflicts bool // some files had to start over from the trunk's version
}

// composer takes the rounds that may be used, oldest first.
func (w *Work) composer(rounds []record.Round) (*composer, error) {
	work, err := w.graph()
	if err != nil {
		return nil, err
	}
	added := map[string]*Node{}
	for _, n := range slices.Backward(work.commits) {
		for _, dir := range roundsAdded(n) {
			if !n.inBase {
				added[dir] = n
			}
		}
	}
	c := &composer{
		search: search{Graph: work.Graph, matcher: w.matcher}, top: work.top, joined: w.Joined,
		covers: map[*Node]cover{}, built: map[*Node]reviewedPart{},
	}
	for i := range slices.Backward(rounds) {
		c.candidates = append(c.candidates, candidate{&rounds[i], cmp.Or(added[rounds[i].Dir], work.top)})
	}
	return c, nil
}

// coverOf reports whether a commit's content is reviewed.
func (c *composer) coverOf(ctx context.Context, n *Node) (cover, error) {
	if n.inBase {
		return cover{whole: true}, nil
	}
	if known, ok := c.covers[n]; ok {
		return known, nil
	}
	// Any one of these rules is enough. Those that start no process come first.
	ways := []func(context.Context, *Node) (cover, error){c.bySpan(sameFiles), c.byParents, c.byMovedBase, c.bySpan(movedFiles), c.byParts, c.byRevert}
	if n != c.top && c.lastWork(n) != n {
		// This commit changes no reviewable file, so it is covered if its parent is.
		ways = []func(context.Context, *Node) (cover, error){c.byParents}
	}
	var found cover
	for i := 0; i < len(ways) && !found.whole; i++ {
		var err error
		found, err = ways[i](ctx, n)
		if err != nil {
			return cover{}, err
		}
	}
	c.covers[n] = found
	return found, nil
}

// bySpan covers a commit at which a reviewed run of commits ends, if the commit before that run is covered too.
func (c *composer) bySpan(how effort) func(context.Context, *Node) (cover, error) {
	return func(ctx context.Context, n *Node) (cover, error) {
		var found cover
		_, err := c.find(ctx, n, how, func(offered span) (bool, error) {
			below, err := c.coverOf(ctx, offered.start)
			if below.whole {
				found = cover{true, union(below.rounds, offered.rounds)}
			}
			return below.whole, err
		})
		return found, err
	}
}

// byParents covers a commit that adds nothing to parents that are covered.
func (c *composer) byParents(ctx context.Context, n *Node) (cover, error) {
	if !n.isMerge() && c.lastWork(n) == n {
		return cover{}, nil
	}
	below, err := c.coverOfParents(ctx, n)
	if err != nil {
		return cover{}, err
	}
	if !below.whole {
		return cover{}, nil
	}
	below.whole, err = c.addsNothing(ctx, n)
	return below, err
}

func (c *composer) coverOfParents(ctx context.Context, n *Node) (cover, error) {
	all := cover{whole: true}
	for _, parent := range n.Parents {
		one, err := c.coverOf(ctx, parent)
		if err != nil {
			return cover{}, err
		}
		if !one.whole {
			return cover{}, nil
		}
		all.rounds = union(all.rounds, one.rounds)
	}
	return all, nil
}

// byMovedBase covers a commit that was rebased after its review: a round saw its whole change on an earlier base. It also
// covers a commit whose content is the base's again.
func (c *composer) byMovedBase(ctx context.Context, n *Node) (cover, error) {
	change := netChange{n.ID, n.base.ID, c.paths.Content(between(n.base, n, c.coveredBy).changes())}
	if change.content.Empty() {
		return cover{whole: true}, nil
	}
	for _, candidate := range c.candidates {
		// A trial merge starts processes, so it is tried only where it is likely to match. A clean rebase keeps the number of paths.
		likely := n == c.top || candidate.Changed == len(change.content.Changes) || git.ID(candidate.Head) == n.ID
		if !likely {
			continue
		}
		whole, err := c.isWhole(ctx, change, candidate.Round)
		if err != nil {
			return cover{}, err
		}
		if !whole {
			continue
		}
		asked, err := c.askedBaseReviewers(ctx, candidate.Round, change.base)
		if err != nil {
			return cover{}, err
		}
		if asked {
			return cover{true, []*record.Round{candidate.Round}}, nil
		}
	}
	return cover{}, nil
}

// byParts covers a merge in which one side brings, reviewed, the same work that the other has unreviewed.
func (c *composer) byParts(ctx context.Context, n *Node) (cover, error) {
	if !n.isMerge() {
		return cover{}, nil
	}
	made, err := c.buildMerge(ctx, n)
	if err != nil {
		return cover{}, err
	}
	c.built[n] = made
	if made.conflicts {
		return cover{}, nil
	}
	whole, err := c.alike(ctx, made.tree, n.ID)
	return cover{whole, made.rounds}, err
}

// byRevert covers an exact revert among the pull requests of a merge queue, where it was a branch of its own.
func (c *composer) byRevert(ctx context.Context, n *Node) (cover, error) {
	if !c.joined {
		return cover{}, nil
	}
	undone, err := c.revertOf(ctx, n)
	if err != nil {
		return cover{}, err
	}
	if !undone.exact {
		return cover{}, nil
	}
	return c.coverOfParents(ctx, n)
}

// build puts together as much of a commit's content as has been reviewed. The next round is sent the difference between that
// and the real content.
func (c *composer) build(ctx context.Context, n *Node) (reviewedPart, error) {
	covered, err := c.coverOf(ctx, n)
	if err != nil {
		return reviewedPart{}, err
	}
	if covered.whole {
		return reviewedPart{tree: n.ID, rounds: covered.rounds}, nil
	}
	// coverOf has called byParts, which leaves the reviewed part of each merge here.
	if known, ok := c.built[n]; ok {
		return known, nil
	}
	made, err := c.buildCommit(ctx, n)
	c.built[n] = made
	return made, err
}

// buildCommit keeps a reviewed change that was put on top of unreviewed work, where it applies without that work.
func (c *composer) buildCommit(ctx context.Context, n *Node) (reviewedPart, error) {
	if c.lastWork(n) != n {
		return c.build(ctx, n.from)
	}
	step, found, err := c.first(ctx, n)
	if err != nil {
		return reviewedPart{}, err
	}
	if !found {
		return c.build(ctx, n.from)
	}
	below, err := c.build(ctx, step.start)
	if err != nil {
		return reviewedPart{}, err
	}
	tree, clean, err := c.merge(ctx, step.start.ID, below.tree, n.ID)
	if err != nil {
		return reviewedPart{}, err
	}
	if !clean {
		return c.build(ctx, n.from)
	}
	return reviewedPart{tree, union(below.rounds, step.rounds), below.conflicts}, nil
}

// buildMerge merges what is reviewed of each parent. A file in conflict starts
// from the trunk's version, so that its whole resolution is reviewed.
func (c *composer) buildMerge(ctx context.Context, n *Node) (reviewedPart, error) {
	var all reviewedPart
	tree, conflicts, err := c.combine(ctx, n, func(side *Node) (git.ID, error) {
		made, err := c.build(ctx, side)
		all.rounds, all.conflicts = union(all.rounds, made.rounds), all.conflicts || made.conflicts
		return made.tree, err
	})
	if err != nil {
		return reviewedPart{}, err
	}
	repo := c.repo
	all.conflicts = all.conflicts || c.anyCovered(conflicts)
	all.tree, err = resetTo(ctx, repo, tree, repo.Tree(ctx, n.base.ID), conflicts)
	return all, err
}

// union lists the rounds of both, each once.
func union(earlier, later []*record.Round) []*record.Round {
	all := slices.Clone(earlier)
	for _, round := range later {
		if !slices.Contains(all, round) {
			all = append(all, round)
		}
	}
	return all
}

func byAge(a, b *record.Round) int {
	return cmp.Or(a.Created.Compare(b.Created), a.Sequence-b.Sequence, cmp.Compare(a.Dir, b.Dir))
}
