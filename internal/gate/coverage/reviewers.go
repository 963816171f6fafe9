package coverage

import (
	"context"
	"errors"
	"io/fs"

	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/setup/agents"
	"parecer/internal/sys/git"
)

// lacks lists the reviewers that a round's base requires, and that the round left out or ran with another text. If this
// clone does not have that base, the change's present base is used.
func (m *matcher) lacks(ctx context.Context, round *record.Round, now git.ID) ([]panel.Lack, error) {
	base, err := m.repo.TreeOf(ctx, git.ID(round.Base))
	if err != nil {
		return nil, err
	}
	if base == "" {
		base = now
	}
	return m.panels.Lacks(m.repo.Tree(ctx, base), *round)
}

// Panels remembers the reviewers of bases by their .agents/ folder, which most bases share.
type Panels map[git.ID]*panel.Checker

// Lacks lists the reviewers that a base requires, and that a round left out or ran with another text.
func (p Panels) Lacks(base git.Tree, round record.Round) ([]panel.Lack, error) {
	folder, err := base.Find(agents.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if p[folder.ID] == nil {
		p[folder.ID] = &panel.Checker{}
	}
	return p[folder.ID].Check(base, round)
}

// askedBaseReviewers reports whether a round asked every reviewer of its base, with the base's text.
// No other round covers anything, or a branch could choose its own reviewers.
func (m *matcher) askedBaseReviewers(ctx context.Context, round *record.Round, now git.ID) (bool, error) {
	if asked, known := m.asked[round.Dir]; known {
		return asked, nil
	}
	lacks, err := m.lacks(ctx, round, now)
	if err != nil {
		return false, err
	}
	m.asked[round.Dir] = len(lacks) == 0
	return len(lacks) == 0, nil
}

// MissingReviewers lists the reviewers of the base that a round did not ask. A passing round counts only if there are none.
func (w *Work) MissingReviewers(ctx context.Context, round *record.Round) ([]panel.Lack, error) {
	return w.matcher.lacks(ctx, round, w.base())
}
