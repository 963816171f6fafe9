package branch

import (
	"context"
	"maps"
	"path"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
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

// without leaves out the losses that are no damage.
func (d Damage) without(removed []string) Damage {
	d.Lost = slices.DeleteFunc(d.Lost, func(held Held) bool { return slices.Contains(removed, held.Path) })
	return d
}

// history is what each file of a record has to keep, and the content that is held to that.
type history struct {
	repo     *git.Repo
	now      git.Tree
	versions map[string][]Held
	deleted  map[string]bool
}

func newHistory(repo *git.Repo, now git.Tree) history {
	return history{repo, now, map[string][]Held{}, map[string]bool{}}
}

func (h history) note(c diff.Change, before, commit git.ID) {
	if !isRecord(c) {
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
	damage, err := state.AllDamage(ctx)
	if err != nil {
		return Damage{}, err
	}
	return state.Unexcused(ctx, damage)
}

// AllDamage is Damage with the records that a revert took along. It only reads from git, so it may run beside Assess.
func (state *State) AllDamage(ctx context.Context) (Damage, error) {
	noted, err := state.wholeAt(ctx)
	if err != nil {
		return Damage{}, err
	}
	h, err := state.recordHistory(ctx, noted)
	if err != nil {
		return Damage{}, err
	}
	damage, err := h.damage(ctx)
	if err != nil {
		return Damage{}, err
	}
	if len(damage.Lost)+len(damage.Altered) == 0 && (noted != "" || len(h.versions) >= worthNoting) {
		state.noteCheckpoint(ctx)
	}
	return damage, nil
}

// Unexcused leaves out of AllDamage what a revert took along.
func (state *State) Unexcused(ctx context.Context, damage Damage) (Damage, error) {
	if len(damage.Lost) == 0 {
		return damage, nil
	}
	removed, err := state.work.RemovedByReverts(ctx)
	return damage.without(removed), err
}

// recordHistory lists the versions since the base, or since a checkpoint, which keeps all the earlier ones.
func (state *State) recordHistory(ctx context.Context, noted git.ID) (history, error) {
	h := newHistory(state.Repo, state.Tree)
	since, changes, span := state.Base, state.Changes, git.Range{Heads: state.Parents(), Bases: state.Bases}
	if noted != "" {
		var err error
		since, span.Bases = noted, append([]git.ID{noted}, state.Bases...)
		changes, err = state.Repo.Changes(ctx, noted, state.Tree.ID)
		if err != nil {
			return h, err
		}
	}
	for _, change := range changes {
		h.note(change, since, "")
	}
	commits, err := state.Repo.Touching(ctx, span, gate.Specs)
	for _, commit := range commits {
		for _, change := range commit.Changes {
			h.note(change, since, commit.ID)
		}
	}
	return h, err
}

func (h history) damage(ctx context.Context) (Damage, error) {
	var damage Damage
	for _, file := range slices.Sorted(maps.Keys(h.versions)) {
		if err := h.inspect(ctx, file, &damage); err != nil {
			return Damage{}, err
		}
	}
	return damage, nil
}

func (h history) inspect(ctx context.Context, file string, damage *Damage) error {
	held := h.versions[file]
	dir, err := h.whereNow(ctx, path.Dir(file))
	if err != nil {
		return err
	}
	last := held[len(held)-1]
	last.Path = path.Join(dir, path.Base(file))
	now, err := VersionIn(h.now, last.Path)
	if err != nil {
		return err
	}
	if !now.Exists() {
		damage.Lost = append(damage.Lost, last)
		return nil
	}
	kept, err := h.kept(ctx, held, now)
	switch {
	case err != nil:
		return err
	case len(kept) == 0:
		damage.Altered = append(damage.Altered, held[0])
	case path.Base(file) == store.DecisionsFile:
		// Decisions only grow, so the file has to keep every version, not just one.
		if i := slices.IndexFunc(held, func(one Held) bool { return !slices.Contains(kept, one) }); i >= 0 {
			damage.Altered = append(damage.Altered, held[i])
		}
	}
	return nil
}

// kept lists the versions that a file, as it is now, keeps.
func (h history) kept(ctx context.Context, held []Held, now diff.Version) ([]Held, error) {
	var kept []Held
	for _, one := range held {
		if one.Version.ID != now.ID {
			earlier, err := h.repo.Blob(ctx, git.ID(one.Version.ID), disk.MaxText)
			if err != nil {
				return nil, err
			}
			present, err := h.repo.Blob(ctx, git.ID(now.ID), disk.MaxText)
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
func (h history) whereNow(ctx context.Context, dir string) (string, error) {
	here, err := exists(h.now, dir)
	if err != nil {
		return "", err
	}
	if here {
		return dir, nil
	}
	folders, err := store.Folders(h.now)
	if err != nil {
		return "", err
	}
	for _, folder := range folders {
		other := path.Join(folder, gate.Reviews, path.Base(dir))
		now, err := VersionIn(h.now, path.Join(other, store.RoundFile))
		if err != nil {
			return "", err
		}
		if !now.Exists() {
			continue
		}
		kept, err := h.kept(ctx, h.versions[path.Join(dir, store.RoundFile)], now)
		if err != nil {
			return "", err
		}
		if len(kept) > 0 {
			return other, nil
		}
	}
	return dir, nil
}
