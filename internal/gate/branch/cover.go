package branch

import (
	"context"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/coverage"
	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/sys/git"
)

// Coverage says how much of the content has been reviewed. It is the one answer to that question, for every command.
func (state State) Coverage(ctx context.Context) (coverage.Coverage, error) {
	if state.Content.Empty() {
		return state.work.Cover(ctx, nil)
	}
	// Usually one round has this very fingerprint. Its folder's name shows that, so no history has to be read.
	if c, err := state.coverBySame(ctx, false); err != nil || c.Whole {
		return c, err
	}
	passing, err := state.vouching(ctx)
	if err != nil {
		return coverage.Coverage{}, err
	}
	c, err := state.work.Cover(ctx, passing)
	if err == nil && !c.Whole {
		// Listing every round that there is takes longest, so it comes last.
		if same, err := state.coverBySame(ctx, true); err != nil || same.Whole {
			return same, err
		}
	}
	if err != nil || !c.NothingToRead {
		return c, err
	}
	// Content with nothing to read can still have failed a round, for breaking the base's tests.
	failed, err := state.Failed(ctx, record.Change)
	c.Whole, c.NothingToRead = failed == nil, failed == nil
	return c, err
}

// coverBySame covers the content by a round with its very fingerprint, if there is one.
func (state State) coverBySame(ctx context.Context, everywhere bool) (coverage.Coverage, error) {
	same, err := state.findSameIn(ctx, everywhere, state.vouches)
	if same == nil {
		return coverage.Coverage{}, err
	}
	return coverage.Coverage{Whole: true, From: state.Tree.ID, Rounds: []record.Round{*same}}, nil
}

// Passes reports whether a round counts here, and has nothing in it that blocks.
func (state State) Passes(r record.Round) bool {
	return state.Policy().Passes(r) && (state.trusted == nil || state.trusted(r))
}

// vouches reports whether a round lets content through. An audit, or a round on a plan or on tests, does not.
func (state State) vouches(r record.Round) bool {
	return r.Subject.Kind().Series() == record.Change && state.Passes(r)
}

// vouching lists the branch's rounds that let content through, oldest first.
func (state State) vouching(ctx context.Context) ([]record.Round, error) {
	rounds, err := state.Rounds().Fresh(ctx, "")
	return slices.DeleteFunc(rounds, func(r record.Round) bool { return !state.vouches(r) }), err
}

// Salvage shortens what the next round is sent, after a rebase with a conflict. It adds to the reviewed tree from whatever
// this clone still has of the content that earlier rounds passed.
func (state State) Salvage(ctx context.Context, from git.ID) (git.ID, error) {
	passing, err := state.vouching(ctx)
	if err != nil {
		return "", err
	}
	return state.work.Salvage(ctx, passing, from)
}

// Steps describes the content for a round's record. sent is the tree that the reviewers' diff starts at.
func (state State) Steps(ctx context.Context, sent git.ID) ([]record.Step, error) {
	passing, err := state.vouching(ctx)
	if err != nil {
		return nil, err
	}
	others, err := state.othersWork(ctx, anyStory)
	if err != nil {
		return nil, err
	}
	return state.work.Steps(ctx, passing, others.From, sent)
}

// Failed gives the newest round of a series that was about just this content and did not pass; nil when there is none.
func (state State) Failed(ctx context.Context, series record.Kind) (*record.Round, error) {
	return state.Find(ctx, func(r record.Round) bool {
		return r.Subject.Kind().Series() == series && state.Policy().Admits(r) && !state.Policy().Passes(r)
	})
}

// Find gives the newest round that is about just this content and that wanted accepts; nil when there is none.
func (state State) Find(ctx context.Context, wanted func(record.Round) bool) (*record.Round, error) {
	same, err := state.findSameIn(ctx, true, wanted)
	if err != nil || same != nil {
		return same, err
	}
	fresh, err := state.Rounds().Fresh(ctx, "")
	if err != nil {
		return nil, err
	}
	return state.newestThatHolds(ctx, fresh, func(round *record.Round) (bool, error) {
		if !wanted(*round) {
			return false, nil
		}
		return state.work.IsAbout(ctx, round)
	})
}

// findSame is Find for one of the branch's own rounds with the content's very fingerprint. It reads no other round.
func (state State) findSame(ctx context.Context, wanted func(record.Round) bool) (*record.Round, error) {
	return state.findSameIn(ctx, false, wanted)
}

// findSameIn is findSame, and with everywhere it looks among the rounds of all branches.
func (state State) findSameIn(ctx context.Context, everywhere bool, wanted func(record.Round) bool) (*record.Round, error) {
	names, err := state.Rounds().SameNames(ctx, everywhere)
	if err != nil {
		return nil, err
	}
	same, err := state.Rounds().Read(names)
	if err != nil {
		return nil, err
	}
	return state.newestThatHolds(ctx, same, func(round *record.Round) (bool, error) {
		return round.Fingerprint == state.Content.Fingerprint && wanted(*round), nil
	})
}

// newestThatHolds gives the newest round that wanted accepts, of some that come oldest first. A passing round is skipped
// unless it asked all of the base's reviewers. A failed one is never skipped, or changing the reviewers would get the same
// content a second opinion.
func (state State) newestThatHolds(ctx context.Context, rounds []record.Round, wanted func(*record.Round) (bool, error)) (*record.Round, error) {
	for _, round := range slices.Backward(rounds) {
		isWanted, err := wanted(&round)
		if err != nil {
			return nil, err
		}
		if !isWanted {
			continue
		}
		if !state.Policy().Passes(round) {
			return &round, nil
		}
		missing, err := state.MissingReviewers(ctx, &round)
		if err != nil {
			return nil, err
		}
		if len(missing) == 0 {
			return &round, nil
		}
	}
	return nil, nil
}

// MissingReviewers lists the reviewers of the base that a round did not ask as the base words them.
func (state State) MissingReviewers(ctx context.Context, round *record.Round) ([]panel.Lack, error) {
	return state.work.MissingReviewers(ctx, round)
}

// Between is the fingerprinted difference between two commits or trees.
func (state State) Between(ctx context.Context, from, to git.ID) (gate.Content, error) {
	return state.work.Between(ctx, from, to)
}

// Landed reports whether a tip already holds all of the content, as after a squash merge.
func (state State) Landed(ctx context.Context) (bool, error) {
	for _, tip := range state.Tips {
		if landed, err := state.work.IsIn(ctx, tip.ID); err != nil || landed {
			return landed, err
		}
	}
	return false, nil
}

// ReviewedTree is the content that a round saw; "" if it does not say, or this clone lacks it.
func (p *Project) ReviewedTree(ctx context.Context, round record.Round) (git.ID, error) {
	return p.Repo.RecordedTree(ctx, round.Tree)
}
