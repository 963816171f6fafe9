package report

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sync"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/coverage"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// This file cuts a history into the ranges that verify would have been asked about: each landing on the trunk
// or a protected branch, and each branch that has not landed. Whether a range passes is for the gate to say.

// These limit the search for the start of a landing that no merge marks.
const (
	maxSpan     = 500 // commits in one landing
	maxDistance = 50  // commits between a round's record and the work that it is about
	maxStarts   = 8   // starts that the gate is asked about
)

// work is a range of commits, with the gate's answer on it.
type work struct {
	head   *coverage.Node
	bases  []*coverage.Node        // the commits that it starts from, newest first
	has    map[*coverage.Node]bool // the commits after the bases, up to the head
	own    []*coverage.Node        // the commits that are counted with this work and no other, parents first
	landed bool                    // a shared branch has it

	rounds     []*entry // oldest first
	folder     string   // of the story that it is about; "" where there is none
	branchName string
	branch.Assessment
	covered     []git.ID // if the whole work does not pass, the commits up to which it does
	unavailable bool     // its records lie in another repository
}

// commitFacts are what the report has learned of one commit.
type commitFacts struct {
	work        *work        // the work that it is counted with
	rounds      []addedRound // the rounds whose records it adds
	covered     bool         // it is part of content that the gate passes
	touchesCode bool
}

// addedRound is a round with the folder in which a commit added it. The story's folder may have been renamed since.
type addedRound struct {
	*entry
	dir string
}

// findWorks cuts the history into works, and has the gate judge each. It walks each shared branch backwards, one landing
// at a time, and then takes each branch that has not landed as a whole.
func (a *analysis) findWorks(ctx context.Context) error {
	a.indexRounds()
	a.works = nil
	for _, tip := range a.sharedTips {
		var waiting []addedRound // rounds whose work has not been found yet, because it was committed before their records
		for top := tip; top != nil && a.facts[top.Index].work == nil; {
			w, below, err := a.landingAt(ctx, top, &waiting)
			if err != nil {
				return err
			}
			a.works, top = append(a.works, w), below
		}
	}
	slices.SortFunc(a.works, func(x, y *work) int { return x.head.Index - y.head.Index })
	for _, tip := range a.workTips {
		if a.landed[tip] || slices.Contains(a.recordTips, tip) {
			continue
		}
		w := a.rangeTo(tip, nil, func(n *coverage.Node) bool { return a.landed[n] })
		if err := a.ask(ctx, w, nil); err != nil {
			return err
		}
		a.assign(w, w)
		a.works = append(a.works, w)
	}
	return nil
}

// indexRounds starts the facts afresh. It lists each round under the commits that add it, or, for a round of the records
// branch, under the files that it names.
func (a *analysis) indexRounds() {
	a.facts, a.apartByFile = make([]commitFacts, len(a.history.Commits())), map[string][]addedRound{}
	byName := map[string][]*entry{}
	for _, e := range a.entries() {
		byName[path.Base(e.Dir)] = append(byName[path.Base(e.Dir)], e)
		if e.apart {
			for _, file := range e.Paths() {
				a.apartByFile[file] = append(a.apartByFile[file], addedRound{e, e.Dir})
			}
		}
	}
	for file, rounds := range a.apartByFile {
		a.apartByFile[file] = oldestFirst(rounds)
	}
	for n, change := range ownChanges(a.commits) {
		if path.Base(change.Path) != store.RoundFile || change.Old.Exists() {
			continue
		}
		// If no round has this folder any more, its story was renamed, and the round is found by its own name.
		dir := path.Dir(change.Path)
		if sameName := byName[path.Base(dir)]; len(sameName) > 0 && !sameName[0].apart {
			i := max(0, slices.IndexFunc(sameName, func(e *entry) bool { return e.Dir == dir }))
			a.facts[n.Index].rounds = append(a.facts[n.Index].rounds, addedRound{sameName[i], dir})
		}
	}
}

// rangeTo is the work that a head has and a base lacks, as in "git log base..head". The base may be nil. Any commit that
// isBase accepts counts as a base too.
func (a *analysis) rangeTo(head, base *coverage.Node, isBase func(*coverage.Node) bool) *work {
	w := &work{head: head, has: map[*coverage.Node]bool{}, landed: a.landed[head]}
	// Commits are visited newest first, so a commit's children have been visited before it. open counts the commits of
	// inHead that are still to be visited.
	inHead, inBase, open := map[*coverage.Node]bool{head: true}, map[*coverage.Node]bool{base: true}, 1
	start := head.Index
	if base != nil {
		start = max(start, base.Index)
	}
	belowFork := map[*coverage.Node]bool{} // the ancestors of the work's bases, which are no bases themselves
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

// assign gives a work those commits of a span that belong to no work yet, and notes which of them are covered. The span is
// the work's own range, and may go on to later commits that needed no review.
func (a *analysis) assign(w, span *work) {
	w.own = filter(span.own, func(n *coverage.Node) bool { return a.facts[n.Index].work == nil })
	for _, n := range w.own {
		a.facts[n.Index].work = w
	}
	for _, id := range w.covered {
		a.facts[a.history.Commit(id).Index].covered = true
	}
	// The content of a covered commit includes that of its parents, so they are covered too.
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

// landingAt finds the landing that ends at a commit of a shared branch, and the commit that it landed on. It tries each
// likely start, and takes the first from which the gate passes the work. If there is none, the landing is one merge, or one
// commit.
func (a *analysis) landingAt(ctx context.Context, top *coverage.Node, waiting *[]addedRound) (w *work, below *coverage.Node, err error) {
	last, head, rounds := a.lastWork(top)
	late := slices.DeleteFunc(*waiting, func(b addedRound) bool { return b.added.Index > top.Index+maxDistance })
	*waiting = slices.Concat(late, rounds)
	for _, start := range a.startsOf(last, *waiting) {
		w = a.rangeTo(head, start, nil)
		if err := a.ask(ctx, w, late); err != nil {
			return nil, nil, err
		}
		if w.Reviewed && len(w.Rounds) > 0 {
			*waiting = nil
			a.assign(w, a.rangeTo(top, start, nil))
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
	a.assign(w, a.rangeTo(top, last.First(), nil))
	return w, last.First(), nil
}

// lastWork goes back from top to the last commit that is a merge or needs a review. The commits after that one may add
// its records, so it also gives the rounds on code that it passed, and as head the newest commit that adds one.
func (a *analysis) lastWork(top *coverage.Node) (last, head *coverage.Node, rounds []addedRound) {
	for last = top; ; last = last.First() {
		for _, b := range a.facts[last.Index].rounds {
			if b.isAboutCode() {
				head, rounds = cmp.Or(head, last), append(rounds, b)
			}
		}
		needsReview := slices.ContainsFunc(last.Own, a.rulesAt(last.First()).paths.Covers)
		if needsReview || len(last.Parents) != 1 || a.facts[last.First().Index].work != nil {
			return last, cmp.Or(head, last), rounds
		}
	}
}

// mergeAt judges a merge by the branch that it brought in, as verify saw that on the pull request.
func (a *analysis) mergeAt(ctx context.Context, merge, top *coverage.Node, late []addedRound) (*work, error) {
	// What another shared branch had, as when develop goes into main, is judged on that branch.
	isShared := func(n *coverage.Node) bool { return a.firstParents[n] && n != merge }
	whole := a.rangeTo(merge, merge.First(), isShared)
	w := whole
	if side := merge.Parents[1]; len(merge.Parents) == 2 && whole.has[side] {
		w = a.rangeTo(side, merge.First(), isShared)
		if err := a.ask(ctx, w, late); err != nil {
			return nil, err
		}
	}
	// If the branch passes and the merge adds nothing, the merge is covered. Otherwise the gate is asked about the merge as
	// a whole, since that may be what was reviewed.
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
	a.assign(w, span)
	return w, nil
}

// startsOf lists the commits that a landing may have started from, where a squash, a rebase or a fast-forward left no merge
// to show it. A round records its base and how many files it was about. So the likely starts are that base, and the commits
// that differ from the last one in that many files. The longest range comes first.
func (a *analysis) startsOf(last *coverage.Node, rounds []addedRound) (starts []*coverage.Node) {
	if len(last.Parents) == 0 || !afterSetUp(last) {
		return nil
	}
	nearby := a.roundsNear(last, rounds)
	sizes, oldest := map[int]bool{}, last.Index
	for _, e := range nearby {
		sizes[e.Changed] = true
		oldest = min(oldest, cmp.Or(e.base, a.history.Commits()[0]).Index)
	}
	// Walking back, changed counts the files that differ between the parent of n (before) and the last commit (after).
	before, after := map[string]diff.Version{}, map[string]diff.Version{}
	changed := 0
	for n, span := last, 0; len(nearby) > 0 && n.First() != nil && n.First().Index >= oldest && span < maxSpan; n, span = n.First(), span+1 {
		for _, change := range n.Changes {
			if !nearby[0].rules.paths.Covers(change) {
				continue
			}
			if _, known := after[change.Path]; !known {
				before[change.Path], after[change.Path] = change.New, change.New
			}
			changed += countIf(change.Old != after[change.Path]) - countIf(before[change.Path] != after[change.Path])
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
	for _, e := range nearby {
		if base := e.base; base != last && a.landed[base] && !slices.Contains(starts, base) && a.history.Contains(last, base) {
			starts = append(starts, base)
		}
	}
	return starts
}

// roundsNear picks the newest passing rounds that may be about the work up to a commit. They are those that came with it, or
// else the last ones before it.
func (a *analysis) roundsNear(last *coverage.Node, rounds []addedRound) []*entry {
	if len(last.Parents) > 1 && len(rounds) == 0 {
		return nil
	}
	// A commit with no round may have gone back to content that an earlier round passed.
	for n, distance := last, 0; len(rounds) == 0 && len(n.Parents) == 1 && distance < maxDistance; n, distance = n.First(), distance+1 {
		rounds = a.facts[n.First().Index].rounds
	}
	var nearby []*entry
	for _, b := range slices.Concat(rounds, a.apartAbout(last.Changes, last)) {
		if b.passes && b.isAboutCode() {
			nearby = append(nearby, b.entry)
		}
	}
	// A round that began on another shared branch is the least likely, however new it is.
	isBelow := sync.OnceValue(func() []bool { return a.history.Ancestry(last) })
	elsewhere := func(e *entry) int { return countIf(e.apart && e.base != nil && !isBelow()[e.base.Index]) }
	slices.SortFunc(nearby, func(x, y *entry) int { return cmp.Or(elsewhere(x)-elsewhere(y), byAge(y, x)) })
	const most = 3
	return nearby[:min(len(nearby), most)]
}
