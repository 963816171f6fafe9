package coverage

import (
	"context"
	"slices"

	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// Salvage adds to a Coverage's From what rounds saw in commits that have since been rewritten, as by a
// rebase with a conflict. Only the clone that ran a round has that content, so this can only shorten
// what the next round is sent: the gate's own answer has to be the same in every clone.
func (w *Work) Salvage(ctx context.Context, passing []record.Round, reviewed git.ID) (git.ID, error) {
	if len(passing) == 0 {
		return reviewed, nil
	}
	c, err := w.composer(passing)
	if err != nil {
		return "", err
	}
	// A folder's newest round includes the work of its earlier ones. Teammates work side by side, though, so the newest few
	// are tried.
	const perFolder = 4
	tried := map[string]int{}
	for _, candidate := range c.candidates {
		// Only a round whose record goes along with the work may shorten the next one.
		travels := len(w.Apart) > 0 || slices.Contains(roundsAdded(candidate.added), candidate.Dir)
		if tried[candidate.Folder()] == perFolder || !travels {
			continue
		}
		tried[candidate.Folder()]++
		reviewed, err = c.withRound(ctx, reviewed, candidate.Round)
		if err != nil {
			return "", err
		}
	}
	return reviewed, nil
}

// withRound merges a round's content into a reviewed tree, where that leaves fewer files to review.
func (c *composer) withRound(ctx context.Context, reviewed git.ID, round *record.Round) (git.ID, error) {
	left, err := c.between(ctx, reviewed, c.top.ID)
	if err != nil {
		return "", err
	}
	seen, err := c.contentOf(ctx, round)
	if err != nil {
		return "", err
	}
	unsent := map[string]bool{}
	for _, change := range left.Changes {
		unsent[change.Path] = true
	}
	helps := slices.ContainsFunc(seen, func(change diff.Change) bool { return unsent[change.Path] })
	if len(unsent) < 2 || !helps {
		return reviewed, nil
	}
	repo := c.repo
	merged, conflicts, err := repo.Merge(ctx, git.ID(round.Base), reviewed, git.ID(round.Tree))
	if err != nil {
		return "", err
	}
	merged, err = resetTo(ctx, repo, merged, repo.Tree(ctx, reviewed), conflicts)
	if err != nil {
		return "", err
	}
	after, err := c.between(ctx, merged, c.top.ID)
	if err != nil {
		return "", err
	}
	if len(after.Changes) >= len(unsent) {
		return reviewed, nil
	}
	return merged, nil
}

// contentOf is all that a round vouches for; nothing where this clone lacks it, or the round does not count.
func (m *matcher) contentOf(ctx context.Context, round *record.Round) ([]diff.Change, error) {
	for _, id := range []string{round.Base, round.Tree} {
		tree, err := m.repo.TreeOf(ctx, git.ID(id))
		if err != nil {
			return nil, err
		}
		if tree == "" {
			return nil, nil
		}
	}
	content, err := m.between(ctx, git.ID(round.Base), git.ID(round.Tree))
	if err != nil {
		return nil, err
	}
	asked, err := m.askedBaseReviewers(ctx, round, git.ID(round.Base))
	if err != nil {
		return nil, err
	}
	if !asked || content.Fingerprint != round.Fingerprint {
		return nil, nil
	}
	return content.Changes, nil
}
