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

// ask puts a work to the gate, with the rounds that it brought and any whose records came later.
func (a *analysis) ask(ctx context.Context, w *work, late []brought) error {
	rounds := slices.Clone(late)
	var changes []diff.Change
	for _, n := range w.own {
		rounds, changes = append(rounds, a.facts[n.Index].rounds...), append(changes, n.Own...)
	}
	if !isGated(w.head) && len(rounds) == 0 {
		return nil // It is from before the set-up.
	}
	if candidates := a.apartAbout(changes, w.head); len(candidates) > 0 {
		// No commit says which rounds of the records branch are this work's, so the gate is asked which of them it can use.
		if err := a.assess(ctx, w, slices.Concat(rounds, candidates), changes); err != nil {
			return err
		}
		rounds = append(rounds, a.usedBy(w, candidates)...)
	}
	if w.landed && a.endsAtDeadline(ctx, w, rounds) {
		w.landed = false
	}
	w.unavailable = a.project.Config.Gate.RecordsBranch != "" && len(a.recordTips) == 0 && len(rounds) == 0
	return a.assess(ctx, w, rounds, changes)
}

func (a *analysis) assess(ctx context.Context, w *work, rounds []brought, changes []diff.Change) error {
	slices.SortFunc(rounds, func(x, y brought) int { return byAge(x.entry, y.entry) })
	rounds = slices.CompactFunc(rounds, func(x, y brought) bool { return x.entry == y.entry })
	r, err := a.rulesOf(ctx, w)
	if err != nil {
		return err
	}
	past := branch.Past{Git: a.history.Within(w.own), Head: w.head.ID, Paths: r.paths, Panels: a.panels, Bases: []git.ID{a.repo.EmptyTree()}}
	for _, tip := range a.recordTips {
		past.Apart = append(past.Apart, a.repo.Tree(ctx, tip.ID))
	}
	if len(w.bases) > 0 {
		past.Bases = nil
	}
	for _, base := range w.bases {
		past.Bases = append(past.Bases, base.ID)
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
	project := branch.New(a.repo, r.judge, nil, "")
	a.name(ctx, w, rounds, changes)
	if !project.IsShared(w.branchName) {
		past.Branch = w.branchName
	}
	// A branch that has not landed may still be under way, as one that is pushed is.
	stage := gate.Push
	if w.landed {
		stage = gate.Verify
	}
	// The quick answer is taken where it is a pass, or where no round could make it one.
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

// name finds a work's story and the name of its branch: by its last round on code, else
// by the branch that still ends in it, and else by the last story that it touches.
func (a *analysis) name(ctx context.Context, w *work, rounds []brought, changes []diff.Change) {
	for _, change := range changes {
		if folder, found := folderOf(change.Path); found {
			w.folder, w.branchName = folder, path.Base(folder)
		}
	}
	if name := a.names[w.head]; name != "" && len(rounds) == 0 {
		if story, err := a.project.StoryOf(a.repo.Tree(ctx, w.head.ID), name); err == nil && story.Spec != nil {
			w.folder, w.branchName = story.Folder, name
		}
	}
	for _, b := range slices.Backward(rounds) {
		if !b.isAboutCode() {
			continue
		}
		w.folder, w.branchName = b.story.Folder, b.Branch
		// A story's branch may have been renamed since. A branch of its folder's name always finds it.
		folder := path.Dir(path.Dir(b.dir))
		if hasSpec, _ := a.repo.Tree(ctx, w.head.ID).Has(path.Join(folder, gate.SpecFile)); hasSpec {
			w.branchName = path.Base(folder)
		}
		return
	}
}

// rulesOf are those of a work's base, so that a branch cannot loosen its own gate. Work that sets parecer up goes by its own.
func (a *analysis) rulesOf(ctx context.Context, w *work) (*rules, error) {
	if len(w.bases) > 0 && w.bases[0].SetUp {
		return a.rulesAt(ctx, w.bases[0])
	}
	return a.rulesAt(ctx, w.head)
}

// endsAtDeadline reports whether the trunk only seems to end in a story, because a branch
// that went on past the deadline was fast-forwarded later and left no merge to date.
func (a *analysis) endsAtDeadline(ctx context.Context, w *work, rounds []brought) bool {
	if len(rounds) == 0 || !a.facts[w.head.Index].onLine || len(w.head.Children) > 0 {
		return false
	}
	folder := rounds[len(rounds)-1].story.Folder
	then, _ := a.repo.Tree(ctx, w.head.ID).Find(folder)
	return slices.ContainsFunc(a.later, func(tip git.ID) bool {
		now, err := a.repo.Tree(ctx, tip).Find(folder)
		return err == nil && now.ID != then.ID
	})
}

// noteApart lists a round of the records branch under each file that it names.
func (a *analysis) noteApart(e *entry) {
	files := slices.Clone(e.Files)
	if e.Waiver != nil {
		files = e.Waiver.Files
	}
	for _, unread := range e.Unread {
		files = append(files, unread.File)
	}
	for _, file := range files {
		a.apart[file] = append(a.apart[file], brought{e, e.Dir})
	}
}

// apartAbout lists the rounds of the records branch that may be about some changes: those of each story that named one of the files.
func (a *analysis) apartAbout(changes []diff.Change, head *coverage.Node) (rounds []brought) {
	const mostStories, mostRounds = 20, 100 // for each file, and of each story
	// A round cannot be about work that its own base came after.
	mayPrecede := func(e *entry) bool { return e.apart && (e.base == nil || e.base.Index < head.Index) }
	seen := map[*story]bool{}
	for _, change := range changes {
		named, stories := a.apart[change.Path], 0
		for i := len(named) - 1; i >= 0 && stories < mostStories; i-- {
			s := named[i].story
			if !mayPrecede(named[i].entry) || seen[s] {
				continue
			}
			seen[s], stories = true, stories+1
			for j, taken := len(s.entries)-1, 0; j >= 0 && taken < mostRounds; j-- {
				if e := s.entries[j]; mayPrecede(e) {
					rounds, taken = append(rounds, brought{e, e.Dir}), taken+1
				}
			}
		}
	}
	return rounds
}

// usedBy keeps the candidates that the gate used for a work, with the other rounds of their branch.
func (a *analysis) usedBy(w *work, candidates []brought) []brought {
	return slices.DeleteFunc(candidates, func(b brought) bool {
		// A branch's name may be used again. The rounds of its earlier work then stand on commits that had landed before.
		head := a.history.Commit(git.ID(b.Head))
		isEarlier := head != nil && len(w.bases) > 0 && head.Index < w.bases[0].Index && a.facts[head.Index].landed
		return !slices.ContainsFunc(w.Rounds, func(used record.Round) bool {
			return path.Dir(used.Dir) == path.Dir(b.dir) && (b.Base == used.Base || !isEarlier)
		})
	})
}

// isFromFork reports whether a merge brought in a fork's pull request, whose records are on the fork where they travel apart.
func (a *analysis) isFromFork(merge *coverage.Node) bool {
	if a.project.Config.Gate.RecordsBranch == "" || a.found.Address == "" {
		return false
	}
	named := regexp.MustCompile(`^Merge pull request #\d+ from ([^/]+)/`).FindStringSubmatch(a.notes[merge.ID].Subject)
	return named != nil && !strings.EqualFold(named[1], path.Base(path.Dir(a.found.Address)))
}

func byAge(x, y *entry) int {
	return cmp.Or(x.Created.Compare(y.Created), x.Sequence-y.Sequence, cmp.Compare(x.Dir, y.Dir))
}
