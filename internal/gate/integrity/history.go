package integrity

import (
	"context"
	"maps"
	"path"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// History collects the versions that each record's file has to keep, and then holds some content to them.
type History struct {
	repo     *git.Repo
	now      git.Tree
	versions map[string][]Version
	deleted  map[string]bool
}

// NewHistory starts with no versions.
func NewHistory(repo *git.Repo, now git.Tree) History {
	return History{repo, now, map[string][]Version{}, map[string]bool{}}
}

// Note takes one commit's changes, oldest commit first. before is a commit that has their old sides.
// With no commit, the changes are not committed, and only their old sides count.
func (h History) Note(changes []diff.Change, before, commit git.ID) {
	for _, c := range changes {
		if !isRecord(c) {
			continue
		}
		if c.Old.Exists() && len(h.versions[c.Path]) == 0 {
			h.versions[c.Path] = []Version{{c.Path, git.ID(c.Old.ID), before}}
		}
		// Two teammates may each add a round of one name, and both are originals. Adding a file back is not.
		original := !c.Old.Exists() && !h.deleted[c.Path]
		switch {
		case commit == "":
		case !c.New.Exists():
			h.deleted[c.Path] = true
		case original || path.Base(c.Path) == store.DecisionsFile:
			h.versions[c.Path] = append(h.versions[c.Path], Version{c.Path, git.ID(c.New.ID), commit})
		}
	}
}

// Damage compares the content with the noted versions.
func (h History) Damage(ctx context.Context) (Damage, error) {
	var damage Damage
	for _, file := range slices.Sorted(maps.Keys(h.versions)) {
		if err := h.inspect(ctx, file, &damage); err != nil {
			return Damage{}, err
		}
	}
	return damage, nil
}

func (h History) inspect(ctx context.Context, file string, damage *Damage) error {
	versions, name := h.versions[file], path.Base(file)
	dir, err := h.whereNow(ctx, path.Dir(file))
	if err != nil {
		return err
	}
	last := versions[len(versions)-1]
	last.Path = path.Join(dir, name)
	now, err := h.now.Version(last.Path)
	if err != nil {
		return err
	}
	if !now.Exists() {
		damage.Lost = append(damage.Lost, last)
		return nil
	}
	dropped, err := h.dropped(ctx, versions, now)
	// Decisions only grow, so their file has to keep every version. Any other file has to keep one.
	if err != nil || len(dropped) == 0 || name != store.DecisionsFile && len(dropped) < len(versions) {
		return err
	}
	// A formatter may have rewritten a reply before its first commit. If it now matches its digest in round.toml, it was repaired.
	if isReply := !slices.Contains([]string{store.RoundFile, store.VerdictFile, store.DecisionsFile}, name); isReply {
		if _, err := store.Read(h.now, dir); err == nil {
			return nil
		}
	}
	damage.Altered = append(damage.Altered, dropped[0])
	return nil
}

// dropped lists the versions that a file, as it is now, does not keep.
func (h History) dropped(ctx context.Context, versions []Version, now diff.Version) ([]Version, error) {
	var dropped []Version
	for _, v := range versions {
		kept, err := keeps(ctx, h.repo, v.Path, v.Blob, git.ID(now.ID))
		if err != nil {
			return nil, err
		}
		if !kept {
			dropped = append(dropped, v)
		}
	}
	return dropped, nil
}

// whereNow follows a round that was moved to another spec folder.
func (h History) whereNow(ctx context.Context, dir string) (string, error) {
	if store.Has(h.now, dir) {
		return dir, nil
	}
	folders, err := store.Folders(h.now)
	if err != nil {
		return "", err
	}
	versions := h.versions[path.Join(dir, store.RoundFile)]
	for _, folder := range folders {
		other := path.Join(folder, gate.Reviews, path.Base(dir))
		now, err := h.now.Version(path.Join(other, store.RoundFile))
		if err != nil {
			return "", err
		}
		if !now.Exists() {
			continue
		}
		if dropped, err := h.dropped(ctx, versions, now); err != nil || len(dropped) < len(versions) {
			return other, err
		}
	}
	return dir, nil
}
