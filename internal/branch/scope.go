package branch

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"parecer/internal/diff"
	"parecer/internal/git"
	"parecer/internal/record"
)

// LastReviewed is the tree that the next review starts from: the newest commit
// that a passing round matches, moved onto today's base. It is the base where none matches.
func (state *State) LastReviewed(ctx context.Context) (git.ID, error) {
	rounds, err := state.Fresh(ctx, "")
	rounds = slices.DeleteFunc(rounds, func(r record.Round) bool { return !state.covers(r) })
	if err != nil || len(rounds) == 0 {
		return state.Base, err
	}
	pairs, err := state.commitBases(ctx)
	if err != nil {
		return "", err
	}
	// The match is nearly always among the first few, so the batches start small.
	for size := 8; len(pairs) > 0; size *= 4 {
		batch := pairs[:min(size, len(pairs))]
		pairs = pairs[len(batch):]
		if s, err := state.firstMatch(ctx, batch, rounds); err != nil {
			return "", err
		} else if s != nil {
			return state.ontoBase(ctx, *s)
		}
	}
	return state.Base, nil
}

func (state *State) firstMatch(ctx context.Context, pairs []git.Pair, rounds []record.Round) (*measured, error) {
	changes, err := state.Repo.ChangesOf(ctx, pairs)
	if err != nil {
		return nil, err
	}
	for i, pair := range pairs {
		s := measured{pair.To, pair.From, state.Paths.Content(changes[i])}
		// A trial merge is dear, and a clean rebase keeps the number of paths.
		likely := slices.DeleteFunc(slices.Clone(rounds), func(r record.Round) bool {
			return r.Changed != len(s.content.Changes) && git.ID(r.Head) != s.id
		})
		if round, err := state.match(ctx, s, likely); err != nil || round != nil {
			return &s, err
		}
	}
	return nil, nil
}

// commitBases pairs each of the branch's commits, newest first, with the base that it had.
func (state *State) commitBases(ctx context.Context) ([]git.Pair, error) {
	commits, err := state.Repo.Commits(ctx, state.Base, state.Head)
	if err != nil {
		return nil, err
	}
	bases := map[git.ID]git.ID{}
	var pairs []git.Pair
	for _, c := range slices.Backward(commits) {
		var base git.ID
		switch {
		case len(c.Parents) == 0 || state.Base == state.Repo.EmptyTree():
		case len(c.Parents) > 1:
			if base, err = state.Repo.MergeBase(ctx, c.ID, state.Base); err != nil {
				return nil, err
			}
		default:
			var own bool
			if base, own = bases[c.Parents[0]]; !own {
				base = c.Parents[0]
			}
		}
		if bases[c.ID] = base; base != "" {
			pairs = append(pairs, git.Pair{From: base, To: c.ID})
		}
	}
	slices.Reverse(pairs)
	return pairs, nil
}

// ontoBase adds the trunk's movement to reviewed content. A file in conflict
// starts from the trunk's version, so its whole resolution is reviewed.
func (state *State) ontoBase(ctx context.Context, s measured) (git.ID, error) {
	if s.base == state.Base {
		return s.id, nil
	}
	merged, conflicts, err := state.Repo.Merge(ctx, s.base, s.id, state.Base)
	if err != nil {
		return "", err
	}
	base := state.Repo.Tree(ctx, state.Base)
	resets := make([]diff.Change, len(conflicts))
	for i, path := range conflicts {
		resets[i].Path = path
		if resets[i].New, err = VersionIn(base, path); err != nil {
			return "", err
		}
	}
	return state.Repo.Overlay(ctx, merged, resets)
}

// VersionIn is a file as a tree has it: the zero Version when it is absent.
func VersionIn(tree git.Tree, path string) (diff.Version, error) {
	entry, err := tree.Find(path)
	if errors.Is(err, fs.ErrNotExist) || entry.IsDir() {
		return diff.Version{}, nil
	}
	return diff.Version{Mode: entry.Mode, ID: string(entry.ID)}, err
}
