package branch

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/setup/agents"
	"parecer/internal/sys/git"
)

// lacks lists the reviewers of a round's own base that it did not hear as the base words
// them. A clone that lacks that base holds the round to the one that its change is on now.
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

// Lacks lists the reviewers of a base that a round did not hear as the base words them.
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

// isFair reports whether a round left the choice of its judges to its base. No other round covers anything.
func (m *matcher) isFair(ctx context.Context, round *record.Round, now git.ID) (bool, error) {
	if fair, known := m.fair[round.Dir]; known {
		return fair, nil
	}
	lacks, err := m.lacks(ctx, round, now)
	if err != nil {
		return false, err
	}
	m.fair[round.Dir] = len(lacks) == 0
	return len(lacks) == 0, nil
}

// OwnJudge finds the branch's newest passing round of a series that chose its own judges; nil where none did.
func (state *State) OwnJudge(ctx context.Context, series record.Kind) (*record.Round, []panel.Lack, error) {
	rounds, err := state.Fresh(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	for _, round := range slices.Backward(rounds) {
		if round.Subject.Kind().Series() != series || !state.Policy().Passes(round) {
			continue
		}
		lacks, err := state.matcher.lacks(ctx, &round, state.Base)
		if err != nil {
			return nil, nil, err
		}
		if len(lacks) > 0 {
			return &round, lacks, nil
		}
	}
	return nil, nil, nil
}

// stands reports whether a round's answer holds. A failure always does, so that no second opinion can be bought.
func (state *State) stands(ctx context.Context, round *record.Round) (bool, error) {
	if !state.Policy().Passes(*round) {
		return true, nil
	}
	return state.matcher.isFair(ctx, round, state.Base)
}
