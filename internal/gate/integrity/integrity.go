// Package integrity tells whether committed records are still as they were stored.
//
// A record is only ever added to. Say that a branch commits a failed round, and a later commit deletes
// it or edits its verdict. Check walks the commits that touch specs/, notes the first version of each
// record's file, and compares the content with those. The deleted file is Lost, and the gate puts it
// back by itself. The edited one is Altered, which refuses the work until "parecer restore" has run.
package integrity

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// Content is what a branch holds, or is about to commit.
type Content struct {
	Repo    *git.Repo
	Tree    git.Tree
	Parents []git.ID      // the commits that it is or stands on, HEAD first
	Bases   []git.ID      // the base first
	Changes []diff.Change // from the base
	Tips    []git.ID      // the remote's commits that the bases were found from; none where they are local
}

func (c Content) head() git.ID { return c.Parents[0] }

// Version is a record's file as a commit once held it.
type Version struct {
	Path   string
	Blob   git.ID
	Commit git.ID
}

// Damage is what some content has done to the records that its history or its base held.
type Damage struct {
	Lost    []Version
	Altered []Version
}

// Without leaves out the losses that are no damage, such as the records that a revert took along.
func (d Damage) Without(removed []string) Damage {
	d.Lost = slices.DeleteFunc(d.Lost, func(v Version) bool { return slices.Contains(removed, v.Path) })
	return d
}

// Refusal is the error for the first altered file; nil when there is none.
func (d Damage) Refusal() error {
	if len(d.Altered) == 0 {
		return nil
	}
	return msg.Blocked(msg.GateAltered(d.Altered[0].Path))
}

// Check compares the content's records with every version since the base, or since a checkpoint that vouches for the earlier ones.
func Check(ctx context.Context, c Content) (Damage, error) {
	since, commits, err := c.unchecked(ctx)
	if err != nil {
		return Damage{}, err
	}
	changes := c.Changes
	if since != c.Bases[0] {
		if changes, err = c.Repo.Changes(ctx, since, c.Tree.ID); err != nil {
			return Damage{}, err
		}
	}
	h := NewHistory(c.Repo, c.Tree)
	h.Note(changes, since, "")
	for _, commit := range commits {
		h.Note(commit.Changes, since, commit.ID)
	}
	damage, err := h.Damage(ctx)
	if err == nil && len(damage.Lost)+len(damage.Altered) == 0 {
		c.saveCheckpoint(ctx)
	}
	return damage, err
}

// CheckRounds refuses a round, among those that some changes of a tree touch, whose files disagree with each other.
func CheckRounds(tree fs.FS, changes []diff.Change) error {
	checked := map[string]bool{}
	for _, change := range changes {
		dir := path.Dir(change.Path)
		if !isRecord(change) || !change.New.Exists() || checked[dir] {
			continue
		}
		checked[dir] = true
		if _, err := store.Read(tree, dir); errors.Is(err, fs.ErrNotExist) {
			return store.Altered(path.Join(dir, store.RoundFile))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// FirstEdit names the first file that some changes do more to than add a record or a decision; "" where there is none.
func FirstEdit(ctx context.Context, repo *git.Repo, changes []diff.Change) (string, error) {
	for _, change := range changes {
		adds := isRecord(change) && change.New.IsFile()
		if adds && change.Old.Exists() {
			var err error
			adds, err = keeps(ctx, repo, change.Path, git.ID(change.Old.ID), git.ID(change.New.ID))
			if err != nil {
				return "", err
			}
		}
		if !adds {
			return change.Path, nil
		}
	}
	return "", nil
}

// keeps reports whether a version of a record's file keeps all of an earlier one.
func keeps(ctx context.Context, repo *git.Repo, file string, earlier, now git.ID) (bool, error) {
	if earlier == now {
		return true, nil
	}
	before, beforeErr := repo.Blob(ctx, earlier, disk.MaxText)
	after, afterErr := repo.Blob(ctx, now, disk.MaxText)
	return store.Keeps(file, before, after), errors.Join(beforeErr, afterErr)
}

func isRecord(change diff.Change) bool {
	_, ok := store.Owner(change.Path)
	return ok
}
