package branch

import (
	"context"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
)

// Cover says whether content needs a round.
type Cover struct {
	Whole   bool           // it needs none
	Rounds  []record.Round // those that it is made from, oldest first; there may be none
	Reverts bool           // it exactly reverts commits of the base
}

// Cover judges the viewed content.
func (state *State) Cover(ctx context.Context) (Cover, error) {
	if state.Content.Empty() {
		return Cover{Whole: true}, nil
	}
	// The usual case is settled by folder names, however many rounds and commits there are.
	same, err := state.findSame(ctx, state.covers)
	if err != nil {
		return Cover{}, err
	}
	if same != nil {
		return Cover{Whole: true, Rounds: []record.Round{*same}}, nil
	}
	c, err := state.passing(ctx)
	if err != nil {
		return Cover{}, err
	}
	composed, err := c.coverOf(ctx, c.top)
	if err != nil {
		return Cover{}, err
	}
	if composed.whole {
		return Cover{Whole: true, Rounds: values(composed.rounds)}, nil
	}
	undone, err := state.revert()
	return Cover{Whole: undone.exact, Reverts: undone.exact}, err
}

func values(rounds []*record.Round) []record.Round {
	all := make([]record.Round, len(rounds))
	for i, round := range rounds {
		all[i] = *round
	}
	return all
}

// Reviewed gives the last of the rounds that cover the content; nil where it is not covered, or needs none.
func (state *State) Reviewed(ctx context.Context) (*record.Round, error) {
	covered, err := state.Cover(ctx)
	if err != nil {
		return nil, err
	}
	if len(covered.Rounds) == 0 {
		return nil, nil
	}
	return &covered.Rounds[len(covered.Rounds)-1], nil
}

func (state *State) covers(r record.Round) bool {
	return r.Subject.Kind().Series() == record.Change && state.Policy().Passes(r)
}

// passing composes from all the branch's passing rounds.
func (state *State) passing(ctx context.Context) (*composer, error) {
	if state.composed != nil {
		return state.composed, nil
	}
	rounds, err := state.Fresh(ctx, "")
	if err != nil {
		return nil, err
	}
	state.composed, err = state.composer(slices.DeleteFunc(rounds, func(r record.Round) bool { return !state.covers(r) }))
	return state.composed, err
}

// LastReviewed is the tree that the next review starts from: as much of the
// content as git can make from reviewed changes. It is the base where there are none.
func (state *State) LastReviewed(ctx context.Context) (git.ID, error) {
	last, err := state.lastReviewed(ctx)
	if err != nil {
		return "", err
	}
	return state.composed.salvage(ctx, last.tree)
}

// lastReviewed is what any clone can make from the branch's commits and records.
func (state *State) lastReviewed(ctx context.Context) (built, error) {
	c, err := state.passing(ctx)
	if err != nil {
		return built{}, err
	}
	return c.build(ctx, c.top)
}

// LastReviewedBy is LastReviewed, counting only the passing rounds that keep accepts.
func (state *State) LastReviewedBy(ctx context.Context, keep func(record.Round) bool) (git.ID, error) {
	rounds, err := state.Fresh(ctx, "")
	if err != nil {
		return "", err
	}
	last, err := state.buildFrom(ctx, slices.DeleteFunc(rounds, func(r record.Round) bool { return !keep(r) }))
	return last.tree, err
}

// buildFrom gives as much of the content as the passing ones of these rounds make.
func (state *State) buildFrom(ctx context.Context, rounds []record.Round) (built, error) {
	rounds = slices.DeleteFunc(slices.Clone(rounds), func(r record.Round) bool { return !state.covers(r) })
	if len(rounds) == 0 && len(state.Bases) == 1 && !state.Queued() {
		return built{tree: state.Base}, nil
	}
	c, err := state.composer(rounds)
	if err != nil {
		return built{}, err
	}
	return c.build(ctx, c.top)
}

// Find gives the newest round that is about just the viewed content and that wanted accepts; nil when there is none.
func (state *State) Find(ctx context.Context, wanted func(record.Round) bool) (*record.Round, error) {
	same, err := state.findSame(ctx, wanted)
	if err != nil {
		return nil, err
	}
	if same != nil {
		return same, nil
	}
	fresh, err := state.Fresh(ctx, "")
	if err != nil {
		return nil, err
	}
	for _, round := range slices.Backward(fresh) {
		if !wanted(round) {
			continue
		}
		whole, err := state.matcher.isWhole(ctx, measured{state.Tree.ID, state.Base, state.Content}, &round)
		if err != nil {
			return nil, err
		}
		if !whole {
			continue
		}
		stands, err := state.stands(ctx, &round)
		if err != nil {
			return nil, err
		}
		if stands {
			return &round, nil
		}
	}
	return nil, nil
}

// findSame is Find for a round with the content's own fingerprint. It reads no other round.
func (state *State) findSame(ctx context.Context, wanted func(record.Round) bool) (*record.Round, error) {
	names, err := state.Names("")
	if err != nil {
		return nil, err
	}
	short := record.Short(state.Content.Fingerprint)
	same, err := state.Read(slices.DeleteFunc(names, func(name store.Name) bool { return name.Short != short }))
	if err != nil {
		return nil, err
	}
	for _, round := range slices.Backward(same) {
		if round.Fingerprint != state.Content.Fingerprint || !wanted(round) {
			continue
		}
		stands, err := state.stands(ctx, &round)
		if err != nil {
			return nil, err
		}
		if stands {
			return &round, nil
		}
	}
	return nil, nil
}

// Between is the fingerprinted difference between two commits or trees.
func (state *State) Between(ctx context.Context, from, to git.ID) (gate.Content, error) {
	content, err := state.matcher.between(ctx, from, to)
	content.Changes = slices.Clone(content.Changes) // the matcher keeps its own
	return content, err
}

// Landed reports whether a tip already holds all of the content, as after a squash merge.
func (state *State) Landed(ctx context.Context) (bool, error) {
	if state.Content.Empty() || state.Base == state.Repo.EmptyTree() {
		return false, nil
	}
	for _, tip := range state.Tips {
		if tip.ID == state.Base {
			continue
		}
		unchanged, err := state.matcher.makes(ctx, state.Base, tip.ID, state.Tree.ID, tip.ID)
		if err != nil {
			return false, err
		}
		if unchanged {
			return true, nil
		}
	}
	return false, nil
}
