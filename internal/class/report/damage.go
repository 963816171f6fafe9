package report

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/gate/coverage"
	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// findDamage notes the rounds that were edited or removed, and reports whether one of them had passed.
func (a *analysis) findDamage(ctx context.Context, stories []*story, works []*work) (lostRound bool, err error) {
	tips, err := a.tipsToInspect(ctx)
	if err != nil {
		return false, err
	}
	byFolder := map[string]*story{}
	for _, s := range stories {
		byFolder[s.Folder] = s
	}
	var reverted []string // A revert takes its work's records along.
	for _, w := range works {
		for _, n := range w.own {
			for _, change := range n.Own {
				if w.Reverts && !change.New.Exists() {
					reverted = append(reverted, change.Path)
				}
			}
		}
	}
	for _, tip := range tips {
		damage, err := a.project.DamageAt(ctx, a.history, tip, reverted)
		if err != nil {
			return false, err
		}
		for i, held := range slices.Concat(damage.Altered, damage.Lost) {
			folder, _ := folderOf(held.Path)
			removed := i >= len(damage.Altered) && path.Base(held.Path) == store.RoundFile
			if s := byFolder[folder]; s != nil {
				s.damage[path.Dir(held.Path)] = s.damage[path.Dir(held.Path)] || removed
			}
		}
	}
	for _, s := range stories {
		for _, e := range s.entries {
			if _, damaged := s.damage[e.Dir]; damaged {
				lostRound = lostRound || e.passes
				e.distrust()
			}
		}
		s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool { return s.damage[e.Dir] })
	}
	return lostRound, nil
}

// tipsToInspect are the newest tip, the shared ones, and as many more as it takes to reach every
// commit that takes something from a record. Each tip holds nearly all the records, so inspecting all would be quadratic.
func (a *analysis) tipsToInspect(ctx context.Context) ([]*coverage.Node, error) {
	var suspects []*coverage.Node
	for _, n := range a.commits {
		takes, err := a.takesFromRecord(ctx, n.Own)
		if err != nil {
			return nil, err
		}
		if takes {
			suspects = append(suspects, n)
		}
	}
	chosen := slices.Clone(a.sharedTips)
	for i, tip := range a.tips() {
		left := len(suspects)
		if left > 0 {
			has := a.history.Ancestry(tip)
			suspects = slices.DeleteFunc(suspects, func(n *coverage.Node) bool { return has[n.Index] })
		}
		if (i == 0 || len(suspects) < left) && !slices.Contains(chosen, tip) {
			chosen = append(chosen, tip)
		}
	}
	return chosen, nil
}

func (a *analysis) takesFromRecord(ctx context.Context, changes []diff.Change) (bool, error) {
	for _, change := range changes {
		if !change.Old.Exists() {
			continue
		}
		if _, isRecord := store.Owner(change.Path); !isRecord {
			continue
		}
		if !change.Old.IsFile() || !change.New.IsFile() {
			return true, nil
		}
		before, err := a.repo.Blob(ctx, git.ID(change.Old.ID), disk.MaxText)
		if err != nil {
			return false, err
		}
		after, err := a.repo.Blob(ctx, git.ID(change.New.ID), disk.MaxText)
		if err != nil {
			return false, err
		}
		if !store.Keeps(change.Path, before, after) {
			return true, nil
		}
	}
	return false, nil
}

// describeDamage lists and flags a story's damaged rounds.
func (a *analysis) describeDamage(s *story) []Alteration {
	alterations := []Alteration{}
	for _, dir := range slices.Sorted(maps.Keys(s.damage)) {
		alterations = append(alterations, Alteration{Dir: dir, Removed: s.damage[dir]})
		sentence, by := msg.FlagRecordEdited(dir), s.latest()
		if s.damage[dir] {
			sentence = msg.FlagRecordRemoved(dir)
		}
		// If no commit changed this record, it was edited before it was first committed.
		if at := s.stored[dir]; at != nil {
			by = cmp.Or(at.changed, at.written)
		}
		a.flag(AlteredRecord, by, sentence)
	}
	return alterations
}

// flagDropped flags the rounds that collect once saw, and that a force-push took away. A rebase keeps its rounds.
func (a *analysis) flagDropped(stories []*story) {
	// A rebase after the deadline moves the rounds into commits that are too late to count. They were not dropped.
	if len(a.later) > 0 {
		return
	}
	known := map[string]bool{}
	for _, s := range stories {
		for dir := range s.stored {
			known[path.Base(dir)] = true
		}
	}
	rewritten := map[*coverage.Node]bool{}
	for _, ref := range a.refs {
		if strings.HasPrefix(ref.Name, git.RewrittenRefs) {
			rewritten[a.history.Commit(ref.ID)] = true
		}
	}
	for _, n := range slices.Backward(a.history.Commits()) {
		if !rewritten[n] || a.live[n.ID] {
			continue
		}
		for _, parent := range n.Parents {
			rewritten[parent] = true
		}
		for _, change := range n.Own {
			name, isRecord := store.Owner(change.Path)
			if isRecord && !known[path.Base(name.Dir)] {
				known[path.Base(name.Dir)] = true
				a.flag(AlteredRecord, n, msg.FlagRecordDropped(name.Dir))
			}
		}
	}
}
