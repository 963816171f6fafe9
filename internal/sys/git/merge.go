package git

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Merge applies to ours the change from base to theirs, each a commit or a tree.
// No merge driver or setting of the user's has a say. It names the paths in conflict.
func (r *Repo) Merge(ctx context.Context, base, ours, theirs ID) (tree ID, conflicts []string, err error) {
	r.merging.Lock()
	defer r.merging.Unlock()
	// git before 2.40 cannot be told the base, so each side gets it as its only parent.
	root, err := r.temporaryCommit(ctx, base, "")
	if err != nil {
		return "", nil, err
	}
	left, err := r.temporaryCommit(ctx, ours, root)
	if err != nil {
		return "", nil, err
	}
	right, err := r.temporaryCommit(ctx, theirs, root)
	if err != nil {
		return "", nil, err
	}
	return r.mergeTree(ctx, left, right)
}

// MergeCommits is Merge for two commits, from the base that their history gives.
func (r *Repo) MergeCommits(ctx context.Context, ours, theirs ID) (tree ID, conflicts []string, err error) {
	r.merging.Lock()
	defer r.merging.Unlock()
	return r.mergeTree(ctx, ours, theirs)
}

func (r *Repo) mergeTree(ctx context.Context, ours, theirs ID) (tree ID, conflicts []string, err error) {
	if err := r.openMerger(ctx); err != nil {
		return "", nil, err
	}
	out, _, err := r.merger.ask(ctx, "-c", "merge.directoryRenames=true",
		"merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories", string(ours), string(theirs))
	if err != nil {
		return "", nil, err
	}
	names := strings.Split(strings.TrimRight(out, "\x00"), "\x00")
	return ID(names[0]), names[1:], nil
}

// openMerger makes a repository with no settings that shares this one's objects.
func (r *Repo) openMerger(ctx context.Context) error {
	if r.merger != nil {
		return nil
	}
	merger, err := r.bare(ctx)
	if err != nil {
		return err
	}
	own := merger.objects
	if strings.ContainsRune(own, os.PathListSeparator) {
		own = strconv.Quote(own)
	}
	merger.env = append(merger.env, "GIT_OBJECT_DIRECTORY="+r.objects, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+own)
	r.merger = merger
	return nil
}

// temporaryCommit makes a commit of some content, which only the merger's repository sees. The object is written by hand,
// since commit-tree would cost three processes for each merge.
func (r *Repo) temporaryCommit(ctx context.Context, content, parent ID) (ID, error) {
	if err := r.openMerger(ctx); err != nil {
		return "", err
	}
	tree, err := r.TreeOf(ctx, content)
	if err != nil {
		return "", err
	}
	body := "tree " + string(tree) + "\n"
	if parent != "" {
		body += "parent " + string(parent) + "\n"
	}
	body += "author parecer <> 0 +0000\ncommitter parecer <> 0 +0000\n\nside\n"
	object, id := looseObject("commit", []byte(body)), string(r.idOf("commit", []byte(body)))

	var packed bytes.Buffer
	packer, err := zlib.NewWriterLevel(&packed, zlib.HuffmanOnly)
	if err != nil {
		return "", err
	}
	_, err = packer.Write(object)
	dir := filepath.Join(r.merger.objects, id[:2])
	if err := errors.Join(err, packer.Close(), os.MkdirAll(dir, 0o700)); err != nil {
		return "", err
	}
	return ID(id), os.WriteFile(filepath.Join(dir, id[2:]), packed.Bytes(), 0o600)
}
