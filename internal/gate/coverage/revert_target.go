package coverage

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// goesBackSafely reports whether undoing a commit leads back to content that the trunk once had, or that a
// round passed. all is every commit that the revert undoes.
//
// A round sees only a branch's net change. A commit in the middle of a merged branch may therefore hold
// lines that no round passed, or that one rejected, and reverting the next commit would bring them back.
func (m *matcher) goesBackSafely(ctx context.Context, undo git.Pair, all []git.Pair, trunk git.ID) (bool, error) {
	for _, other := range all {
		further, err := m.undoesFurther(ctx, undo.To, other.From)
		if err != nil || further {
			return further, err
		}
	}
	next, err := m.nextOnTrunk(ctx, undo.To, trunk)
	if err != nil {
		return false, err
	}
	if next != nil && len(next.Parents) > 1 {
		return true, nil // A branch was merged here, so the trunk stood here.
	}
	// After a rebase or a fast-forward, the middle of a branch is on the trunk's own line too.
	if next != nil {
		removes, err := m.onlyRemoves(ctx, undo)
		if err != nil || removes {
			return removes, err
		}
	}
	for _, records := range append([]git.Tree{m.repo.Tree(ctx, trunk)}, m.apart...) {
		rounds, err := roundsOf(records)
		if err != nil {
			return false, err
		}
		for i := range rounds {
			shown, err := m.showsSafe(ctx, &rounds[i], undo.To, all)
			if err != nil || shown {
				return shown, err
			}
		}
	}
	return false, nil
}

// undoesFurther reports whether a revert goes on past a commit, because it also undoes the work that the commit ends with.
func (m *matcher) undoesFurther(ctx context.Context, commit, undone git.ID) (bool, error) {
	same, err := m.alike(ctx, commit, undone)
	if err != nil || !same {
		return false, err
	}
	return m.repo.Contains(ctx, commit, undone)
}

// nextOnTrunk is the child of a commit along the trunk's first parents. It is nil where the commit is not among those.
func (m *matcher) nextOnTrunk(ctx context.Context, commit, trunk git.ID) (*git.Commit, error) {
	later, err := m.repo.Changing(ctx, git.Range{Heads: []git.ID{trunk}, Bases: []git.ID{commit}})
	wanted := trunk
	for i, c := range slices.Backward(later) {
		if c.ID != wanted || len(c.Parents) == 0 {
			continue
		}
		if wanted = c.Parents[0]; wanted == commit {
			return &later[i], err
		}
	}
	return nil, err
}

// onlyRemoves reports whether a change takes lines and files away, and adds none.
func (m *matcher) onlyRemoves(ctx context.Context, change git.Pair) (bool, error) {
	content, err := m.between(ctx, change.From, change.To)
	if err != nil {
		return false, err
	}
	for _, c := range content.Changes {
		if !c.New.Exists() {
			continue
		}
		if !c.New.IsFile() || c.Old.Mode != c.New.Mode {
			return false, nil
		}
		var lines [][]string
		for _, version := range []diff.Version{c.Old, c.New} {
			data, err := m.repo.Blob(ctx, git.ID(version.ID), disk.MaxText)
			if err != nil || len(data) == disk.MaxText {
				return false, err
			}
			lines = append(lines, slices.Collect(strings.Lines(string(data))))
		}
		before, after := lines[0], lines[1]
		for _, line := range after {
			kept := slices.Index(before, line)
			if kept < 0 {
				return false, nil
			}
			before = before[kept+1:]
		}
	}
	return true, nil
}

// roundsOf reads every round of a tree. A damaged one shows nothing, and is left out.
func roundsOf(records fs.FS) ([]record.Round, error) {
	folders, err := store.Folders(records)
	if err != nil {
		return nil, err
	}
	var rounds []record.Round
	for _, folder := range folders {
		names, err := store.List(records, folder)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if round, err := store.Read(records, name.Dir); err == nil {
				rounds = append(rounds, round)
			}
		}
	}
	return rounds, nil
}

// showsSafe reports whether a round proves that a revert may go back to a commit. It does if the trunk stood at that commit
// when the round ran, or if the round passed that commit's content.
func (m *matcher) showsSafe(ctx context.Context, round *record.Round, commit git.ID, undone []git.Pair) (bool, error) {
	base, head := git.ID(round.Base), git.ID(round.Head)
	parents, _, err := m.repo.Message(ctx, commit)
	if err != nil || base == commit {
		return err == nil, err
	}
	// A round's head is the commit that it read, or the parent of the one that was about to be made.
	if head == commit || slices.Contains(parents, head) {
		content, err := m.between(ctx, base, commit)
		if err != nil {
			return false, err
		}
		// The settings of that time are not at hand, so the round must pass under the strictest.
		passed := round.Subject.Kind().Series() == record.Change && round.Waiver == nil && verdict.Judge(*round, record.Low).Passed
		if content.Empty() || passed && content.Fingerprint == round.Fingerprint {
			return true, nil
		}
	}
	// A rebase or a squash has moved the branch. It began at the commit if its whole change leads on from there.
	for _, end := range undone {
		content, err := m.between(ctx, commit, end.From)
		if err != nil {
			return false, err
		}
		if len(content.Changes) != round.Changed {
			continue
		}
		if content.Fingerprint == round.Fingerprint {
			return true, nil
		}
		if moved, err := m.isMoved(ctx, netChange{end.From, commit, content}, round, wholeOf(round)); err != nil || moved {
			return moved, err
		}
	}
	return false, nil
}
