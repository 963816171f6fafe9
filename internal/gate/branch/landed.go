package branch

import (
	"context"
	"slices"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/sys/git"
)

// Earlier is the part of a longer range that has passed before a State's own part begins.
type Earlier struct {
	Since  git.ID
	Rounds []record.Round
}

// Landings judges what the trunk has gained since an old commit, one pull request after another, each from the base
// that it had. That is the range of a standing pull request for feedback, from the trunk to a frozen branch.
// It gives the first pull request that does not pass, or else the last.
func (p *Project) Landings(ctx context.Context, trunk git.Ref, since git.ID) (State, error) {
	since, err := p.afterSetUp(ctx, since, trunk.ID)
	if err != nil {
		return State{}, err
	}
	line, err := p.trunkLine(ctx, since, trunk.ID)
	if err != nil {
		return State{}, err
	}
	earlier, base := Earlier{Since: since}, since
	for _, commit := range line {
		state, err := p.landing(ctx, trunk.Name, base, commit.ID, earlier)
		if err != nil || commit.ID == trunk.ID {
			return state, err
		}
		facts, err := state.Assess(ctx, gate.Verify)
		if err != nil {
			return state, nil //nolint:nilerr // The caller meets the same error, and explains it.
		}
		damage, err := state.Damage(ctx)
		switch {
		case err != nil:
			return State{}, err
		case facts.Decision == gate.Allowed && len(damage.Lost)+len(damage.Altered) == 0:
			base, earlier.Rounds = commit.ID, slices.Concat(earlier.Rounds, facts.Rounds, facts.Audits)
		case len(commit.Parents) > 1:
			return state, nil
		}
		// Otherwise this may be the middle of a pull request that was rebased onto the trunk, so the next commit joins it.
	}
	return p.landing(ctx, trunk.Name, base, trunk.ID, earlier)
}

func (p *Project) landing(ctx context.Context, trunk string, base, head git.ID, earlier Earlier) (State, error) {
	view := *p
	view.ofPullRequests, view.Earlier = true, earlier
	view.MeasureFrom(git.Ref{ID: base})
	return view.At(ctx, trunk, head)
}

// trunkLine lists the commits after since along head's first parents, oldest first.
func (p *Project) trunkLine(ctx context.Context, since, head git.ID) (line []git.Commit, err error) {
	commits, err := p.Repo.Commits(ctx, since, head)
	for _, commit := range commits {
		if commit.ID == head && len(commit.Parents) > 0 {
			line, head = append(line, commit), commit.Parents[0]
		}
	}
	slices.Reverse(line)
	return line, err
}

// afterSetUp moves a commit from before the set-up on to the end of the set-up, which needed no review.
func (p *Project) afterSetUp(ctx context.Context, since, head git.ID) (git.ID, error) {
	if isSetUp, err := p.Repo.Tree(ctx, since).Has(config.Path); err != nil || isSetUp {
		return since, err
	}
	start, err := p.Start(ctx, head)
	if err != nil {
		return "", err
	}
	later, err := p.Repo.Changing(ctx, git.Range{Heads: []git.ID{head}, Bases: []git.ID{start}})
	for _, commit := range later {
		if slices.Equal(commit.Parents, []git.ID{start}) && PathsOf(p.Config).FitsProtected(commit.Changes, true) {
			start = commit.ID
		}
	}
	return start, err
}
