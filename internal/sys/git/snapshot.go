package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// quietIndex keeps git from starting a daemon or leaving files for an index that is only ours.
var quietIndex = []string{"-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", "-c", "core.safecrlf=false"}

// Staged is the tree that a commit would hold now.
func (r *Repo) Staged(ctx context.Context) (ID, error) {
	return r.treeAfter(ctx, r.Index)
}

// WorkTree is the tree of the work tree, new files included. It leaves out what git ignores, and
// large binary files that nobody has added yet: see [isBulky].
func (r *Repo) WorkTree(ctx context.Context) (ID, error) {
	untracked, err := r.Untracked(ctx)
	if err != nil {
		return "", err
	}
	pathspecs := []string{":(top)"}
	for _, name := range untracked {
		// Project generators leave a repository with no commit, which git cannot add. It lists one as "folder/".
		if strings.HasSuffix(name, "/") && r.lacksCommit(ctx, name) {
			return "", msg.Usage(msg.GitNested(name))
		}
		if isBulky(filepath.Join(r.Root, name)) {
			pathspecs = append(pathspecs, ":(exclude,literal)"+name)
		}
	}
	return r.treeAfter(ctx, r.Index, call{
		args:  []string{"--no-literal-pathspecs", "add", "--all", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul"},
		stdin: strings.NewReader(strings.Join(pathspecs, "\x00")),
	})
}

// isBulky reports whether a file is large and is not text, as a video is. No reviewer would read it, and hashing it
// would cost every command seconds. Leaving it out of a snapshot passes nothing: a commit is judged by what it holds.
func isBulky(file string) bool {
	const sampleSize = 64 << 10
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() <= disk.MaxText {
		return false
	}
	opened, err := os.Open(file)
	if err != nil {
		return false
	}
	defer func() { _ = opened.Close() }()
	sample, err := io.ReadAll(io.LimitReader(opened, sampleSize))
	return err == nil && !disk.IsText(sample)
}

// lacksCommit reports whether git says that the repository in "folder/" has no commit on any ref.
func (r *Repo) lacksCommit(ctx context.Context, folder string) bool {
	newest, err := r.output(ctx, "--git-dir="+folder+".git", "rev-list", "--all", "--max-count=1")
	return err == nil && newest == ""
}

// Tracked is the tree of the files that git knows, as they are on the disk: also those that it is told to overlook.
func (r *Repo) Tracked(ctx context.Context) (ID, error) {
	overlooked, err := r.Overlooked(ctx)
	if err != nil {
		return "", err
	}
	update := call{args: []string{"add", "--update", "--sparse"}}
	if len(overlooked) == 0 {
		return r.treeAfter(ctx, r.Index, update)
	}
	// update-index takes one such flag at a time.
	unmark := func(flag string) call {
		return call{args: []string{"update-index", flag, "-z", "--stdin"}, stdin: strings.NewReader(strings.Join(overlooked, "\x00"))}
	}
	return r.treeAfter(ctx, r.Index, unmark("--no-assume-unchanged"), unmark("--no-skip-worktree"), update)
}

// Overlay is a tree with the new side of each change put in.
func (r *Repo) Overlay(ctx context.Context, tree ID, changes []diff.Change) (ID, error) {
	if len(changes) == 0 {
		return tree, nil
	}
	return r.treeAfter(ctx, "",
		call{args: []string{"-c", "core.sparseCheckout=false", "read-tree", string(tree)}}, r.updateIndex(changes))
}

// WriteBlob stores a text as it is, for an Overlay.
func (r *Repo) WriteBlob(ctx context.Context, text string) (ID, error) {
	id, err := r.feed(ctx, text, "hash-object", "-w", "--no-filters", "--stdin")
	return ID(id), err
}

// updateIndex lists removals first, so that a file can give way to a folder.
func (r *Repo) updateIndex(changes []diff.Change) call {
	var gone, put strings.Builder
	for _, c := range changes {
		if c.New.Exists() {
			fmt.Fprintf(&put, "%s %s\t%s\x00", c.New.Mode, c.New.ID, c.Path)
		} else {
			fmt.Fprintf(&gone, "0 %s\t%s\x00", r.EmptyTree(), c.Path)
		}
	}
	return call{args: []string{"update-index", "-z", "--index-info"}, stdin: strings.NewReader(gone.String() + put.String())}
}

// treeAfter runs steps on a private copy of an index ("" for an empty one) and writes its tree.
func (r *Repo) treeAfter(ctx context.Context, index string, steps ...call) (ID, error) {
	dir, err := os.MkdirTemp("", "parecer-index-")
	if err != nil {
		return "", err
	}
	defer disk.Discard(dir)
	private := filepath.Join(dir, "index")
	if err := copyIndex(index, private); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	settings := quietIndex
	if r.scratch != "" { // These objects are thrown away, so they are not worth compressing.
		settings = slices.Concat(settings, []string{"-c", "core.compression=0", "-c", "core.looseCompression=0"})
	}
	var tree string
	for _, step := range append(steps, call{args: []string{"write-tree"}}) {
		step.args = slices.Concat(settings, step.args)
		step.env = []string{"GIT_INDEX_FILE=" + private}
		result, err := r.run(ctx, step)
		if err != nil {
			return "", err
		}
		tree = strings.TrimSpace(string(result.Stdout))
	}
	return ID(tree), nil
}

// copyIndex keeps the time, by which git notices a file edited in the instant that it was staged.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
