package report

import (
	"cmp"
	"context"
	"path"
	"slices"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/coverage"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// This file cuts a history into the ranges that verify would have been asked about: each landing on the trunk
// or a protected branch, and each branch that has not landed. Whether a range passes is for the gate to say.

// How far back the start of a landing is looked for, where no merge marks it.
const (
	maxSpan     = 500 // commits in one landing
	maxDistance = 50  // commits between a round's record and the work that it is about
	maxStarts   = 8   // starts that the gate is asked about
)

// work is a range of commits, with the gate's answer on it.
type work struct {
	head   *coverage.Node
	bases  []*coverage.Node        // the newest first
	has    map[*coverage.Node]bool // the commits between them
	own    []*coverage.Node        // those that no other work has, parents first
	landed bool

	rounds     []*entry // that it brought, oldest first
	folder     string   // of the story that it is about; "" where there is none
	branchName string
	branch.Assessment
	covered     []git.ID // the commits whose content passes, where the whole does not
	unavailable bool     // its records lie in another repository
}

// commitFacts are what the report has learned of one commit.
type commitFacts struct {
	work        *work
	rounds      []brought
	landed      bool // the trunk or a protected branch has it
	onLine      bool // it is among the first parents of such a branch
	covered     bool // it is part of content that the gate passes
	touchesCode bool
}

// brought is a round that a commit adds, with the folder that it has there. Its story may have been renamed since.
type brought struct {
	*entry
	dir string
}

// findWorks gives the landings, oldest first, and then the branches that have not landed.
func (a *analysis) findWorks(ctx context.Context, stories []*story) ([]*work, error) {
	a.noteCommits(stories)
	var works []*work
	for _, tip := range a.sharedTips {
		var waiting []brought // records that came after the work that they are about
		for top := tip; top != nil && a.facts[top.Index].work == nil; {
			w, below, err := a.landingAt(ctx, top, &waiting)
			if err != nil {
				return nil, err
			}
			works, top = append(works, w), below
		}
	}
	slices.SortFunc(works, func(x, y *work) int { return x.head.Index - y.head.Index })
	for _, tip := range a.workTips {
		if a.facts[tip.Index].landed || slices.Contains(a.recordTips, tip) {
			continue
		}
		w := a.rangeTo(tip, nil, func(n *coverage.Node) bool { return a.facts[n.Index].landed })
		if err := a.ask(ctx, w, nil); err != nil {
			return nil, err
		}
		a.keep(w, w)
		works = append(works, w)
	}
	return works, nil
}

func (a *analysis) noteCommits(stories []*story) {
	a.facts = make([]commitFacts, len(a.history.Commits()))
	for _, tip := range a.sharedTips {
		for n := tip; n != nil; n = n.First() {
			a.facts[n.Index].landed, a.facts[n.Index].onLine = true, true
		}
	}
	byName := map[string][]*entry{}
	a.apart = map[string][]brought{}
	for _, s := range stories {
		for _, e := range s.entries {
			byName[path.Base(e.Dir)] = append(byName[path.Base(e.Dir)], e)
			if e.apart {
				a.noteApart(e)
			}
		}
	}
	for _, rounds := range a.apart {
		slices.SortFunc(rounds, func(x, y brought) int { return byAge(x.entry, y.entry) })
	}
	for _, n := range slices.Backward(a.commits) {
		facts := &a.facts[n.Index]
		for _, parent := range n.Parents {
			a.facts[parent.Index].landed = a.facts[parent.Index].landed || facts.landed
		}
		for _, change := range n.Own {
			if path.Base(change.Path) != store.RoundFile || change.Old.Exists() {
				continue
			}
			dir := path.Dir(change.Path)
			namesakes := byName[path.Base(dir)]
			if len(namesakes) > 0 && !namesakes[0].apart {
				i := max(0, slices.IndexFunc(namesakes, func(e *entry) bool { return e.Dir == dir }))
				facts.rounds = append(facts.rounds, brought{namesakes[i], dir})
			}
		}
	}
}

// rangeTo is the work from a base, which may be nil, up to a commit. Any commit that isBase accepts ends it too.
func (a *analysis) rangeTo(head, base *coverage.Node, isBase func(*coverage.Node) bool) *work {
	w := &work{head: head, has: map[*coverage.Node]bool{}, landed: a.facts[head.Index].landed}
	// Commits are visited newest first, so each knows by then whether a base contains it.
	inHead, inBase, open := map[*coverage.Node]bool{head: true}, map[*coverage.Node]bool{base: true}, 1
	start := head.Index
	if base != nil {
		start = max(start, base.Index)
	}
	belowFork := map[*coverage.Node]bool{}
	for i := start; open > 0; i-- {
		n := a.history.Commits()[i]
		if inHead[n] {
			open--
			inBase[n] = inBase[n] || belowFork[n] || n != head && isBase != nil && isBase(n)
			switch {
			case !inBase[n]:
				w.has[n], w.own = true, append(w.own, n)
			case !belowFork[n]:
				w.bases = append(w.bases, n)
			}
		}
		for _, parent := range n.Parents {
			inBase[parent] = inBase[parent] || inBase[n]
			belowFork[parent] = belowFork[parent] || belowFork[n] || inBase[n] && inHead[n]
			if w.has[n] && !inHead[parent] {
				inHead[parent] = true
				open++
			}
		}
	}
	slices.Reverse(w.own)
	return w
}

// keep gives a work the commits of a range that have none yet, and notes which of them are covered.
func (a *analysis) keep(w, span *work) {
	w.own = slices.DeleteFunc(slices.Clone(span.own), func(n *coverage.Node) bool { return a.facts[n.Index].work != nil })
	for _, n := range w.own {
		a.facts[n.Index].work = w
	}
	for _, id := range w.covered {
		a.facts[a.history.Commit(id).Index].covered = true
	}
	for _, n := range slices.Backward(span.own) {
		facts := &a.facts[n.Index]
		facts.covered = facts.covered || w.Reviewed && w.has[n]
		for _, parent := range n.Parents {
			if span.has[parent] && facts.covered {
				a.facts[parent.Index].covered = true
			}
		}
	}
}

// landingAt finds the landing that ends at a commit of a shared branch, and the commit that it landed on.
func (a *analysis) landingAt(ctx context.Context, top *coverage.Node, waiting *[]brought) (w *work, below *coverage.Node, err error) {
	last, head, hints, err := a.lastWork(ctx, top)
	if err != nil {
		return nil, nil, err
	}
	late := slices.DeleteFunc(*waiting, func(b brought) bool { return b.added.Index > top.Index+maxDistance })
	*waiting = slices.Concat(late, hints)
	for _, start := range a.startsOf(last, *waiting) {
		w = a.rangeTo(head, start, nil)
		if err := a.ask(ctx, w, late); err != nil {
			return nil, nil, err
		}
		if w.Reviewed && len(w.Rounds) > 0 {
			*waiting = nil
			a.keep(w, a.rangeTo(top, start, nil))
			return w, start, nil
		}
	}
	if len(last.Parents) > 1 {
		w, err = a.mergeAt(ctx, last, top, *waiting)
		return w, last.First(), err
	}
	w = a.rangeTo(head, last.First(), nil)
	if err := a.ask(ctx, w, late); err != nil {
		return nil, nil, err
	}
	a.keep(w, a.rangeTo(top, last.First(), nil))
	return w, last.First(), nil
}

// lastWork goes back from a commit to the last that is a merge or needs a review. It also gives
// the rounds on code that came with or after that one, and the commit that brought the newest of them.
func (a *analysis) lastWork(ctx context.Context, top *coverage.Node) (last, head *coverage.Node, rounds []brought, err error) {
	for last = top; ; last = last.First() {
		for _, b := range a.facts[last.Index].rounds {
			if b.isAboutCode() {
				head, rounds = cmp.Or(head, last), append(rounds, b)
			}
		}
		r, err := a.rulesAt(ctx, last.First())
		if err != nil {
			return nil, nil, nil, err
		}
		if len(last.Parents) != 1 || a.facts[last.First().Index].work != nil || slices.ContainsFunc(last.Own, r.paths.Covers) {
			return last, cmp.Or(head, last), rounds, nil
		}
	}
}

// mergeAt judges a merge by the branch that it brought in, as verify saw that on the pull request.
func (a *analysis) mergeAt(ctx context.Context, merge, top *coverage.Node, late []brought) (*work, error) {
	// What another shared branch had, as when develop goes into main, is judged on that branch.
	isShared := func(n *coverage.Node) bool { return a.facts[n.Index].onLine && n != merge }
	whole := a.rangeTo(merge, merge.First(), isShared)
	w := whole
	if side := merge.Parents[1]; len(merge.Parents) == 2 && whole.has[side] {
		w = a.rangeTo(side, merge.First(), isShared)
		if err := a.ask(ctx, w, late); err != nil {
			return nil, err
		}
	}
	// The merge may have added something, or have been reviewed as a whole.
	if w != whole && w.Reviewed && len(merge.Own) == 0 {
		w.covered = append(w.covered, merge.ID)
	} else {
		if err := a.ask(ctx, whole, late); err != nil {
			return nil, err
		}
		if whole.Reviewed && !w.Reviewed {
			w = whole
		}
		if whole.Reviewed {
			w.covered, w.rounds = append(w.covered, merge.ID), whole.rounds
		}
	}
	w.unavailable = w.unavailable || a.isFromFork(merge)
	span := a.rangeTo(top, merge.First(), func(n *coverage.Node) bool { return n.Index < merge.Index && isShared(n) })
	a.keep(w, span)
	return w, nil
}

// startsOf lists the commits that a landing with no merge may have started from: a squash, a rebase or a fast-forward. A
// round says what its base was and how many files it was about, so those are the starts to ask about, longest first.
func (a *analysis) startsOf(last *coverage.Node, rounds []brought) (starts []*coverage.Node) {
	if len(last.Parents) == 0 || !isGated(last) {
		return nil
	}
	hints := a.hintsFor(last, rounds)
	sizes, oldest := map[int]bool{}, last.Index
	for _, e := range hints {
		sizes[e.Changed] = true
		oldest = min(oldest, cmp.Or(e.base, a.history.Commits()[0]).Index)
	}
	before, after := map[string]diff.Version{}, map[string]diff.Version{}
	changed := 0
	for n, span := last, 0; len(hints) > 0 && n.First() != nil && n.First().Index >= oldest && span < maxSpan; n, span = n.First(), span+1 {
		for _, change := range n.Changes {
			if !hints[0].rules.paths.Covers(change) {
				continue
			}
			if _, known := after[change.Path]; !known {
				before[change.Path], after[change.Path] = change.New, change.New
			}
			changed += one(change.Old != after[change.Path]) - one(before[change.Path] != after[change.Path])
			before[change.Path] = change.Old
		}
		if sizes[changed] {
			starts = append(starts, n.First())
		}
	}
	slices.Reverse(starts)
	if len(starts) > maxStarts {
		starts = slices.Delete(starts, maxStarts/2, len(starts)-maxStarts/2)
	}
	// A branch that merged the trunk in, and was then fast-forwarded, has its base off the first parents.
	for _, e := range hints {
		if base := e.base; base != nil && base.Index < last.Index && a.facts[base.Index].landed && !slices.Contains(starts, base) {
			starts = append(starts, base)
		}
	}
	return starts
}

// hintsFor picks the rounds that may be about the work up to a commit: the newest that came with it, or else the last before it.
func (a *analysis) hintsFor(last *coverage.Node, rounds []brought) []*entry {
	if len(last.Parents) > 1 && len(rounds) == 0 {
		return nil
	}
	// Work may have been taken back to what an earlier round passed.
	for n, distance := last, 0; len(rounds) == 0 && len(n.Parents) == 1 && distance < maxDistance; n, distance = n.First(), distance+1 {
		rounds = a.facts[n.First().Index].rounds
	}
	var hints []*entry
	for _, b := range slices.Concat(rounds, a.apartAbout(last.Changes, last)) {
		if b.passes && b.isAboutCode() {
			hints = append(hints, b.entry)
		}
	}
	slices.SortFunc(hints, func(x, y *entry) int { return byAge(y, x) })
	const most = 3
	return hints[:min(len(hints), most)]
}
