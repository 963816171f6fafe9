package integrity

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// RestoreCommand is what a person or an agent runs to undo an edit to a record.
const RestoreCommand = "parecer restore"

// PutBack writes lost files to the work tree, and gives their paths. It overwrites
// nothing: a file that is there already is refused unless it is the record.
func PutBack(ctx context.Context, repo *git.Repo, work *disk.Root, lost []Version) ([]string, error) {
	var paths []string
	for _, v := range lost {
		data, err := repo.Blob(ctx, v.Blob, disk.MaxText)
		if err != nil {
			return nil, err
		}
		present, err := disk.Read(work.FS(), v.Path)
		if errors.Is(err, fs.ErrNotExist) {
			err = store.Put(work, v.Path, data)
		} else if err == nil && !store.Keeps(v.Path, data, present) {
			err = Damage{Altered: []Version{v}}.Refusal()
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, v.Path)
	}
	return paths, nil
}

// Originals gives, by path, the stored text of each record's file that the content has lost or altered.
// It comes from the history, or for a round that no commit has undamaged, from the git directory.
func (c Content) Originals(ctx context.Context, damage Damage) (map[string][]byte, error) {
	originals := map[string][]byte{}
	for _, v := range slices.Concat(damage.Lost, damage.Altered) {
		var err error
		originals[v.Path], err = c.Repo.Blob(ctx, v.Blob, disk.MaxText)
		if err != nil {
			return nil, err
		}
	}
	done := map[string]bool{}
	for _, change := range c.Changes {
		dir := path.Dir(change.Path)
		if !isRecord(change) || done[dir] {
			continue
		}
		done[dir] = true
		if _, err := store.Read(c.Tree, dir); err == nil {
			continue
		}
		kept, _ := store.Load([]fs.FS{store.KeptIn(c.Repo).FS()}, dir) // another clone's round is not there
		for name, data := range kept.Files {
			file := path.Join(dir, name)
			if present, _ := disk.Read(c.Tree, file); !store.Keeps(file, data, present) {
				originals[file] = data
			}
		}
	}
	return originals, nil
}

// ExplainAltered gives the refusal of an altered record the command that clears it. Any other error stays as it is.
func (c Content) ExplainAltered(ctx context.Context, damage Damage, cause error) error {
	refusal, ok := errors.AsType[*msg.Error](cause)
	if !ok || !store.IsAltered(cause) {
		return cause
	}
	file := refusal.Arg("Path")
	dir := path.Dir(file)
	originals, err := c.Originals(ctx, damage)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(slices.Collect(maps.Keys(originals)), func(other string) bool { return path.Dir(other) == dir }) {
		return msg.Blocked(msg.StatusAltered(RestoreCommand, file))
	}
	// Nothing has the record as it was stored, so what is wrong has to go.
	committed, err := c.Repo.Touching(ctx, git.Range{Heads: c.Parents, Bases: c.Bases}, ":(literal)"+file)
	if err != nil {
		return err
	}
	if len(committed) > 0 && len(committed[0].Parents) > 0 {
		// A record that was ever committed may not be deleted, so first the commit is taken apart.
		return msg.Blocked(msg.StatusNeverWhole("git reset --soft "+committed[0].Parents[0].Short(), file))
	}
	head, target := c.Repo.Tree(ctx, c.head()), dir
	if store.Has(head, file) {
		return cause // the base has it so
	}
	if store.Has(head, path.Join(dir, store.RoundFile)) {
		target = file // the round is complete without it
	}
	// An index with conflicts has no tree, and then the path is taken as untracked.
	remove := []string{"git", "clean", "-fdx", "--", target}
	if staged, _ := c.Repo.Staged(ctx); store.Has(c.Repo.Tree(ctx, staged), target) {
		remove = []string{"git", "rm", "-rf", "--", target}
	}
	return msg.Blocked(msg.StatusNeverWhole(proc.CommandLine(remove), file))
}
