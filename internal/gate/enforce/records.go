package enforce

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/integrity"
	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// This file keeps the work tree's records in step with the branch that is checked out.

func (e Enforcer) waiting() { e.Note(msg.ReviewWaitingForLock()) }

// inWorkTree runs a short write to the work tree's records, under their lock.
func (e Enforcer) inWorkTree(ctx context.Context, write func(work *disk.Root) error) error {
	unlock, err := store.KeptIn(e.Repo).Lock(ctx, e.waiting)
	if err != nil {
		return err
	}
	defer unlock()
	work, err := disk.Open(e.Repo.Root)
	if err != nil {
		return err
	}
	defer work.Close()
	return write(work)
}

// putBack writes deleted records to the work tree again, and gives their paths.
func (e Enforcer) putBack(ctx context.Context, lost []integrity.Version) (paths []string, err error) {
	if len(lost) == 0 {
		return nil, nil
	}
	err = e.inWorkTree(ctx, func(work *disk.Root) error {
		paths, err = integrity.PutBack(ctx, e.Repo, work, lost)
		return err
	})
	if err == nil {
		e.Note(msg.GateRestored(path.Dir(lost[0].Path), len(paths)))
	}
	return paths, err
}

// withoutForeignRounds takes other branches' rounds out of the index and the work tree, and views the content again.
// Nothing is lost: the git directory has them, and their own branch's next commit brings them back.
func (e Enforcer) withoutForeignRounds(ctx context.Context, state branch.State) (branch.State, error) {
	foreign, err := state.Rounds().Foreign(ctx)
	if err != nil || len(foreign) == 0 {
		return state, err
	}
	err = e.inWorkTree(ctx, func(work *disk.Root) error {
		for _, round := range foreign {
			kept, err := store.Load([]fs.FS{state.Kept().FS()}, round.Dir)
			if err != nil {
				return err
			}
			if err := e.Repo.Unstage(ctx, []string{round.Dir}); err != nil {
				return err
			}
			for name, data := range kept.Files {
				file := path.Join(round.Dir, name)
				if present, _ := disk.Read(work.FS(), file); store.Keeps(file, present, data) {
					_ = work.Remove(file) // one that stays is left out of the next commit again
				}
			}
			for dir := round.Dir; dir != path.Dir(gate.Specs); dir = path.Dir(dir) {
				_ = work.Remove(dir) // this removes only a folder that is empty
			}
			e.Note(msg.RecordsSetAside(round.Dir))
		}
		return nil
	})
	if err != nil {
		return branch.State{}, err
	}
	return state.Uncommitted(ctx, state.Source == branch.Staged)
}

// Restore undoes every edit to a record, in the work tree and in the index, and gives the paths.
func (e Enforcer) Restore(ctx context.Context) ([]string, error) {
	p, err := e.open(ctx, "")
	if err != nil {
		return nil, err
	}
	originals := map[string][]byte{}
	for _, staged := range []bool{true, false} {
		state, err := p.Uncommitted(ctx, staged)
		if err != nil {
			return nil, err
		}
		damage, err := state.Damage(ctx)
		if err != nil {
			return nil, err
		}
		found, err := state.Records().Originals(ctx, damage)
		if err != nil {
			return nil, err
		}
		maps.Copy(originals, found)
	}
	paths := slices.Sorted(maps.Keys(originals))
	if len(paths) == 0 {
		return nil, nil
	}
	return paths, e.inWorkTree(ctx, func(work *disk.Root) error {
		for _, file := range paths {
			if err := store.Put(work, file, originals[file]); err != nil {
				return err
			}
		}
		return e.Repo.Stage(ctx, paths)
	})
}
