package review

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/due"
	"parecer/internal/gate/leak"
	"parecer/internal/gate/unread"
	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// maxPatch is the size limit of what one round sends, in bytes. It is above what 40 parts can hold.
const maxPatch = 32 << 20

// gather checks the scope for secrets, and turns the part that is sent into a patch.
func (b *Brief) gather(ctx context.Context, about due.Scope, marks *panel.Marks) error {
	if err := b.state.CheckSecrets(ctx, about.Changes); err != nil {
		return err
	}
	selected, err := unread.Select(ctx, b.state.Repo, b.state.Paths, about.Changes, marks)
	if err != nil {
		return err
	}
	b.Round.Unread, b.onlyGenerated = append(b.Round.Unread, selected.Unread...), selected.OnlyGenerated
	sent := selected.Sent
	if len(sent) > 0 && b.kind() != record.Plan {
		pages, err := b.editedPages(ctx)
		if err != nil {
			return err
		}
		sent = append(sent, pages...)
	}
	b.Round.Files = due.Scope{Changes: sent}.Paths()

	files, err := patchOf(ctx, b.state, about.From, sent)
	if errors.Is(err, proc.ErrOutputLimit) {
		return b.overLimit(ctx, sent)
	}
	b.setFiles(files)
	return err
}

// editedPages are the branch's edits to the pages that reviewers get from the base. They need no
// round of their own, but a reviewer should not hold the code to a rule that the branch has rewritten.
func (b *Brief) editedPages(ctx context.Context) ([]diff.Change, error) {
	var pages []diff.Change
	for _, change := range b.state.Changes {
		isPage := change.Path == gate.ArchitecturePage || change.Path == gate.GlossaryPage
		if isPage && !b.state.Paths.Covers(change) {
			pages = append(pages, change)
		}
	}
	return pages, b.state.CheckSecrets(ctx, pages)
}

// setPatch takes a sample's patch, which lives in no repository.
func (b *Brief) setPatch(patch []byte) error {
	files, err := diff.Parse(patch)
	b.setFiles(files)
	return err
}

func (b *Brief) setFiles(files []diff.File) {
	for _, file := range files {
		b.files = append(b.files, file.Numbered())
	}
}

// patchOf is the text difference of some changes, which mostly start from one tree.
// Files in UTF-16, as PowerShell writes them, are compared decoded.
func patchOf(ctx context.Context, state branch.State, from git.ID, changes []diff.Change) ([]diff.File, error) {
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
		held, err := repo.Tree(ctx, from).Version(change.Path)
		if err != nil {
			return nil, err
		}
		after = append(after, diff.Change{Path: change.Path, New: now})
		plain = plain && old == held && now == change.New
		if old != held {
			before = append(before, diff.Change{Path: change.Path, New: old})
		}
	}
	// Naming a few paths spares the three processes that make a tree of just these changes.
	if paths := (due.Scope{Changes: changes}).Paths(); plain && nameOnlyFiles(paths, repo.Tree(ctx, from), state.Tree) {
		return leak.Patch(ctx, repo, from, state.Tree.ID, maxPatch, paths...)
	}
	from, err := repo.Overlay(ctx, from, before)
	if err != nil {
		return nil, err
	}
	to, err := repo.Overlay(ctx, from, after)
	if err != nil {
		return nil, err
	}
	return leak.Patch(ctx, repo, from, to, maxPatch)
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
	case !disk.HasUTF16Mark(data) || bytes.IndexByte(data, 0) < 0:
		return version, nil // a mark in front of UTF-8 must not turn the code into nonsense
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
