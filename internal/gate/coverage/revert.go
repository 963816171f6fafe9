package coverage

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// revertLine is how git and the forges name what a commit reverts, and for a merge the parent that it goes back to.
var revertLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\breverts?\s+(?:merge\s+)?(?:commit\s+)?([0-9a-f]{7,64})\b(?:.*, reversing\s+changes made to ([0-9a-f]{7,64}))?`)
})

// revert is an exact revert of commits that the base has, back to content that is known to be safe.
type revert struct {
	exact   bool
	removed []string // the files that it takes away, records among them
}

// asRevert checks whether a change does just what reverting the commits that its messages name would do.
func (m *matcher) asRevert(ctx context.Context, change git.Pair, changes []diff.Change, trunk git.ID, messages []string) (revert, error) {
	// Reverting a change to the set-up files could loosen the gate, so such a revert is always reviewed.
	if slices.ContainsFunc(changes, func(c diff.Change) bool { return m.paths.IsSetup(c.Path) }) {
		return revert{}, nil
	}
	tree := change.From
	var undos []git.Pair
	for _, named := range revertLine().FindAllStringSubmatch(strings.Join(messages, "\n"), -1) {
		undo, err := m.undoing(ctx, named[1], named[2], trunk)
		if err != nil {
			return revert{}, err
		}
		if undo.To == "" || slices.Contains(undos, undo) {
			continue
		}
		undos = append(undos, undo)
		var clean bool
		tree, clean, err = m.merge(ctx, undo.From, tree, undo.To)
		if err != nil {
			return revert{}, err
		}
		if !clean {
			return revert{}, nil
		}
	}
	if tree == change.From {
		return revert{}, nil
	}
	exact, err := m.alike(ctx, tree, change.To)
	if err != nil {
		return revert{}, err
	}
	if !exact {
		return revert{}, nil
	}
	for _, undo := range undos {
		safe, err := m.goesBackSafely(ctx, undo, undos, trunk)
		if err != nil || !safe {
			return revert{}, err
		}
	}
	undone, err := m.repo.Changes(ctx, change.From, tree)
	found := revert{exact: true}
	for _, c := range undone {
		if !c.New.Exists() {
			found.removed = append(found.removed, c.Path)
		}
	}
	return found, err
}

// undoing gives the change that takes a commit back, from that commit to its parent. It is empty unless the trunk has the
// commit.
func (m *matcher) undoing(ctx context.Context, name, mainline string, trunk git.ID) (git.Pair, error) {
	commit, err := m.repo.Commit(ctx, name)
	if err != nil {
		return git.Pair{}, err
	}
	if commit == "" {
		return git.Pair{}, nil
	}
	landed, err := m.repo.Contains(ctx, trunk, commit)
	if err != nil {
		return git.Pair{}, err
	}
	parents, _, err := m.repo.Message(ctx, commit)
	if err != nil {
		return git.Pair{}, err
	}
	if !landed || len(parents) == 0 {
		return git.Pair{}, nil
	}
	chosen := slices.IndexFunc(parents, func(parent git.ID) bool { return strings.HasPrefix(string(parent), mainline) })
	return git.Pair{From: commit, To: parents[max(chosen, 0)]}, nil
}

// revertOf is asRevert for one commit.
func (m *matcher) revertOf(ctx context.Context, n *Node) (revert, error) {
	if n.inBase || len(n.Parents) != 1 || n.from.base == nil {
		return revert{}, nil
	}
	_, message, err := m.repo.Message(ctx, n.ID)
	if err != nil {
		return revert{}, err
	}
	return m.asRevert(ctx, git.Pair{From: n.from.ID, To: n.ID}, n.Changes, n.from.base.ID, []string{message})
}

// findRevert checks the branch's whole difference. It has a matcher of its own, since RemovedByReverts may ask while other work goes on.
func (w *Work) findRevert(ctx context.Context) (revert, error) {
	work, err := w.graph()
	if err != nil {
		return revert{}, err
	}
	var messages []string
	for _, n := range work.commits {
		switch {
		case n.inBase:
		case n.ID != w.Head && n == work.top:
			messages = append(messages, w.Proposed)
		default:
			_, message, err := w.matcher.repo.Message(ctx, n.ID)
			if err != nil {
				return revert{}, err
			}
			messages = append(messages, message)
		}
	}
	whole := git.Pair{From: w.base(), To: w.Tree}
	return w.ownMatcher().asRevert(ctx, whole, w.Changes, w.base(), messages)
}

// Reverts reports whether the content exactly reverts commits of the base, back to content that is known to be safe.
func (w *Work) Reverts() (bool, error) {
	undone, err := w.revert()
	return undone.exact, err
}

// RemovedByReverts lists the files that are gone because their commits were reverted.
func (w *Work) RemovedByReverts(ctx context.Context) ([]string, error) {
	whole, err := w.revert()
	if err != nil {
		return nil, err
	}
	if whole.exact || !w.Joined {
		return whole.removed, nil
	}
	work, err := w.graph()
	if err != nil {
		return nil, err
	}
	var removed []string
	m := w.ownMatcher()
	for _, n := range work.commits {
		one, err := m.revertOf(ctx, n)
		if err != nil {
			return nil, err
		}
		removed = append(removed, one.removed...)
	}
	return removed, nil
}

// ownMatcher is a matcher that shares nothing with the range's, since reverts are looked for beside other questions.
func (w *Work) ownMatcher() *matcher {
	m := newMatcher(w.matcher.repo, w.Paths)
	m.apart = w.Apart
	return m
}
