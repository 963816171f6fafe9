package review

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/panel"
	"parecer/internal/proc"
	"parecer/internal/record"
)

// maxPatch is the size limit of what one round sends, in bytes. It is above what 40 parts can hold.
const maxPatch = 32 << 20

// gather checks the scope for secrets, and turns the part that is sent into a patch.
func (b *Brief) gather(ctx context.Context, about scope, marks *panel.Marks) error {
	if err := b.state.CheckSecrets(ctx, about.changes); err != nil {
		return err
	}
	var sent, generated []diff.Change
	for _, change := range about.changes {
		why, err := omission(ctx, b.state, about.from, change, marks)
		if err != nil {
			return err
		}
		switch why {
		case "":
			sent = append(sent, change)
			continue
		case record.Generated:
			generated = append(generated, change)
		}
		b.Round.Unread = append(b.Round.Unread, record.Unread{File: change.Path, Why: why})
	}
	if len(sent) == 0 && len(generated) > 0 {
		// With no source change to explain it, this may be an edit by hand.
		sent, b.onlyGenerated = generated, true
		b.Round.Unread = slices.DeleteFunc(b.Round.Unread, func(u record.Unread) bool { return u.Why == record.Generated })
	}
	b.Round.Files = scope{changes: sent}.paths()

	patch, err := patchOf(ctx, b.state, about.from, sent)
	if errors.Is(err, proc.ErrOutputLimit) {
		return b.overLimit(ctx, sent)
	}
	if err != nil {
		return err
	}
	return b.setPatch(patch)
}

func (b *Brief) setPatch(patch []byte) error {
	files, err := diff.Parse(patch)
	for _, file := range files {
		b.files = append(b.files, file.Numbered())
	}
	return err
}

// omission says why a file is not sent; "" when it is. Whether it is binary is told by its content, not its attributes.
func omission(ctx context.Context, state *branch.State, from git.ID, change diff.Change, marks *panel.Marks) (record.Omission, error) {
	version, tree := change.New, state.Tree
	if !version.Exists() {
		version, tree = change.Old, state.Repo.Tree(ctx, from)
	}
	if !version.IsFile() {
		return "", nil
	}
	if diff.IsLockFile(change.Path) {
		return record.LockFile, nil
	}
	start, err := state.Repo.Blob(ctx, git.ID(version.ID), branch.SniffSize)
	switch {
	case err != nil:
		return "", err
	case branch.IsBinary(start):
		return record.Binary, nil
	case branch.IsUntouchedShell(tree, change.Path):
		return record.Shell, nil
	}
	generated, err := marks.Generated(change.Path)
	if generated {
		return record.Generated, err
	}
	return "", err
}

// patchOf is the text difference of some changes. Files in UTF-16, as PowerShell writes them, are compared decoded.
func patchOf(ctx context.Context, state *branch.State, from git.ID, changes []diff.Change) ([]byte, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	repo, plain := state.Repo, true
	var before, after []diff.Change
	for _, change := range changes {
		old, err := decoded(ctx, repo, change.Old)
		if err != nil {
			return nil, err
		}
		now, err := decoded(ctx, repo, change.New)
		if err != nil {
			return nil, err
		}
		after = append(after, diff.Change{Path: change.Path, New: now})
		plain = plain && old == change.Old && now == change.New
		if old != change.Old {
			before = append(before, diff.Change{Path: change.Path, New: old})
		}
	}
	// Naming a few paths spares the three processes that make a tree of just these changes.
	if paths := (scope{changes: changes}).paths(); plain && nameOnlyFiles(paths, repo.Tree(ctx, from), state.Tree) {
		return repo.Patch(ctx, from, state.Tree.ID, maxPatch, paths...)
	}
	from, err := repo.Overlay(ctx, from, before)
	if err != nil {
		return nil, err
	}
	to, err := repo.Overlay(ctx, from, after)
	if err != nil {
		return nil, err
	}
	return repo.Patch(ctx, from, to, maxPatch)
}

// nameOnlyFiles reports whether paths fit on any command line, and none is a folder, which would bring all that it holds.
func nameOnlyFiles(paths []string, trees ...git.Tree) bool {
	const maxCommandLine = 4000
	if len(strings.Join(paths, " ")) > maxCommandLine {
		return false
	}
	return !slices.ContainsFunc(paths, func(path string) bool {
		return slices.ContainsFunc(trees, func(tree git.Tree) bool {
			entry, _ := tree.Find(path)
			return entry.IsDir()
		})
	})
}

func decoded(ctx context.Context, repo *git.Repo, version diff.Version) (diff.Version, error) {
	if !version.IsFile() {
		return version, nil
	}
	data, err := repo.Blob(ctx, git.ID(version.ID), maxPatch+1)
	switch {
	case err != nil:
		return version, err
	case bytes.IndexByte(data, 0) < 0 || branch.IsBinary(data):
		return version, nil // only UTF-16 is text with zero bytes in it
	case len(data) > maxPatch:
		return version, proc.ErrOutputLimit
	}
	id, err := repo.WriteBlob(ctx, disk.Decode(data))
	return diff.Version{Mode: version.Mode, ID: string(id)}, err
}

// overLimit is the refusal of a patch past maxPatch.
func (b *Brief) overLimit(ctx context.Context, sent []diff.Change) error {
	var sizes []fileSize
	for _, change := range sent {
		version := change.New
		if !version.Exists() {
			version = change.Old
		}
		if !version.IsFile() {
			continue
		}
		size, err := b.state.Repo.Size(ctx, git.ID(version.ID))
		if err != nil {
			return err
		}
		sizes = append(sizes, fileSize{change.Path, int(size)})
	}
	return b.tooLarge(msg.ReviewTooLarge(maxPatch>>20), sizes)
}

type fileSize struct {
	path  string
	bytes int
}

func (b Brief) patchSizes() []fileSize {
	var sizes []fileSize
	for _, file := range b.files {
		sizes = append(sizes, fileSize{file.Path, file.Size()})
	}
	return sizes
}

// tooLarge is a refusal that lists the largest files. Generated files cannot be made smaller, so a person decides on them.
func (b Brief) tooLarge(why msg.Message, sizes []fileSize) error {
	refusal := msg.Usage(why)
	if b.onlyGenerated {
		refusal = msg.Person(msg.ReviewGeneratedTooLarge())
	}
	slices.SortStableFunc(sizes, func(a, b fileSize) int { return b.bytes - a.bytes })
	for _, size := range sizes[:min(5, len(sizes))] {
		refusal = refusal.With(msg.ReviewFileSize(size.path, (size.bytes+1023)/1024))
	}
	return refusal
}
