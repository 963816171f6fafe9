package report

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/coverage"
	"parecer/internal/record"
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
	if candidates := a.apartAbout(changes, w.head); len(candidates) > 0 {
		// No commit says which rounds of the records branch are this work's, so the gate is asked which of them it can use.
		if err := a.assess(ctx, w, slices.Concat(rounds, candidates), changes); err != nil {
			return err
		}
		rounds = append(rounds, a.usedBy(w, candidates)...)
	}
	w.landed = w.landed && !a.endsAtDeadline(ctx, w, rounds)
	w.unavailable = a.project.RecordsApart() && len(a.recordTips) == 0 && len(rounds) == 0
	return a.assess(ctx, w, rounds, changes)
}

// assess shows the gate a work with some rounds, and stores the answer in the work.
func (a *analysis) assess(ctx context.Context, w *work, rounds []addedRound, changes []diff.Change) error {
	slices.SortFunc(rounds, func(x, y addedRound) int { return byAge(x.entry, y.entry) })
	rounds = slices.CompactFunc(rounds, func(x, y addedRound) bool { return x.entry == y.entry })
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
	w.rounds = nil
	for _, b := range rounds {
		w.rounds = append(w.rounds, b.entry)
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
			return err
		}
		w.Assessment, err = state.Assess(ctx, stage)
		switch {
		case err != nil || w.Decision == gate.Allowed:
			return err
		case !past.Quick || len(past.Rounds) == 0:
			w.covered, err = state.CoveredCommits(ctx)
			return err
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

// apartAbout lists the rounds of the records branch that may be about some changes. For each story with a round that names
// one of the changed files, it takes that story's newest rounds.
func (a *analysis) apartAbout(changes []diff.Change, head *coverage.Node) (rounds []addedRound) {
	const mostStories, mostRounds = 20, 100 // stories for each file, and rounds of each story
	// A round cannot be about work that is older than the round's base.
	mayPrecede := func(e *entry) bool { return e.apart && (e.base == nil || e.base.Index < head.Index) }
	seen := map[*story]bool{}
	for _, change := range changes {
		named, stories := a.apartByFile[change.Path], 0
		for i := len(named) - 1; i >= 0 && stories < mostStories; i-- {
			s := named[i].story
			if !mayPrecede(named[i].entry) || seen[s] {
				continue
			}
			seen[s], stories = true, stories+1
			for j, taken := len(s.entries)-1, 0; j >= 0 && taken < mostRounds; j-- {
				if e := s.entries[j]; mayPrecede(e) {
					rounds, taken = append(rounds, addedRound{e, e.Dir}), taken+1
				}
			}
		}
	}
	return rounds
}

// usedBy keeps the candidates that the gate used for a work, with the other rounds of their branch.
func (a *analysis) usedBy(w *work, candidates []addedRound) []addedRound {
	return slices.DeleteFunc(candidates, func(b addedRound) bool {
		// A branch's name may have been used before. The rounds of that earlier work ran on commits that had already landed.
		head := a.history.Commit(git.ID(b.Head))
		isEarlier := head != nil && len(w.bases) > 0 && head.Index < w.bases[0].Index && a.landed[head]
		return !slices.ContainsFunc(w.Rounds, func(used record.Round) bool {
			return path.Dir(used.Dir) == path.Dir(b.dir) && (b.Base == used.Base || !isEarlier)
		})
	})
}

// isFromFork reports whether a merge brought in a fork's pull request. If records are kept on a branch of their own, that
// work's records are in the fork, where we cannot read them.
func (a *analysis) isFromFork(merge *coverage.Node) bool {
	if !a.project.RecordsApart() || a.result.Address == "" {
		return false
	}
	named := regexp.MustCompile(`^Merge pull request #\d+ from ([^/]+)/`).FindStringSubmatch(a.notes[merge.ID].Subject)
	return named != nil && !strings.EqualFold(named[1], path.Base(path.Dir(a.result.Address)))
}

func byAge(x, y *entry) int {
	return cmp.Or(x.Created.Compare(y.Created), x.Sequence-y.Sequence, cmp.Compare(x.Dir, y.Dir))
}
