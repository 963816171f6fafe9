package git

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"strings"

	"parecer/internal/sys/disk"
)

// This file clears away what git leaves in a mirror when it is killed or the disk fills up.

// clearFetch removes an interrupted fetch's locks and half-written objects. The caller must be the only one that updates the mirror.
func (m Mirror) clearFetch() {
	dir := filepath.Join(m.repo.Root, ".git")
	_ = filepath.WalkDir(dir, func(file string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.IsDir() || entry.Name() == "index.lock" {
			return nil // If anything is left in the way, git will say so.
		}
		info, err := entry.Info()
		isObject := strings.HasPrefix(file, filepath.Join(dir, "objects"))
		isHalfWritten := strings.HasPrefix(entry.Name(), "tmp_") || err == nil && info.Size() == 0 && filepath.Ext(file) == ""
		if filepath.Ext(file) == ".lock" || isObject && isHalfWritten {
			disk.Discard(file)
		}
		return nil
	})
}

// clearCheckout removes the lock and the files of an interrupted checkout on the way to a commit. A file
// goes only if it is the start, or the whole, of a version that those commits bring, so no edit is lost.
func (m Mirror) clearCheckout(ctx context.Context, target ID) error {
	defer m.repo.Close()
	disk.Discard(filepath.Join(m.repo.Root, ".git", "index.lock"))
	root, err := disk.Open(m.repo.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	span := Range{Heads: []ID{target}}
	if head, _ := m.repo.Commit(ctx, "HEAD"); head != "" {
		span.Bases = []ID{head}
	}
	commits, err := m.repo.Changing(ctx, span)
	for _, commit := range commits {
		for _, change := range commit.Changes {
			written, readErr := fs.ReadFile(root.FS(), change.Path)
			if readErr != nil || !change.New.Exists() {
				continue
			}
			version, readErr := m.repo.Blob(ctx, ID(change.New.ID), int64(len(written)))
			if readErr == nil && bytes.Equal(version, written) {
				err = cmp.Or(err, root.Remove(change.Path))
			}
		}
	}
	return err
}
