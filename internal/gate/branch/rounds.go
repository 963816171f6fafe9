package branch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"sync"

	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
)

// Names lists the rounds of a spec folder, or of all of them for "", whichever branch they are of.
func (state State) Names(folder string) ([]store.Name, error) {
	if folder == "" {
		names, err := state.everyName("")
		return distinct(names), err
	}
	var names []store.Name
	for _, place := range state.places.all() {
		found, err := store.List(place, folder)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	return distinct(names), nil
}

func distinct(names []store.Name) []store.Name {
	slices.SortFunc(names, func(a, b store.Name) int { return cmp.Compare(a.Dir, b.Dir) })
	return slices.Compact(names)
}

// Read reads the named rounds, oldest first. A folder with no round.toml is no round.
func (state State) Read(names []store.Name) ([]record.Round, error) {
	var unread []store.Name
	for _, name := range names {
		if state.rounds[name.Dir] == nil {
			unread = append(unread, name)
		}
	}
	read, err := state.readEach(unread)
	if err != nil {
		return nil, err
	}
	for i, name := range unread {
		state.rounds[name.Dir] = read[i]
	}
	var rounds []record.Round
	for _, name := range names {
		if round := state.rounds[name.Dir]; round != nil {
			if err := state.inferBuildsOn(round); err != nil {
				return nil, err
			}
			rounds = append(rounds, *round)
		}
	}
	store.Sort(rounds)
	return rounds, nil
}

// readEach reads rounds on every core; nil where no place has one.
func (state State) readEach(names []store.Name) ([]*record.Round, error) {
	rounds, failures := make([]*record.Round, len(names)), make([]error, len(names))
	workers := min(runtime.GOMAXPROCS(0), len(names))
	var reading sync.WaitGroup
	for worker := range workers {
		reading.Go(func() {
			for i := worker; i < len(names); i += workers {
				rounds[i], failures[i] = state.readOne(names[i])
			}
		})
	}
	reading.Wait()
	return rounds, cmp.Or(failures...)
}

func (state State) readOne(name store.Name) (*record.Round, error) {
	round, err := store.ReadAny(state.places.all(), name.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	// Nobody can repair a round on the records branch, and everybody shares that branch.
	// So one that is damaged, or is from a newer release, stops only the content that it is about.
	if store.IsAltered(err) || msg.ExitOf(err) == msg.ExitUsage {
		committed := slices.ContainsFunc(state.places.commits, func(place fs.FS) bool { return store.Has(place, name.Dir) })
		if !committed && name.Short != record.Short(state.Content.Fingerprint) {
			return nil, nil
		}
	}
	return &round, err
}

// Fresh reads the rounds that the base does not have yet: a folder's, or all for "".
func (state State) Fresh(ctx context.Context, folder string) ([]record.Round, error) {
	names, err := state.freshNames(ctx, folder)
	if err != nil {
		return nil, err
	}
	return state.Read(names)
}

// Latest is the branch's newest round; nil when it has none. Where the content has
// gone back to that of an earlier failed round, it is that round, as a review would say.
func (state State) Latest(ctx context.Context) (*record.Round, error) {
	story, err := state.Story()
	if err != nil {
		return nil, err
	}
	rounds, err := state.Fresh(ctx, story.Folder)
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
	rounds, err := state.Fresh(ctx, story.Folder)
	if err != nil {
		return Standing{}, err
	}
	s := Standing{Used: verdict.Streak(rounds, kind, state.Config.Gate.BlockOn)}
	_, s.Cap = state.Config.Review.For(kind)
	rounds = slices.DeleteFunc(rounds, func(r record.Round) bool { return r.Subject.Kind().Series() != kind.Series() })
	s.Failed = rounds[len(rounds)-s.Used:]
	return s, nil
}
