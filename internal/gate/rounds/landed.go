package rounds

import (
	"context"
	"slices"

	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
)

// This file tells which rounds the base has taken over, and so are no longer a branch's.

func (f Finder) baseHasRecord(ctx context.Context, dir string) bool {
	return slices.ContainsFunc(f.Bases, func(base git.ID) bool { return store.Has(f.Repo.Tree(ctx, base), dir) })
}

// sinceLanding keeps the rounds of one folder that came after the last one whose work reached the base.
//
// A folder is used again when a later branch has the same name, and may then hold thousands of rounds. So they are read from
// the newest back, and the reading of each subject stops at the first round that is too old.
func (f Finder) sinceLanding(ctx context.Context, names []store.Name, wanted func(record.Round) bool) ([]store.Name, error) {
	slices.SortStableFunc(names, func(a, b store.Name) int { return b.Number - a.Number })
	landedAt, sequences := 0, map[store.Name]int{}
	ended := map[record.Subject]bool{}
	for _, name := range names {
		if ended[name.Subject] {
			continue
		}
		rounds, err := f.Read([]store.Name{name})
		if err != nil {
			return nil, err
		}
		for _, round := range rounds {
			if !wanted(round) {
				continue
			}
			landed, err := f.hasLanded(ctx, round)
			if err != nil {
				return nil, err
			}
			sequences[name], ended[name.Subject] = round.Sequence, landed || round.Sequence < landedAt
			if landed {
				landedAt = max(landedAt, round.Sequence)
			}
		}
	}
	return slices.DeleteFunc(names, func(name store.Name) bool { return sequences[name] <= landedAt }), nil
}

// hasLanded reports whether the base holds a round's record, or the very change that it was about.
func (f Finder) hasLanded(ctx context.Context, round record.Round) (landed bool, err error) {
	switch {
	case f.baseHasRecord(ctx, round.Dir):
		return true, nil
	case store.Has(f.Repo.Tree(ctx, f.Head), round.Dir):
		return false, nil
	}
	return f.Work.BaseHolds(ctx, round)
}

// InBase reports whether the base has the work that a round belongs to. That is so for a failed
// round too, once a later round of the same person on the same branch has reached the base.
func (f Finder) InBase(ctx context.Context, round record.Round) (bool, error) {
	const mostLater = 20
	if f.baseHasRecord(ctx, round.Dir) {
		return true, nil
	}
	names, err := f.Names(round.Folder())
	if err != nil {
		return false, err
	}
	names = slices.DeleteFunc(names, func(name store.Name) bool { return name.Subject == round.Subject && name.Number < round.Number })
	slices.SortStableFunc(names, func(a, b store.Name) int { return a.Number - b.Number })
	later, err := f.Read(names[:min(len(names), mostLater)])
	for _, other := range later {
		if other.Who != round.Who || other.Branch != round.Branch || other.Sequence < round.Sequence {
			continue
		}
		if landed, err := f.hasLanded(ctx, other); landed || err != nil {
			return landed, err
		}
	}
	return false, err
}
