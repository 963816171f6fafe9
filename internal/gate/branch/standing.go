package branch

import (
	"cmp"
	"context"
	"slices"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
)

// Latest is the branch's newest round; nil when it has none. Where the content has
// gone back to that of an earlier failed round, it is that round, as a review would say.
func (state State) Latest(ctx context.Context) (*record.Round, error) {
	story, err := state.Story()
	if err != nil {
		return nil, err
	}
	rounds, err := state.Rounds().Fresh(ctx, story.Folder)
	if err != nil {
		return nil, err
	}
	var newest *record.Round
	if len(rounds) > 0 {
		newest = &rounds[len(rounds)-1]
	}
	if newest != nil && newest.Fingerprint == state.Content.Fingerprint {
		return newest, nil
	}
	covered, err := state.Coverage(ctx)
	if err != nil {
		return nil, err
	}
	if covered.Whole {
		return newest, nil
	}
	failed, err := state.Find(ctx, func(r record.Round) bool {
		return r.Subject.Kind().Series() == record.Change && story.Is(r.Spec) && state.Policy().Admits(r)
	})
	return cmp.Or(failed, newest), err
}

// Standing says how close a branch is to the round cap. Used counts the failed rounds since the last pass, and at Cap a
// person must decide.
type Standing struct {
	Used, Cap int
	Failed    []record.Round // since the last pass, oldest first
}

// NeedsPerson reports whether the cap is reached and nobody has allowed another round.
func (s Standing) NeedsPerson() bool {
	return s.Used >= s.Cap && !slices.ContainsFunc(s.Failed[s.Used-1].Decisions, func(d record.Decision) bool {
		return d.Action == record.AnotherRound
	})
}

// Standing counts the branch's failed rounds of a kind's series.
func (state State) Standing(ctx context.Context, kind record.Kind) (Standing, error) {
	story, err := state.Story()
	if err != nil {
		return Standing{}, err
	}
	rounds, err := state.Rounds().Fresh(ctx, story.Folder)
	if err != nil {
		return Standing{}, err
	}
	s := Standing{Used: verdict.Streak(rounds, kind, state.Config.Gate.BlockOn)}
	_, s.Cap = state.Config.Review.For(kind)
	rounds = slices.DeleteFunc(rounds, func(r record.Round) bool { return r.Subject.Kind().Series() != kind.Series() })
	s.Failed = rounds[len(rounds)-s.Used:]
	return s, nil
}
