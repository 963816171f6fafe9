package rounds

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
)

// This file moves a branch's rounds: into the git directory when they are stored,
// and from there into the work tree or towards the records branch.

// Keep stores a new round, or a new decision, in the git directory. Where records travel with the code it also
// goes into the work tree, if that is still on the branch where the command began. The caller holds the lock.
func (f Finder) Keep(ctx context.Context, c store.Copy, began string) error {
	if err := f.kept().Keep(c); err != nil || f.Apart {
		return err
	}
	if now, err := f.Repo.Branch(ctx); err != nil || now != began {
		return err
	}
	return f.writeToWorkTree(c)
}

func (f Finder) writeToWorkTree(c store.Copy) error {
	work, err := disk.Open(f.Repo.Root)
	if err != nil {
		return err
	}
	defer work.Close()
	return c.WriteTo(work)
}

// roundsToSend names the rounds that have to go along with the branch: its own, and those that the gate has relied on. With
// others, it also names those of the other branches whose work it holds.
func (f Finder) roundsToSend(ctx context.Context, used []record.Round, others bool) ([]string, error) {
	own, err := f.Folder()
	if err != nil {
		return nil, err
	}
	var dirs []string
	folder := own
	for _, round := range used {
		dirs, others = append(dirs, round.Dir), others || round.Folder() != own
	}
	if others {
		folder = ""
	}
	names, err := f.FreshNames(ctx, folder)
	for _, name := range names {
		dirs = append(dirs, name.Dir)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), err
}

// Pending lists the record files that the branch's next commit has to take: whole rounds, and decisions
// on older ones. It first puts into the work tree those that a stash, a clean or a switch has taken out.
func (f Finder) Pending(ctx context.Context, used []record.Round, waiting func()) ([]string, error) {
	if f.Apart {
		return nil, nil
	}
	f = f.WithLocal(ctx)
	dirs, err := f.roundsToSend(ctx, used, false)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, dir := range dirs {
		files, err := f.pendingIn(ctx, dir, waiting)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a folder with no round.toml is no round
			return nil, err
		}
		paths = append(paths, files...)
	}
	return paths, nil
}

// PutBack writes one round into the work tree, if the next commit has to take it and it is not there.
func (f Finder) PutBack(ctx context.Context, round record.Round) error {
	if f.Apart {
		return nil
	}
	_, err := f.pendingIn(ctx, round.Dir, func() {})
	return err
}

func (f Finder) pendingIn(ctx context.Context, dir string, waiting func()) ([]string, error) {
	work, decisions := os.DirFS(f.Repo.Root), path.Join(dir, store.DecisionsFile)
	if store.Has(f.Tree, dir) && !store.Has(work, decisions) && !store.Has(f.kept().FS(), decisions) {
		return nil, nil
	}
	committed, _ := disk.Read(f.Tree, decisions)
	if now, err := disk.Read(work, decisions); err == nil && !store.Keeps(decisions, committed, now) {
		return nil, store.Altered(decisions)
	}
	c, err := f.Load(dir)
	if err != nil {
		return nil, err
	}
	lacking, err := c.Lacking(f.Tree)
	if err != nil || len(lacking) == 0 {
		return nil, err
	}
	unlock, err := f.kept().Lock(ctx, waiting)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return slices.Sorted(maps.Keys(lacking)), f.writeToWorkTree(c)
}

// Unsent gives the rounds that a tip of the records branch lacks. Where someone else's round has taken a name there, ours is
// given the next number first.
func (f Finder) Unsent(ctx context.Context, tip fs.FS, used []record.Round) ([]store.Copy, error) {
	f = f.WithLocal(ctx)
	unsent, err := f.Lacking(ctx, tip, used, false)
	if err != nil || len(unsent) == 0 {
		return nil, err
	}
	for _, c := range unsent {
		if store.Clashes(tip, c.Round) {
			if err := f.renumber(ctx, c.Dir, tip); err != nil {
				return nil, err
			}
		}
	}
	// Looking for other branches' rounds is slower, so it waits until there is something to send anyway.
	unsent, err = f.WithLocal(ctx).Lacking(ctx, tip, used, true)
	return slices.DeleteFunc(unsent, func(c store.Copy) bool { return store.Clashes(tip, c.Round) }), err
}

// renumber gives a kept round another name, since someone else's reached the records branch under this one.
func (f Finder) renumber(ctx context.Context, dir string, tip fs.FS) error {
	unlock, err := f.kept().Lock(ctx, func() {})
	if err != nil {
		return err
	}
	defer unlock()
	return f.kept().Renumber(record.Round{Dir: dir}, tip)
}

// Lacking gives the branch's rounds of which a tip of the records branch lacks something.
// With others, it gives those of the other branches whose work it holds too.
func (f Finder) Lacking(ctx context.Context, tip fs.FS, used []record.Round, others bool) ([]store.Copy, error) {
	dirs, err := f.roundsToSend(ctx, used, others)
	if err != nil {
		return nil, err
	}
	var unsent []store.Copy
	for _, dir := range dirs {
		c, err := store.Load(append([]fs.FS{f.kept().FS()}, f.all()...), dir)
		if err != nil {
			continue // A round that cannot be read has vouched for nothing.
		}
		lacks := func(place fs.FS) bool { files, _ := c.Lacking(place); return len(files) > 0 }
		if lacks(f.Tree) && (lacks(tip) || store.Clashes(tip, c.Round)) {
			unsent = append(unsent, c)
		}
	}
	return unsent, nil
}
