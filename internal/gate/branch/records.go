package branch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// Lock lets one process at a time write this work tree's records.
func (p *Project) Lock(ctx context.Context, waiting func()) (unlock func(), err error) {
	return disk.Lock(ctx, filepath.Join(p.Repo.StateDir(), "lock"), waiting)
}

// CheckRecords refuses a round, among those that the changes touch, whose files disagree with each other.
func (state *State) CheckRecords(changes []diff.Change) error {
	var dirs []string
	for _, change := range changes {
		if isRecord(change) && change.New.Exists() {
			dirs = append(dirs, path.Dir(change.Path))
		}
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	rounds, err := readRounds([]fs.FS{state.Tree}, dirs)
	if err != nil {
		return err
	}
	if i := slices.Index(rounds, nil); i >= 0 {
		return store.Altered(path.Join(dirs[i], store.RoundFile))
	}
	return nil
}

// Refusal is the error for the first altered file; nil when there is none.
func (d Damage) Refusal() error {
	if len(d.Altered) == 0 {
		return nil
	}
	return msg.Blocked(msg.GateAltered(d.Altered[0].Commit.Short(), d.Altered[0].Path))
}

// Restore puts lost files back on disk and gives their paths. A file that is on
// disk already is never overwritten: it is refused unless it is the record.
func (state *State) Restore(ctx context.Context, lost []Held) ([]string, error) {
	root, err := disk.Open(state.Repo.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var paths []string
	for _, held := range lost {
		data, err := state.Repo.Blob(ctx, git.ID(held.Version.ID), disk.MaxText)
		if err != nil {
			return nil, err
		}
		present, err := disk.Read(root.FS(), held.Path)
		if errors.Is(err, fs.ErrNotExist) {
			err = store.Put(root, held.Path, data)
		} else if err == nil && !store.Keeps(held.Path, data, present) {
			err = Damage{Altered: []Held{held}}.Refusal()
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, held.Path)
	}
	return paths, nil
}

// Pending lists a folder's record files that are on disk and not yet in the
// viewed content: whole new rounds, and decisions added to older ones.
func (state *State) Pending(folder string) ([]string, error) {
	work := os.DirFS(state.Repo.Root)
	names, err := store.List(work, folder)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, name := range names {
		found, err := state.pendingIn(work, name.Dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		paths = append(paths, found...)
	}
	return paths, nil
}

func (state *State) pendingIn(work fs.FS, dir string) ([]string, error) {
	if _, err := state.Tree.Find(dir); errors.Is(err, fs.ErrNotExist) {
		if _, err := store.Read(work, dir); err != nil {
			return nil, err
		}
		return store.Files(work, dir)
	}
	file := path.Join(dir, store.DecisionsFile)
	now, err := disk.Read(work, file)
	if err != nil {
		return nil, err
	}
	earlier, err := disk.Read(state.Tree, file)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case store.Digest(earlier) == store.Digest(now):
		return nil, nil
	case !store.Keeps(file, earlier, now):
		return nil, store.Altered(file)
	}
	_, err = store.Read(work, dir)
	return []string{file}, err
}
