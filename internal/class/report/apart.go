package report

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/coverage"
	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// This file finds a work's rounds on the records branch, where no commit says whose they are.

// apartAbout lists the rounds of the records branch that may be about some changes, oldest first. For each changed file it
// finds the stories that are nearest in time and have a round that names the file, and takes their newest rounds.
func (a *analysis) apartAbout(changes []diff.Change, head *coverage.Node) (rounds []addedRound) {
	const mostStories, mostRounds = 20, 100 // stories for each file and each way in time, and rounds of each story
	if len(a.apartByFile) == 0 {
		return nil
	}
	// A round cannot be about work that its base already has.
	hasHead := a.history.Descent(head)
	mayBeAbout := func(e *entry) bool { return e.apart && (e.base == nil || !hasHead[e.base.Index]) }
	seen := map[*story]bool{}
	takeStories := func(named iter.Seq2[int, addedRound], later bool) {
		stories := 0
		for _, b := range named {
			isLater := b.base != nil && b.base.Index > head.Index
			if isLater != later || !mayBeAbout(b.entry) || seen[b.story] {
				continue
			}
			seen[b.story] = true
			entries := filter(b.story.entries, mayBeAbout)
			for _, e := range entries[max(0, len(entries)-mostRounds):] {
				rounds = append(rounds, addedRound{e, e.Dir})
			}
			if stories++; stories == mostStories {
				return
			}
		}
	}
	for _, change := range changes {
		takeStories(slices.Backward(a.apartByFile[change.Path]), false)
		// A round's base can seem later than its work: both may be of the same second, or one of a machine with a wrong clock.
		takeStories(slices.All(a.apartByFile[change.Path]), true)
	}
	return oldestFirst(rounds)
}

// usedBy keeps the candidates that the gate passed a work on, with the other rounds of their branch.
func (a *analysis) usedBy(w *work, candidates []addedRound) []addedRound {
	return filter(candidates, func(b addedRound) bool {
		return slices.ContainsFunc(w.Rounds, func(used record.Round) bool { return a.goesWith(used, b, w) })
	})
}

// heldBy keeps the candidates on code whose change a work holds, with the rounds that led up to them. They read a branch that it
// merged in, or the first commits of a work that does not pass as a whole.
func (a *analysis) heldBy(w *work, state branch.State, candidates []addedRound) ([]addedRound, error) {
	runs, err := state.Rounds().Work.Runs()
	if err != nil {
		return nil, err
	}
	held := filter(candidates, func(b addedRound) bool { return b.isAboutCode() && runs.Hold(b.Round) })
	return filter(candidates, func(b addedRound) bool {
		return slices.ContainsFunc(held, func(last addedRound) bool { return b.Sequence <= last.Sequence && a.goesWith(last.Round, b, w) })
	}), nil
}

// squashedInto finds the rounds of the branches that were merged into a work before it was squashed, since no commit shows their
// change any more. Some round did name each file that passed. Where none of the known ones does, it is the newest that does.
func (a *analysis) squashedInto(w *work, state branch.State, known, candidates []addedRound) (found []addedRound) {
	if len(w.Rounds) == 0 && len(w.covered) == 0 {
		return nil // No round passed any of it.
	}
	unnamed := map[string]bool{}
	for _, change := range state.Content.Changes {
		unnamed[change.Path] = true
	}
	note := func(b addedRound) {
		for _, file := range b.Paths() {
			delete(unnamed, file)
		}
	}
	for _, b := range known {
		note(b)
	}
	for _, b := range slices.Backward(candidates) {
		if b.passes && slices.ContainsFunc(b.Paths(), func(file string) bool { return unnamed[file] }) && !a.ranBefore(b.entry, w) {
			found = append(found, b)
			note(b)
		}
	}
	return found
}

// goesWith reports whether a candidate is of the same branch as a round of a work, and not of an earlier one of that name.
func (a *analysis) goesWith(round record.Round, b addedRound, w *work) bool {
	return b.Folder() == round.Folder() && (b.Base == round.Base || !a.ranBefore(b.entry, w))
}

// ranBefore reports whether a round ran on a commit that had landed before a work began.
func (a *analysis) ranBefore(e *entry, w *work) bool {
	head := a.history.Commit(git.ID(e.Head))
	return head != nil && len(w.bases) > 0 && head != w.bases[0] && a.history.Contains(w.bases[0], head)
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
