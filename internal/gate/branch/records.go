package branch

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"parecer/internal/gate/integrity"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
)

// This file moves a branch's rounds: into the git directory when they are stored,
// and from there into the work tree or towards the records branch.

// Lock lets one process at a time write this clone's records.
func (p *Project) Lock(ctx context.Context, waiting func()) (unlock func(), err error) {
	return p.Kept().Lock(ctx, waiting)
}

// Records is the content as the checks of its records take it.
func (state State) Records() integrity.Content {
	c := integrity.Content{Repo: state.Repo, Tree: state.Tree, Parents: state.Parents(), Bases: state.Bases, Changes: state.Changes}
	if !state.Local {
		c.Tips = state.tipsFor(state.Branch)
	}
	return c
}

// Damage is what the content has done to the records of its history. It may run beside Assess.
func (state State) Damage(ctx context.Context) (integrity.Damage, error) {
	damage, err := integrity.Check(ctx, state.Records())
	if err != nil || len(damage.Lost) == 0 {
		return damage, err
	}
	removed, err := state.work.RemovedByReverts(ctx)
	return damage.Without(removed), err
}

// ExplainAltered gives the refusal of an altered record the command that clears it. Any other error stays as it is.
func (state State) ExplainAltered(ctx context.Context, cause error) error {
	if !store.IsAltered(cause) {
		return cause
	}
	damage, err := state.Damage(ctx)
	if err != nil {
		return err
	}
	return state.Records().ExplainAltered(ctx, damage, cause)
}

// Load reads a round with its files, from wherever it is.
func (state State) Load(dir string) (store.Copy, error) { return store.Load(state.places.all(), dir) }

// Keep stores a new round, or a new decision, in the git directory. Where records travel with the code it also
// goes into the work tree, if that is still on the branch where the command began. The caller holds the lock.
func (state State) Keep(ctx context.Context, c store.Copy, began string) error {
	if err := state.Kept().Keep(c); err != nil || state.RecordsApart() {
		return err
	}
	if now, err := state.Repo.Branch(ctx); err != nil || now != began {
		return err
	}
	return state.writeToWorkTree(c)
}

func (state State) writeToWorkTree(c store.Copy) error {
	work, err := disk.Open(state.Repo.Root)
	if err != nil {
		return err
	}
	defer work.Close()
	return c.WriteTo(work)
}

// roundsToSend names the rounds that have to go along with the branch: its own, and those that the gate has relied on. With
// others, it also names those of the other branches whose work it holds.
func (state State) roundsToSend(ctx context.Context, used []record.Round, others bool) ([]string, error) {
	story, err := state.ownStory()
	if err != nil {
		return nil, err
	}
	var dirs []string
	folder := story.Folder
	for _, round := range used {
		dirs, others = append(dirs, round.Dir), others || round.Folder() != story.Folder
	}
	if others {
		folder = ""
	}
	names, err := state.freshNames(ctx, folder)
	for _, name := range names {
		dirs = append(dirs, name.Dir)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), err
}

// Pending lists the record files that the branch's next commit has to take: whole rounds, and decisions
// on older ones. It first puts into the work tree those that a stash, a clean or a switch has taken out.
func (state State) Pending(ctx context.Context, used []record.Round, waiting func()) ([]string, error) {
	if state.RecordsApart() {
		return nil, nil
	}
	state = state.WithLocalRecords(ctx)
	dirs, err := state.roundsToSend(ctx, used, false)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, dir := range dirs {
		files, err := state.pendingIn(ctx, dir, waiting)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a folder with no round.toml is no round
			return nil, err
		}
		paths = append(paths, files...)
	}
	return paths, nil
}

// PutBack writes one round into the work tree, if the next commit has to take it and it is not there.
func (state State) PutBack(ctx context.Context, round record.Round) error {
	if state.RecordsApart() {
		return nil
	}
	_, err := state.pendingIn(ctx, round.Dir, func() {})
	return err
}

func (state State) pendingIn(ctx context.Context, dir string, waiting func()) ([]string, error) {
	work, decisions := os.DirFS(state.Repo.Root), path.Join(dir, store.DecisionsFile)
	if store.Has(state.Tree, dir) && !store.Has(work, decisions) && !store.Has(state.Kept().FS(), decisions) {
		return nil, nil
	}
	committed, _ := disk.Read(state.Tree, decisions)
	if now, err := disk.Read(work, decisions); err == nil && !store.Keeps(decisions, committed, now) {
		return nil, store.Altered(decisions)
	}
	c, err := state.Load(dir)
	if err != nil {
		return nil, err
	}
	lacking, err := c.Lacking(state.Tree)
	if err != nil || len(lacking) == 0 {
		return nil, err
	}
	unlock, err := state.Lock(ctx, waiting)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return slices.Sorted(maps.Keys(lacking)), state.writeToWorkTree(c)
}

// Unsent gives the rounds that a tip of the records branch lacks. Where someone else's round has taken a name there, ours is
// given the next number first.
func (state State) Unsent(ctx context.Context, tip fs.FS, used []record.Round) ([]store.Copy, error) {
	state = state.WithLocalRecords(ctx)
	unsent, err := state.Lacking(ctx, tip, used, false)
	if err != nil || len(unsent) == 0 {
		return nil, err
	}
	for _, c := range unsent {
		if store.Clashes(tip, c.Round) {
			if err := state.renumber(ctx, c.Dir, tip); err != nil {
				return nil, err
			}
		}
	}
	// Looking for other branches' rounds is slower, so it waits until there is something to send anyway.
	unsent, err = state.WithLocalRecords(ctx).Lacking(ctx, tip, used, true)
	return slices.DeleteFunc(unsent, func(c store.Copy) bool { return store.Clashes(tip, c.Round) }), err
}

// renumber gives a kept round another name, since someone else's reached the records branch under this one.
func (state State) renumber(ctx context.Context, dir string, tip fs.FS) error {
	unlock, err := state.Lock(ctx, func() {})
	if err != nil {
		return err
	}
	defer unlock()
	return state.Kept().Renumber(record.Round{Dir: dir}, tip)
}

// Lacking gives the branch's rounds of which a tip of the records branch lacks something.
// With others, it gives those of the other branches whose work it holds too.
func (state State) Lacking(ctx context.Context, tip fs.FS, used []record.Round, others bool) ([]store.Copy, error) {
	dirs, err := state.roundsToSend(ctx, used, others)
	if err != nil {
		return nil, err
	}
	var unsent []store.Copy
	for _, dir := range dirs {
		c, err := store.Load(append([]fs.FS{state.Kept().FS()}, state.places.all()...), dir)
		if err != nil {
			continue // A round that cannot be read has vouched for nothing.
		}
		lacks := func(place fs.FS) bool { files, _ := c.Lacking(place); return len(files) > 0 }
		if lacks(state.Tree) && (lacks(tip) || store.Clashes(tip, c.Round)) {
			unsent = append(unsent, c)
		}
	}
	return unsent, nil
}
