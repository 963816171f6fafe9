package git

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// This file builds, sends and reads a branch that is never checked out. It needs no index and no work tree.

// WriteFiles stores files as they are, by path, and gives them as changes that add them.
func (r *Repo) WriteFiles(ctx context.Context, files map[string][]byte) ([]diff.Change, error) {
	dir, err := os.MkdirTemp("", "parecer-files-")
	if err != nil {
		return nil, err
	}
	defer disk.Discard(dir)
	paths := slices.Sorted(maps.Keys(files))
	var list strings.Builder
	for i, path := range paths {
		temp := filepath.Join(dir, strconv.Itoa(i))
		if err := os.WriteFile(temp, files[path], 0o600); err != nil {
			return nil, err
		}
		list.WriteString(temp + "\n")
	}
	ids, err := r.feed(ctx, list.String(), "hash-object", "-w", "--no-filters", "--stdin-paths")
	var changes []diff.Change
	for i, id := range idsIn(ids) {
		changes = append(changes, diff.Change{Path: paths[i], New: diff.Version{Mode: "100644", ID: string(id)}})
	}
	return changes, err
}

// CommitOn makes a commit that puts some files on top of a parent ("" for none), and moves no ref.
// It is signed if git is set to sign commits.
func (r *Repo) CommitOn(ctx context.Context, parent ID, added []diff.Change, message string, signOff bool) (ID, error) {
	commitTree := r.treeCommitter(ctx)
	// Only the folders on the way to those files are written, however many others there are.
	maker, err := proc.Start(ctx, r.command([]string{"mktree", "-z", "--batch", "--missing"}))
	if err != nil {
		return "", msg.Other(msg.GitMissing()).Because(err)
	}
	defer maker.Close()
	tree, err := r.treeWith(ctx, maker, r.Tree(ctx, parent).ID, added)
	if err != nil {
		return "", err
	}
	if signOff {
		ident, _ := r.output(ctx, "var", "GIT_COMMITTER_IDENT") // without one, commit-tree says what to do
		message += "Signed-off-by: " + ident[:strings.LastIndex(ident, ">")+1] + "\n"
	}
	return commitTree(tree, parent, message)
}

// treeWith writes a tree with some files put in. Their paths start at that tree.
func (r *Repo) treeWith(ctx context.Context, maker *proc.Session, tree ID, added []diff.Change) (ID, error) {
	list, err := r.entries(ctx, tree)
	if err != nil {
		return "", err
	}
	entries, below := map[string]Entry{}, map[string][]diff.Change{}
	for _, entry := range list {
		entries[entry.Name] = entry
	}
	for _, change := range added {
		if name, rest, inFolder := strings.Cut(change.Path, "/"); inFolder {
			below[name] = append(below[name], diff.Change{Path: rest, New: change.New})
		} else {
			entries[name] = Entry{name, change.New.Mode, ID(change.New.ID)}
		}
	}
	for name, changes := range below {
		folder := r.EmptyTree()
		if entries[name].IsDir() {
			folder = entries[name].ID
		}
		folder, err = r.treeWith(ctx, maker, folder, changes)
		if err != nil {
			return "", err
		}
		entries[name] = Entry{name, "40000", folder}
	}
	var request strings.Builder
	for _, entry := range entries {
		kind := "blob"
		if entry.IsDir() {
			kind = "tree"
		}
		fmt.Fprintf(&request, "%s %s %s\t%s\x00", entry.Mode, kind, entry.ID, entry.Name)
	}
	_, _ = io.WriteString(maker.In, request.String()+"\x00") // a failure shows in the answer
	id, err := maker.Out.ReadString('\n')
	if err != nil {
		return "", msg.Other(msg.GitFailed("mktree")).Because(err)
	}
	return ID(strings.TrimSpace(id)), nil
}

// FetchInto makes a ref of ours what a remote has as one of its own, and gives that commit; "" where the remote has no such ref.
func (r *Repo) FetchInto(ctx context.Context, remote, theirs, ours string) (ID, error) {
	// As a pattern, a missing ref is no error, and pruning then removes ours. Branches with a longer name come along.
	_, err := r.output(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no",
		"--prune", "--no-prune-tags", "--refmap=", "--", remote, "+"+theirs+"*:"+ours+"*")
	if err != nil {
		return "", err
	}
	return r.Commit(ctx, ours)
}

// SetRef moves a ref of ours to a commit, unless it is there.
func (r *Repo) SetRef(ctx context.Context, ref string, commit ID) error {
	now, err := r.Commit(ctx, ref)
	if err == nil && now != commit {
		_, err = r.output(ctx, "update-ref", ref, string(commit))
	}
	return err
}
