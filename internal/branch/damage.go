package branch

import (
	"context"
	"maps"
	"path"
	"slices"

	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/store"
)

// Held is a record's file as a commit once held it.
type Held struct {
	Path    string
	Version diff.Version
	Commit  git.ID
}

// Damage is what the viewed content has done to records that its history or its base held.
type Damage struct {
	Lost    []Held
	Altered []Held
}

// history is what each file of a record has to keep.
type history struct {
	versions map[string][]Held
	deleted  map[string]bool
}

func (h history) note(c diff.Change, before, commit git.ID) {
	if _, isRecord := store.Owner(c.Path); !isRecord {
		return
	}
	if c.Old.Exists() && len(h.versions[c.Path]) == 0 {
		h.versions[c.Path] = []Held{{c.Path, c.Old, before}}
	}
	// Two teammates may each add a round of one name, and both are originals. Adding a file back is not.
	original := !c.Old.Exists() && !h.deleted[c.Path]
	switch {
	case commit == "":
	case !c.New.Exists():
		h.deleted[c.Path] = true
	case original || path.Base(c.Path) == store.DecisionsFile:
		h.versions[c.Path] = append(h.versions[c.Path], Held{c.Path, c.New, commit})
	}
}

// Damage compares the content's records with every version since the base.
func (state *State) Damage(ctx context.Context) (Damage, error) {
	h := history{map[string][]Held{}, map[string]bool{}}
	for _, change := range state.Changes {
		h.note(change, state.Base, "")
	}
	for _, parent := range state.Parents() {
		commits, err := state.Repo.Log(ctx, state.Base, parent, gate.Specs)
		if err != nil {
			return Damage{}, err
		}
		for _, commit := range commits {
			for _, change := range commit.Changes {
				h.note(change, state.Base, commit.ID)
			}
		}
	}
	var damage Damage
	for _, file := range slices.Sorted(maps.Keys(h.versions)) {
		if err := state.inspect(ctx, file, h, &damage); err != nil {
			return Damage{}, err
		}
	}
	return damage, nil
}

func (state *State) inspect(ctx context.Context, file string, h history, damage *Damage) error {
	held := h.versions[file]
	dir, err := state.whereNow(ctx, path.Dir(file), h)
	if err != nil {
		return err
	}
	last := held[len(held)-1]
	last.Path = path.Join(dir, path.Base(file))
	now, err := VersionIn(state.Tree, last.Path)
	if err != nil {
		return err
	}
	if !now.Exists() {
		damage.Lost = append(damage.Lost, last)
		return nil
	}
	kept, err := state.kept(ctx, held, now)
	switch {
	case err != nil:
		return err
	case len(kept) == 0:
		damage.Altered = append(damage.Altered, held[0])
	case path.Base(file) == store.DecisionsFile:
		if i := slices.IndexFunc(held, func(one Held) bool { return !slices.Contains(kept, one) }); i >= 0 {
			damage.Altered = append(damage.Altered, held[i])
		}
	}
	return nil
}

// kept lists the versions that a file, as it is now, keeps.
func (state *State) kept(ctx context.Context, held []Held, now diff.Version) ([]Held, error) {
	var kept []Held
	for _, one := range held {
		if one.Version.ID != now.ID {
			earlier, err := state.Repo.Blob(ctx, git.ID(one.Version.ID), disk.MaxText)
			if err != nil {
				return nil, err
			}
			present, err := state.Repo.Blob(ctx, git.ID(now.ID), disk.MaxText)
			if err != nil {
				return nil, err
			}
			if !store.Keeps(one.Path, earlier, present) {
				continue
			}
		}
		kept = append(kept, one)
	}
	return kept, nil
}

// whereNow follows a round that was moved to another spec folder.
func (state *State) whereNow(ctx context.Context, dir string, h history) (string, error) {
	if here, err := exists(state.Tree, dir); here || err != nil {
		return dir, err
	}
	folders, err := store.Folders(state.Tree)
	if err != nil {
		return "", err
	}
	for _, folder := range folders {
		other := path.Join(folder, gate.Reviews, path.Base(dir))
		now, err := VersionIn(state.Tree, path.Join(other, store.RoundFile))
		if err != nil {
			return "", err
		}
		if now.Exists() {
			if kept, err := state.kept(ctx, h.versions[path.Join(dir, store.RoundFile)], now); len(kept) > 0 || err != nil {
				return other, err
			}
		}
	}
	return dir, nil
}
