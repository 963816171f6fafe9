package branch

import (
	"context"
	"maps"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/record"
)

// Past is a commit of any age, measured from a base that the caller chose.
type Past struct {
	Commit, Base git.ID
	Paths        gate.Paths
	Content      gate.Content
}

// Matches reports whether a round is about that content, as the gate would judge it.
func (p *Project) Matches(ctx context.Context, past Past, round record.Round) (bool, error) {
	state := &State{Project: p, Paths: past.Paths, rebased: map[[2]git.ID]string{}}
	return state.matches(ctx, measured{past.Commit, past.Base, past.Content}, round)
}

// DamageAt is Damage for a tip whose commits, oldest first, have been listed already.
func (p *Project) DamageAt(ctx context.Context, tip git.ID, commits []git.Commit) (Damage, error) {
	h := history{map[string][]Held{}, map[string]bool{}}
	for _, commit := range commits {
		for _, change := range commit.Changes {
			h.note(change, "", commit.ID)
		}
	}
	state := &State{Project: p, Tree: p.Repo.Tree(ctx, tip)}
	var damage Damage
	for _, file := range slices.Sorted(maps.Keys(h.versions)) {
		if err := state.inspect(ctx, file, h, &damage); err != nil {
			return Damage{}, err
		}
	}
	return damage, nil
}
