package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"parecer/internal/branch"
	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/proc"
	"parecer/internal/record"
)

// maxPatch is the size limit of what one round sends, in bytes. It is above what 40 parts can hold.
const maxPatch = 32 << 20

// gather checks the scope for secrets and turns the part that is sent into a patch.
func (j *job) gather(ctx context.Context) error {
	if j.round.NoEvidence {
		j.ob.Warn(msg.ReviewNoEvidence())
	}
	if err := j.State.CheckSecrets(ctx, j.scope); err != nil {
		return err
	}
	var sent []diff.Change
	for _, change := range j.scope {
		why, err := j.omission(ctx, change)
		switch {
		case err != nil:
			return err
		case why != "":
			j.round.Unread = append(j.round.Unread, record.Unread{File: change.Path, Why: why})
		default:
			sent = append(sent, change)
			j.round.Files = append(j.round.Files, change.Path)
		}
	}
	patch, err := j.patch(ctx, sent)
	if errors.Is(err, proc.ErrOutputLimit) {
		return j.tooLarge(ctx, msg.Usage(msg.ReviewTooLarge(maxPatch>>20)), sent)
	} else if err != nil {
		return err
	}
	j.files, err = diff.Parse(patch)
	return err
}

// patch is the text difference of some changes. Files in UTF-16, as PowerShell writes them, are compared decoded.
func (j *job) patch(ctx context.Context, changes []diff.Change) ([]byte, error) {
	var before, after []diff.Change
	for _, change := range changes {
		old, oldErr := j.decoded(ctx, change.Old)
		now, nowErr := j.decoded(ctx, change.New)
		if err := cmp.Or(oldErr, nowErr); err != nil {
			return nil, err
		}
		if after = append(after, diff.Change{Path: change.Path, New: now}); old != change.Old {
			before = append(before, diff.Change{Path: change.Path, New: old})
		}
	}
	from, err := j.State.Repo.Overlay(ctx, j.from, before)
	if err != nil {
		return nil, err
	}
	to, err := j.State.Repo.Overlay(ctx, from, after)
	if err != nil {
		return nil, err
	}
	return j.State.Repo.Patch(ctx, from, to, maxPatch)
}

func (j *job) decoded(ctx context.Context, version diff.Version) (diff.Version, error) {
	if !version.IsFile() {
		return version, nil
	}
	data, err := j.State.Repo.Blob(ctx, git.ID(version.ID), maxPatch+1)
	switch {
	case err != nil || bytes.IndexByte(data, 0) < 0 || branch.IsBinary(data):
		return version, err
	case len(data) > maxPatch:
		return version, proc.ErrOutputLimit
	}
	id, err := j.State.Repo.WriteBlob(ctx, disk.Decode(data))
	return diff.Version{Mode: version.Mode, ID: string(id)}, err
}

// omission says why a file is not sent; "" when it is. Its content decides, not its attributes.
func (j *job) omission(ctx context.Context, change diff.Change) (record.Omission, error) {
	version, tree := change.New, j.State.Tree
	if !version.Exists() {
		version, tree = change.Old, j.State.Repo.Tree(ctx, j.from)
	}
	if !version.IsFile() {
		return "", nil
	}
	if diff.IsLockFile(change.Path) {
		return record.LockFile, nil
	}
	start, err := j.State.Repo.Blob(ctx, git.ID(version.ID), branch.SniffSize)
	switch {
	case branch.IsBinary(start):
		return record.Binary, err
	case branch.IsUntouchedShell(tree, change.Path):
		return record.Shell, err
	}
	return "", err
}

// tooLarge adds the largest files to a refusal.
func (j *job) tooLarge(ctx context.Context, refusal *msg.Error, changes []diff.Change) error {
	var sizes []msg.Message
	for _, change := range changes {
		version := change.New
		if !version.Exists() {
			version = change.Old
		}
		if version.IsFile() && slices.Contains(j.round.Files, change.Path) {
			size, err := j.State.Repo.Size(ctx, git.ID(version.ID))
			if err != nil {
				return err
			}
			sizes = append(sizes, msg.ReviewFileSize(change.Path, int(size+1023)/1024))
		}
	}
	slices.SortStableFunc(sizes, func(a, b msg.Message) int { return b.Count - a.Count })
	return refusal.With(sizes[:min(5, len(sizes))]...)
}
