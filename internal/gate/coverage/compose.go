package branch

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
	queued bool // a merge queue made the branch

	covers map[*Node]cover
	built  map[*Node]built
}

// cover says whether all of a commit's content is reviewed, and by which rounds, oldest first.
type cover struct {
	whole  bool
	rounds []*record.Round
}

// built is the reviewed part of a commit's content.
type built struct {
	tree      git.ID
	rounds    []*record.Round
	conflicts bool // some files had to start over from the trunk's version
}

// composer takes the rounds that may be used, oldest first.
func (state *State) composer(rounds []record.Round) (*composer, error) {
	work, err := state.commits()
	if err != nil {
		return nil, err
	}
	added := map[string]*Node{}
	for _, n := range slices.Backward(work.commits) {
		for _, dir := range roundsAdded(n) {
			if !n.outside {
				added[dir] = n
			}
		}
	}
	c := &composer{
		search: search{Coverage: work.Coverage, matcher: state.matcher}, top: work.top, queued: state.Queued(),
		covers: map[*Node]cover{}, built: map[*Node]built{},
	}
	for i := range slices.Backward(rounds) {
		c.claims = append(c.claims, claim{&rounds[i], cmp.Or(added[rounds[i].Dir], work.top)})
	}
	return c, nil
}

// coverOf reports whether a commit's content is reviewed.
func (c *composer) coverOf(ctx context.Context, n *Node) (cover, error) {
	if n.outside {
		return cover{whole: true}, nil
	}
	if known, ok := c.covers[n]; ok {
		return known, nil
	}
	// The ways that start no process come first.
	ways := []func(context.Context, *Node) (cover, error){c.bySpan(sameFiles), c.byParents, c.byMovedBase, c.bySpan(movedFiles), c.byParts, c.byRevert}
	if n != c.top && c.lastWork(n) != n {
		ways = ways[1:2] // its content is its parent's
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

// bySpan takes a reviewed change on top of reviewed content.
func (c *composer) bySpan(how effort) func(context.Context, *Node) (cover, error) {
	return func(ctx context.Context, n *Node) (cover, error) {
		var found cover
		_, err := c.find(ctx, n, how, func(offered span) (bool, error) {
			below, err := c.coverOf(ctx, offered.start)
			if below.whole {
				found = cover{true, joined(below.rounds, offered.rounds)}
			}
			return below.whole, err
		})
		return found, err
	}
}

// byParents takes a commit that adds nothing to reviewed parents.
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
		all.rounds = joined(all.rounds, one.rounds)
	}
	return all, nil
}

// byMovedBase takes the whole content of a round whose base has moved, or content that has gone back to the base's.
func (c *composer) byMovedBase(ctx context.Context, n *Node) (cover, error) {
	change := measured{n.ID, n.base.ID, c.paths.Content(between(n.base, n, c.coveredBy).changes())}
	if change.content.Empty() {
		return cover{whole: true}, nil
	}
	for _, claim := range c.claims {
		// A trial merge is dear, and a clean rebase keeps the number of paths.
		likely := n == c.top || claim.Changed == len(change.content.Changes) || git.ID(claim.Head) == n.ID
		if !likely {
			continue
		}
		whole, err := c.isWhole(ctx, change, claim.Round)
		if err != nil {
			return cover{}, err
		}
		if !whole {
			continue
		}
		fair, err := c.isFair(ctx, claim.Round, change.base)
		if err != nil {
			return cover{}, err
		}
		if fair {
			return cover{true, []*record.Round{claim.Round}}, nil
		}
	}
	return cover{}, nil
}

// byParts takes a merge in which one side brings, reviewed, the same work that the other has unreviewed.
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

// byRevert takes an exact revert among the pull requests of a merge queue, where it was a branch of its own.
func (c *composer) byRevert(ctx context.Context, n *Node) (cover, error) {
	if !c.queued {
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

// build gives the nearest thing to a commit's content that is all reviewed. The rest is what a round is sent.
func (c *composer) build(ctx context.Context, n *Node) (built, error) {
	covered, err := c.coverOf(ctx, n)
	if err != nil {
		return built{}, err
	}
	if covered.whole {
		return built{tree: n.ID, rounds: covered.rounds}, nil
	}
	// byParts has built each merge by now.
	if known, ok := c.built[n]; ok {
		return known, nil
	}
	made, err := c.buildCommit(ctx, n)
	c.built[n] = made
	return made, err
}

// buildCommit keeps a reviewed change that was put on top of unreviewed work, where it applies without that work.
func (c *composer) buildCommit(ctx context.Context, n *Node) (built, error) {
	if c.lastWork(n) != n {
		return c.build(ctx, n.from)
	}
	step, found, err := c.first(ctx, n)
	if err != nil {
		return built{}, err
	}
	if !found {
		return c.build(ctx, n.from)
	}
	below, err := c.build(ctx, step.start)
	if err != nil {
		return built{}, err
	}
	tree, clean, err := c.merge(ctx, step.start.ID, below.tree, n.ID)
	if err != nil {
		return built{}, err
	}
	if !clean {
		return c.build(ctx, n.from)
	}
	return built{tree, joined(below.rounds, step.rounds), below.conflicts}, nil
}

// buildMerge merges what is reviewed of each parent. A file in conflict starts
// from the trunk's version, so that its whole resolution is reviewed.
func (c *composer) buildMerge(ctx context.Context, n *Node) (built, error) {
	var all built
	tree, conflicts, err := c.combine(ctx, n, func(side *Node) (git.ID, error) {
		made, err := c.build(ctx, side)
		all.rounds, all.conflicts = joined(all.rounds, made.rounds), all.conflicts || made.conflicts
		return made.tree, err
	})
	if err != nil {
		return built{}, err
	}
	repo := c.Coverage.repo
	all.conflicts = all.conflicts || c.anyCovered(conflicts)
	all.tree, err = resetTo(ctx, repo, tree, repo.Tree(ctx, n.base.ID), conflicts)
	return all, err
}

// joined lists the rounds of both, each once.
func joined(earlier, later []*record.Round) []*record.Round {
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
