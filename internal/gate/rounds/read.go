package rounds

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"sync"

	"parecer/internal/gate"
	"parecer/internal/gate/coverage"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// Read reads the named rounds, oldest first. A folder with no round.toml is no round.
func (f Finder) Read(names []store.Name) ([]record.Round, error) {
	var unread []store.Name
	for _, name := range names {
		if f.read[name.Dir] == nil {
			unread = append(unread, name)
		}
	}
	read, err := f.readEach(unread)
	if err != nil {
		return nil, err
	}
	for i, name := range unread {
		f.read[name.Dir] = read[i]
	}
	var rounds []record.Round
	for _, name := range names {
		if round := f.read[name.Dir]; round != nil {
			if err := f.inferBuildsOn(round); err != nil {
				return nil, err
			}
			rounds = append(rounds, *round)
		}
	}
	store.Sort(rounds)
	return rounds, nil
}

// readEach reads rounds on every core; nil where no place has one.
func (f Finder) readEach(names []store.Name) ([]*record.Round, error) {
	rounds, failures := make([]*record.Round, len(names)), make([]error, len(names))
	workers := min(runtime.GOMAXPROCS(0), len(names))
	var reading sync.WaitGroup
	for worker := range workers {
		reading.Go(func() {
			for i := worker; i < len(names); i += workers {
				rounds[i], failures[i] = f.readOne(names[i])
			}
		})
	}
	reading.Wait()
	return rounds, cmp.Or(failures...)
}

func (f Finder) readOne(name store.Name) (*record.Round, error) {
	round, err := store.ReadAny(f.all(), name.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	// Nobody can repair a round on the records branch, and everybody shares that branch.
	// So one that is damaged, or is from a newer release, stops only the content that it is about.
	if store.IsAltered(err) || msg.ExitOf(err) == msg.ExitUsage {
		committed := slices.ContainsFunc(f.commits, func(place fs.FS) bool { return store.Has(place, name.Dir) })
		if !committed && name.Short != record.Short(f.Work.Content.Fingerprint) {
			return nil, nil
		}
	}
	return &round, err
}

// inferBuildsOn fills in BuildsOn for a round of an earlier release, which only names the round before it.
func (f Finder) inferBuildsOn(round *record.Round) error {
	before := coverage.Follows(round)
	if round.BuildsOn != nil || round.Subject.Kind().Series() != record.Change {
		return nil
	}
	name, named := store.ParseName(before)
	if !named {
		return nil
	}
	round.BuildsOn = &record.Leniency{} // Set first, so that records which name each other end the recursion.
	earlier, err := f.Read([]store.Name{name})
	for _, r := range earlier {
		*round.BuildsOn = gate.LeniencyOf(r)
	}
	round.BuildsOn.Waiver = round.BuildsOn.Waiver && len(round.Repays) == 0
	return err
}

// Load reads a round with its files, from wherever it is.
func (f Finder) Load(dir string) (store.Copy, error) { return store.Load(f.all(), dir) }

// FoundNothing reports whether some new rounds have no finding and no decision. Every push asks, and on a long branch
// that is mostly so. On any doubt it is false.
func (f Finder) FoundNothing(names []store.Name) bool {
	// The changes show what decisions the content has, with no need to ask git for each round's folder.
	if slices.ContainsFunc(f.Changes, func(c diff.Change) bool { return path.Base(c.Path) == store.DecisionsFile }) {
		return false
	}
	others := slices.DeleteFunc(f.all(), func(place fs.FS) bool {
		tree, isTree := place.(git.Tree)
		return isTree && tree.ID == f.Tree.ID
	})
	return !slices.ContainsFunc(names, func(name store.Name) bool {
		isDecided := func(place fs.FS) bool { return store.Has(place, path.Join(name.Dir, store.DecisionsFile)) }
		return slices.ContainsFunc(others, isDecided) || !store.FoundNothing(f.all(), name.Dir)
	})
}
