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
)

// Names lists the rounds of a spec folder, or of all of them for "".
func (state *State) Names(folder string) ([]store.Name, error) {
	var names []store.Name
	seen := map[string]bool{}
	for _, source := range state.records {
		folders := []string{folder}
		if folder == "" {
			var err error
			folders, err = store.Folders(source)
			if err != nil {
				return nil, err
			}
		}
		for _, folder := range folders {
			found, err := store.List(source, folder)
			if err != nil {
				return nil, err
			}
			for _, name := range found {
				if !seen[name.Dir] {
					seen[name.Dir], names = true, append(names, name)
				}
			}
		}
	}
	return names, nil
}

// Read reads the named rounds, oldest first. A folder with no round.toml is no round.
func (state *State) Read(names []store.Name) ([]record.Round, error) {
	if state.rounds == nil {
		state.rounds = map[string]*record.Round{}
	}
	var unread []string
	for _, name := range names {
		if state.rounds[name.Dir] == nil {
			unread = append(unread, name.Dir)
		}
	}
	read, err := readRounds(state.records, unread)
	if err != nil {
		return nil, err
	}
	for i, dir := range unread {
		state.rounds[dir] = read[i]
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

// readRounds reads each round from the first source that has it, on every core; nil where none has.
func readRounds(sources []fs.FS, dirs []string) ([]*record.Round, error) {
	if len(dirs) == 0 {
		return nil, nil
	}
	rounds, failures := make([]*record.Round, len(dirs)), make([]error, len(dirs))
	workers := min(runtime.GOMAXPROCS(0), len(dirs))
	var reading sync.WaitGroup
	for worker := range workers {
		reading.Go(func() {
			for i := worker; i < len(dirs); i += workers {
				rounds[i], failures[i] = readRound(sources, dirs[i])
			}
		})
	}
	reading.Wait()
	return rounds, cmp.Or(failures...)
}

func readRound(sources []fs.FS, dir string) (*record.Round, error) {
	for _, source := range sources {
		round, err := store.Read(source, dir)
		if !errors.Is(err, fs.ErrNotExist) {
			return &round, err
		}
	}
	return nil, nil
}

// Fresh reads the rounds that the base does not have yet: a folder's, or all for "".
func (state *State) Fresh(ctx context.Context, folder string) ([]record.Round, error) {
	names, err := state.freshNames(ctx, folder)
	if err != nil {
		return nil, err
	}
	return state.Read(names)
}

func (state *State) freshNames(ctx context.Context, folder string) ([]store.Name, error) {
	names, err := state.Names(folder)
	if err != nil {
		return nil, err
	}
	for _, base := range state.Bases {
		var fresh []store.Name
		for _, name := range names {
			old, err := exists(state.Repo.Tree(ctx, base), name.Dir)
			if err != nil {
				return nil, err
			}
			if !old {
				fresh = append(fresh, name)
			}
		}
		names = fresh
	}
	return names, nil
}

// Latest is the branch's newest round; nil when it has none. Where the content has
// gone back to that of an earlier failed round, it is that round, as a review would say.
func (state *State) Latest(ctx context.Context) (*record.Round, error) {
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

// Standing is how far a series of rounds has come towards its cap.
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
func (state *State) Standing(ctx context.Context, kind record.Kind) (Standing, error) {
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
