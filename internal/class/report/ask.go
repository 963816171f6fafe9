package report

import (
	"cmp"
	"context"
	"path"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// ask gets the gate's answer on a work. The gate is shown the rounds that the work's commits add, and the late ones, whose
// records were committed after it.
func (a *analysis) ask(ctx context.Context, w *work, late []addedRound) error {
	rounds := slices.Clone(late)
	var changes []diff.Change
	for _, n := range w.own {
		rounds = append(rounds, a.facts[n.Index].rounds...)
		changes = append(changes, n.Own...)
	}
	if !afterSetUp(w.head) && len(rounds) == 0 {
		return nil // There was no gate yet.
	}
	var held []addedRound
	if candidates := a.apartAbout(changes, w.head); len(candidates) > 0 {
		// No commit says which rounds of the records branch are this work's, so the gate is asked which of them it can use.
		state, err := a.assess(ctx, w, slices.Concat(rounds, candidates), changes)
		if err != nil {
			return err
		}
		if held, err = a.heldBy(w, state, candidates); err != nil {
			return err
		}
		rounds = append(rounds, a.usedBy(w, candidates)...)
		held = append(held, a.squashedInto(w, state, slices.Concat(rounds, held), candidates)...)
		// A work that passes is not shown other branches' rounds, which could make it count as another story's.
		if !w.Reviewed {
			rounds = append(rounds, held...)
		}
	}
	w.landed = w.landed && !a.endsAtDeadline(ctx, w, rounds)
	w.unavailable = a.project.RecordsApart() && len(a.recordTips) == 0 && len(rounds) == 0
	w.rounds = nil
	for _, b := range oldestFirst(slices.Concat(rounds, held)) {
		w.rounds = append(w.rounds, b.entry)
	}
	_, err := a.assess(ctx, w, rounds, changes)
	return err
}

// assess shows the gate a work with some rounds, and stores the answer in the work. It gives the gate's view of the work.
func (a *analysis) assess(ctx context.Context, w *work, rounds []addedRound, changes []diff.Change) (branch.State, error) {
	rounds = oldestFirst(rounds)
	r := a.rulesOf(w)
	past := branch.Past{Git: a.history.Within(w.own), Head: w.head.ID, Paths: r.paths, Panels: a.panels}
	for _, tip := range a.recordTips {
		past.Apart = append(past.Apart, a.treeAt(ctx, tip))
	}
	for _, base := range w.bases {
		past.Bases = append(past.Bases, base.ID)
	}
	if len(w.bases) == 0 {
		past.Bases = []git.ID{a.repo.EmptyTree()}
	}
	for _, b := range rounds {
		if b.review.Result != Altered {
			round := b.Round
			round.Dir = b.dir
			past.Rounds = append(past.Rounds, round)
		}
	}
	project := branch.New(a.repo, r.enforced, nil, "")
	a.findStoryOf(ctx, w, rounds, changes)
	if !project.IsShared(w.branchName) {
		past.Branch = w.branchName
	}
	// A branch that has not landed may be unfinished, so it is judged like a push, and not like a pull request.
	stage := gate.Push
	if w.landed {
		stage = gate.Verify
	}
	// The gate is asked the quick way first. The slow way is needed only if that fails and there are rounds, which might
	// then pass.
	for past.Quick = true; ; past.Quick = false {
		state, err := project.Then(ctx, past)
		if err != nil {
			return branch.State{}, err
		}
		w.Assessment, err = state.Assess(ctx, stage)
		switch {
		case err != nil || w.Decision == gate.Allowed:
			return state, err
		case !past.Quick || len(past.Rounds) == 0:
			w.covered, err = state.CoveredCommits(ctx)
			return state, err
		}
	}
}

// findStoryOf sets a work's folder and the name of its branch. The best evidence is its last round on code, then a branch
// that still ends in it, and then the last story that it changes. These are tried from the worst to the best.
func (a *analysis) findStoryOf(ctx context.Context, w *work, rounds []addedRound, changes []diff.Change) {
	for _, change := range changes {
		if folder := folderOf(change.Path); folder != "" {
			w.folder, w.branchName = folder, path.Base(folder)
		}
	}
	if name := a.names[w.head]; name != "" && len(rounds) == 0 {
		if story, err := a.project.StoryOf(a.treeAt(ctx, w.head), name); err == nil && story.Spec != nil {
			w.folder, w.branchName = story.Folder, name
		}
	}
	for _, b := range slices.Backward(rounds) {
		if !b.isAboutCode() {
			continue
		}
		w.folder, w.branchName = b.story.Folder, b.Branch
		// The story's folder may have been renamed since the round. The gate always finds a folder from a branch of the same
		// name.
		folder := path.Dir(path.Dir(b.dir))
		if hasSpec, _ := a.treeAt(ctx, w.head).Has(path.Join(folder, gate.SpecFile)); hasSpec {
			w.branchName = path.Base(folder)
		}
		return
	}
}

// rulesOf gives the rules of a work's base, so that a branch cannot loosen its own gate. The work that sets parecer up
// has none on its base, and is judged by its own.
func (a *analysis) rulesOf(w *work) *rules {
	if len(w.bases) > 0 && w.bases[0].SetUp {
		return a.rulesAt(w.bases[0])
	}
	return a.rulesAt(w.head)
}

// endsAtDeadline reports whether a work only seems to have landed. A branch that went on past the deadline and was then
// fast-forwarded leaves no merge with a late date, so cutting the history at the deadline shows its first half on the trunk.
// The sign of this is that the story's folder changed after the deadline.
func (a *analysis) endsAtDeadline(ctx context.Context, w *work, rounds []addedRound) bool {
	if len(rounds) == 0 || !a.firstParents[w.head] || len(w.head.Children) > 0 {
		return false
	}
	folder := rounds[len(rounds)-1].story.Folder
	then, _ := a.treeAt(ctx, w.head).Find(folder)
	return slices.ContainsFunc(a.lateTips, func(tip git.ID) bool {
		now, err := a.repo.Tree(ctx, tip).Find(folder)
		return err == nil && now.ID != then.ID
	})
}

// byAge puts the older round first. A round's time is kept in whole seconds, so a tie goes by the commits of their records.
func byAge(x, y *entry) int {
	return cmp.Or(x.Created.Compare(y.Created), x.added.Index-y.added.Index, x.Sequence-y.Sequence, cmp.Compare(x.Dir, y.Dir))
}

// oldestFirst sorts rounds by age, and keeps each once.
func oldestFirst(rounds []addedRound) []addedRound {
	slices.SortFunc(rounds, func(x, y addedRound) int { return byAge(x.entry, y.entry) })
	return slices.CompactFunc(rounds, func(x, y addedRound) bool { return x.entry == y.entry })
}
