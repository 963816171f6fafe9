package report

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/gate/coverage"
	"parecer/internal/gate/integrity"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// findDamage notes the rounds that were edited or removed, and reports whether one of them had passed.
func (a *analysis) findDamage(ctx context.Context) (lostPassing bool, err error) {
	tips, err := a.tipsToInspect(ctx)
	if err != nil {
		return false, err
	}
	var reverted []string // A revert removes the records of the work that it undoes, and that is no damage.
	for _, w := range a.works {
		for _, change := range ownChanges(w.own) {
			if w.Reverts && !change.New.Exists() {
				reverted = append(reverted, change.Path)
			}
		}
	}
	for _, tip := range tips {
		damage, err := a.project.DamageAt(ctx, a.history, tip, reverted)
		if err != nil {
			return false, err
		}
		for i, file := range slices.Concat(damage.Altered, damage.Lost) {
			removed := i >= len(damage.Altered) && path.Base(file.Path) == store.RoundFile
			if s := a.storyIn[folderOf(file.Path)]; s != nil {
				s.damage[path.Dir(file.Path)] = s.damage[path.Dir(file.Path)] || removed
			}
		}
	}
	for _, s := range a.stories {
		for _, e := range s.entries {
			if _, damaged := s.damage[e.Dir]; damaged {
				lostPassing = lostPassing || e.passes
				e.markAltered()
			}
		}
		s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool { return s.damage[e.Dir] })
	}
	return lostPassing, nil
}

// tipsToInspect picks the tips whose history is checked for damage: the newest, the shared ones, and as many more as it
// takes to reach every commit that damages a record. Each tip holds nearly all the records, so checking all of them would
// take quadratic time.
func (a *analysis) tipsToInspect(ctx context.Context) ([]*coverage.Node, error) {
	var suspects []*coverage.Node
	for n, change := range ownChanges(a.commits) {
		if _, isRecord := store.Owner(change.Path); !isRecord || !change.Old.Exists() {
			continue
		}
		edited, err := integrity.FirstEdit(ctx, a.repo, []diff.Change{change})
		if err != nil {
			return nil, err
		}
		if edited != "" {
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
func (a *analysis) flagDropped() {
	// A rebase after the deadline moves the rounds into commits that are too late to count. They were not dropped.
	if len(a.lateTips) > 0 {
		return
	}
	known := map[string]bool{} // by a round's name
	for _, s := range a.stories {
		for dir := range s.stored {
			known[path.Base(dir)] = true
		}
	}
	var oldTips []*coverage.Node
	for _, ref := range a.refs {
		if strings.HasPrefix(ref.Name, git.RewrittenRefs) {
			oldTips = append(oldTips, a.history.Commit(ref.ID))
		}
	}
	wasPushed := withAncestors(oldTips)
	dropped := filter(a.history.Commits(), func(n *coverage.Node) bool { return wasPushed[n] && !a.live[n.ID] })
	slices.Reverse(dropped)
	for n, change := range ownChanges(dropped) {
		if name, isRecord := store.Owner(change.Path); isRecord && !known[path.Base(name.Dir)] {
			known[path.Base(name.Dir)] = true
			a.flag(AlteredRecord, n, msg.FlagRecordDropped(name.Dir))
		}
	}
}
