package branch

import (
	"context"
	"slices"

	"parecer/internal/diff"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/record"
	"parecer/internal/store"
)

// measured is a commit or a tree, measured from its base.
type measured struct {
	id, base git.ID
	content  gate.Content
}

// Find gives the newest round that is about the viewed content and that wanted accepts; nil when there is none.
func (state *State) Find(ctx context.Context, wanted func(record.Round) bool) (*record.Round, error) {
	names, err := state.Names("")
	if err != nil {
		return nil, err
	}
	// The usual case is settled by folder names, however many rounds there are.
	same, err := state.Read(slices.DeleteFunc(names, func(n store.Name) bool { return n.Short != record.Short(state.Content.Fingerprint) }))
	if err != nil {
		return nil, err
	}
	for _, round := range slices.Backward(same) {
		if round.Fingerprint == state.Content.Fingerprint && wanted(round) {
			return &round, nil
		}
	}
	fresh, err := state.Fresh(ctx, "")
	if err != nil {
		return nil, err
	}
	fresh = slices.DeleteFunc(fresh, func(r record.Round) bool { return !wanted(r) })
	return state.match(ctx, measured{state.Tree.ID, state.Base, state.Content}, fresh)
}

// Reviewed gives the passing change or task round that covers the content.
func (state *State) Reviewed(ctx context.Context) (*record.Round, error) {
	return state.Find(ctx, state.covers)
}

func (state *State) covers(r record.Round) bool {
	return r.Subject.Kind().Series() == record.Change && state.Policy().Passes(r)
}

// Audited gives the passing final round, or the waiver, on this content and this spec.
func (state *State) Audited(ctx context.Context) (*record.Round, error) {
	story, err := state.Story()
	if err != nil {
		return nil, err
	}
	return state.Find(ctx, func(r record.Round) bool {
		return (r.Subject.Kind() == record.Final || r.Waiver != nil) && r.Spec == story.Digest() && state.Policy().Passes(r)
	})
}

func (state *State) match(ctx context.Context, s measured, rounds []record.Round) (*record.Round, error) {
	for _, round := range slices.Backward(rounds) {
		if ok, err := state.matches(ctx, s, round); err != nil {
			return nil, err
		} else if ok {
			return &round, nil
		}
	}
	return nil, nil
}

func (state *State) matches(ctx context.Context, s measured, round record.Round) (bool, error) {
	then := git.ID(round.Base)
	if round.Fingerprint == s.content.Fingerprint || then == s.base {
		return round.Fingerprint == s.content.Fingerprint, nil
	}
	if tree, err := state.Repo.TreeOf(ctx, then); tree == "" {
		return false, err
	}
	key := [2]git.ID{s.id, then}
	if _, known := state.rebased[key]; !known {
		fingerprint, err := state.fingerprintFrom(ctx, s, then)
		if err != nil {
			return false, err
		}
		state.rebased[key] = fingerprint
	}
	if state.rebased[key] == round.Fingerprint {
		return true, nil
	}
	return state.landedInPart(ctx, s, round)
}

// fingerprintFrom is the fingerprint that the content would have on an earlier
// base, or "". It takes the trunk's movement out, and then checks that putting it
// back gives the content again: otherwise the branch has undone the trunk's work.
func (state *State) fingerprintFrom(ctx context.Context, s measured, then git.ID) (string, error) {
	before, conflicts, err := state.Repo.Merge(ctx, s.base, s.id, then)
	if err != nil || state.anyCovered(conflicts) {
		return "", err
	}
	again, conflicts, err := state.Repo.Merge(ctx, then, s.base, before)
	if err != nil || state.anyCovered(conflicts) {
		return "", err
	}
	if lost, err := state.Between(ctx, again, s.id); err != nil || !lost.Empty() {
		return "", err
	}
	content, err := state.Between(ctx, then, before)
	return content.Fingerprint, err
}

// landedInPart recognises a stacked branch: the content is just what was
// reviewed, and the base has only moved up through commits that the review included.
func (state *State) landedInPart(ctx context.Context, s measured, round record.Round) (bool, error) {
	if round.Head == "" {
		return false, nil
	}
	if included, err := state.Repo.Contains(ctx, git.ID(round.Head), s.base); !included {
		return false, err
	}
	content, err := state.Between(ctx, git.ID(round.Base), s.id)
	return content.Fingerprint == round.Fingerprint, err
}

// Between is the fingerprinted difference between two commits or trees.
func (state *State) Between(ctx context.Context, from, to git.ID) (gate.Content, error) {
	changes, err := state.Repo.Changes(ctx, from, to)
	return state.Paths.Content(changes), err
}

func (state *State) anyCovered(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return state.Paths.Covers(diff.Change{Path: path}) })
}

// Landed reports whether a tip already holds all of the content, as after a squash merge.
func (state *State) Landed(ctx context.Context) (bool, error) {
	for _, tip := range state.Tips {
		if tip.ID == state.Base || state.Content.Empty() || state.Base == state.Repo.EmptyTree() {
			continue
		}
		merged, conflicts, err := state.Repo.Merge(ctx, state.Base, tip.ID, state.Tree.ID)
		if err != nil {
			return false, err
		}
		if left, err := state.Between(ctx, tip.ID, merged); err != nil || left.Empty() && !state.anyCovered(conflicts) {
			return err == nil, err
		}
	}
	return false, nil
}
