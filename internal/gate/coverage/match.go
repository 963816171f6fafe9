package coverage

import (
	"context"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// netChange is what differs between two commits or trees, whatever commits lie between them.
type netChange struct {
	id, base git.ID // where it ends, and where it starts
	content  gate.Content
}

// matcher recognises the change that a round was about, under one exempt list. It keeps what it works out.
type matcher struct {
	repo  Git
	paths gate.Paths
	apart []git.Tree // the records branch, where rounds lie outside the commits

	covered  map[*Node][]diff.Change // see coveredBy
	merges   map[*Node]bool          // whether git would make the same merge
	asked    map[string]bool         // see askedBaseReviewers; by a round's folder
	panels   Panels
	contents map[git.Pair]gate.Content
	rebased  map[[3]git.ID]string
	blobSums map[string]uint64
	hunks    map[git.Pair][]git.Hunk // by the two blobs
}

func newMatcher(repo Git, paths gate.Paths) *matcher {
	return &matcher{
		repo: repo, paths: paths, panels: Panels{}, covered: map[*Node][]diff.Change{}, merges: map[*Node]bool{}, contents: map[git.Pair]gate.Content{},
		asked: map[string]bool{}, rebased: map[[3]git.ID]string{}, blobSums: map[string]uint64{}, hunks: map[git.Pair][]git.Hunk{},
	}
}

// between is the fingerprinted difference between two commits or trees.
func (m *matcher) between(ctx context.Context, from, to git.ID) (gate.Content, error) {
	pair := git.Pair{From: from, To: to}
	if content, known := m.contents[pair]; known {
		return content, nil
	}
	changes, err := m.repo.Changes(ctx, from, to)
	if err != nil {
		return gate.Content{}, err
	}
	m.contents[pair] = m.paths.Content(changes)
	return m.contents[pair], nil
}

// isWhole reports whether a branch's content is all that a round was about, though the base may have moved since.
func (m *matcher) isWhole(ctx context.Context, s netChange, round *record.Round) (bool, error) {
	same := round.Fingerprint == s.content.Fingerprint
	if same || git.ID(round.Base) == s.base {
		return same, nil
	}
	moved, err := m.isMoved(ctx, s, round, wholeOf(round))
	if err != nil {
		return false, err
	}
	if moved {
		return true, nil
	}
	return m.landedInPart(ctx, s, round)
}

// wholeOf is a round's step from its base. Format 1 has only the fingerprint of it.
func wholeOf(round *record.Round) record.Step { return stepsOf(round)[0] }

func stepsOf(round *record.Round) []record.Step {
	if len(round.Steps) > 0 {
		return round.Steps
	}
	return []record.Step{{Of: record.WholeStep, Changed: round.Changed, Fingerprint: round.Fingerprint}}
}

// isMoved reports whether a change makes the same edits as a round's step, in files whose other lines differ. A rebase leads
// to that.
func (m *matcher) isMoved(ctx context.Context, s netChange, round *record.Round, step record.Step) (bool, error) {
	// A clean merge adds and removes the same lines as the original change. Comparing their sums rules most candidates out
	// without asking git.
	if step.Lines != "" {
		lines, err := m.lineSum(ctx, s.content.Changes)
		if err != nil {
			return false, err
		}
		if formatSum(lines) != step.Lines {
			return false, nil
		}
	}
	if step.Of == record.WholeStep {
		then, err := m.repo.TreeOf(ctx, git.ID(round.Base))
		if err != nil {
			return false, err
		}
		// If this clone has the round's base, a real merge decides, since it is more exact than the sums.
		if then != "" {
			fingerprint, err := m.fingerprintFrom(ctx, s, then)
			return fingerprint == round.Fingerprint, err
		}
	}
	if step.FromTop == "" {
		return false, nil
	}
	edits, err := m.editSums(ctx, s)
	return edits.agree(step), err
}

// fingerprintFrom moves a change back to the base then, and gives the fingerprint that it has there. That is the round's
// fingerprint if the branch has only been rebased since. It gives "" if the change does not move cleanly.
func (m *matcher) fingerprintFrom(ctx context.Context, s netChange, then git.ID) (string, error) {
	key := [3]git.ID{s.base, s.id, then}
	if fingerprint, known := m.rebased[key]; known {
		return fingerprint, nil
	}
	m.rebased[key] = ""
	before, clean, err := m.merge(ctx, s.base, s.id, then)
	if err != nil {
		return "", err
	}
	if !clean {
		return "", nil
	}
	// Merge the trunk's newer commits back in. If that does not give our content again, the branch has undone some of the
	// trunk's work.
	restored, err := m.makes(ctx, then, s.base, before, s.id)
	if err != nil {
		return "", err
	}
	if !restored {
		return "", nil
	}
	content, err := m.between(ctx, then, before)
	m.rebased[key] = content.Fingerprint
	return content.Fingerprint, err
}

// landedInPart recognises a branch whose first commits have been merged since its review, as the lower branch of a stack is.
// Its content is still what the round saw, and the base has only moved up through commits that the round included.
func (m *matcher) landedInPart(ctx context.Context, s netChange, round *record.Round) (bool, error) {
	then, err := m.repo.TreeOf(ctx, git.ID(round.Base))
	if err != nil {
		return false, err
	}
	if then == "" || round.Head == "" {
		return false, nil
	}
	content, err := m.between(ctx, then, s.id)
	if err != nil {
		return false, err
	}
	if content.Fingerprint != round.Fingerprint {
		return false, nil
	}
	// A base that lies before the round's own would bring in commits that the round never saw.
	if movedUp, err := m.repo.Contains(ctx, s.base, git.ID(round.Base)); err != nil || !movedUp && then != m.repo.EmptyTree() {
		return false, err
	}
	return m.repo.Contains(ctx, git.ID(round.Head), s.base)
}

// merge applies to ours the change from base to theirs. A conflict in a file that needs no review leaves it clean.
func (m *matcher) merge(ctx context.Context, base, ours, theirs git.ID) (tree git.ID, clean bool, err error) {
	tree, conflicts, err := m.repo.Merge(ctx, base, ours, theirs)
	return tree, !m.anyCovered(conflicts), err
}

// makes reports whether a merge has no conflict and gives exactly the wanted content.
func (m *matcher) makes(ctx context.Context, base, ours, theirs, want git.ID) (bool, error) {
	tree, clean, err := m.merge(ctx, base, ours, theirs)
	if err != nil {
		return false, err
	}
	if !clean {
		return false, nil
	}
	return m.alike(ctx, tree, want)
}

// alike reports whether two commits or trees differ in nothing that needs a review.
func (m *matcher) alike(ctx context.Context, a, b git.ID) (bool, error) {
	tree, err := m.repo.TreeOf(ctx, b)
	if err != nil {
		return false, err
	}
	left, err := m.between(ctx, a, tree)
	return left.Empty(), err
}

func (m *matcher) anyCovered(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return m.paths.Covers(diff.Change{Path: path}) })
}

// coveredBy lists those of a commit's changes that need a review, either as they are or when they are undone.
func (m *matcher) coveredBy(n *Node) []diff.Change {
	changes, known := m.covered[n]
	if !known {
		for _, c := range n.Changes {
			if m.paths.Covers(c) || m.paths.Covers(diff.Change{Path: c.Path, New: c.Old}) {
				changes = append(changes, c)
			}
		}
		m.covered[n] = changes
	}
	return changes
}
