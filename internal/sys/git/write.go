package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"parecer/internal/sys/proc"
)

// onPaths runs a command that writes the index, on exactly these paths, however many and however named.
// An editor or a shell's prompt locks the index for a moment now and then, and git does not wait for that by itself.
func (r *Repo) onPaths(ctx context.Context, paths, env []string, args ...string) error {
	const longestWait = 2 * time.Second
	specs := strings.Join(literal(paths), "\x00")
	args = append(args, "--pathspec-from-file=-", "--pathspec-file-nul")
	for wait := 10 * time.Millisecond; ; wait *= 2 {
		result, err := r.run(ctx, call{args: args, env: env, stdin: strings.NewReader(specs)})
		if err == nil || wait > longestWait || !strings.Contains(string(result.Stderr), "index.lock") {
			return err
		}
		time.Sleep(wait)
	}
}

// Stage adds paths to the index in use, ignored or not.
func (r *Repo) Stage(ctx context.Context, paths []string) error {
	return r.onIndex(ctx, paths, "-c", "core.safecrlf=false", "add", "--force", "--sparse")
}

// Unstage takes new files and folders out of the index in use, and leaves them on the disk.
func (r *Repo) Unstage(ctx context.Context, paths []string) error {
	return r.onIndex(ctx, paths, "rm", "--quiet", "-r", "--cached", "--force", "--sparse", "--ignore-unmatch")
}

func (r *Repo) onIndex(ctx context.Context, paths []string, args ...string) error {
	indexes := []string{r.Index}
	// Under "git commit -- path" a hook sees a throwaway index, and git puts
	// index.lock in place afterwards. A path missing there would show as deleted.
	if strings.HasPrefix(filepath.Base(r.Index), "next-index-") {
		indexes = append(indexes, filepath.Join(r.Dir, "index.lock"))
	}
	for _, index := range indexes {
		if err := r.onPaths(ctx, paths, []string{"GIT_INDEX_FILE=" + index}, args...); err != nil {
			return err
		}
	}
	return nil
}

// CommitPaths commits these paths alone, leaving whatever else is staged. The
// commit hooks do not run: parecer commits only its own files, and does so from inside a hook.
func (r *Repo) CommitPaths(ctx context.Context, message string, paths []string) error {
	if err := r.Stage(ctx, paths); err != nil {
		return err
	}
	return r.onPaths(ctx, paths, nil, r.commitCommand(ctx, message)...)
}

// CommitNothing makes a commit that is only its message, and leaves what is staged as it is.
func (r *Repo) CommitNothing(ctx context.Context, message string) error {
	_, err := r.output(ctx, append(r.commitCommand(ctx, message), "--allow-empty")...)
	return err
}

// commitCommand signs the commit off if the one below it is, since such a project checks that on every commit.
func (r *Repo) commitCommand(ctx context.Context, message string) []string {
	args := []string{"-c", "core.safecrlf=false", "commit", "--quiet", "--no-verify", "--only", "--cleanup=whitespace", "-m", message}
	if r.IsSignedOff(ctx, "HEAD") {
		args = append(args, "--signoff")
	}
	return args
}

// IsPackingRefs reports whether "git gc" or the like is rewriting the file of refs just now.
func (r *Repo) IsPackingRefs() bool {
	_, err := os.Lstat(filepath.Join(r.CommonDir, "packed-refs.lock"))
	return err == nil
}

// IsBusyElsewhere reports whether git has lately been at work in another work tree of this clone. A command that
// changes anything makes a lock file in its work tree's git directory, and so renews that folder's time.
func (r *Repo) IsBusyElsewhere(lately time.Duration) bool {
	isFresh := func(name ...string) bool {
		info, err := os.Stat(filepath.Join(name...))
		return err == nil && time.Since(info.ModTime()) < lately
	}
	// Every work tree makes lock files in the main one's directory, so there the index has to tell.
	if r.Dir != r.CommonDir && isFresh(r.CommonDir, "index") {
		return true
	}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	return slices.ContainsFunc(linked, func(entry os.DirEntry) bool {
		dir := filepath.Join(r.CommonDir, "worktrees", entry.Name())
		return dir != r.Dir && isFresh(dir)
	})
}

// NewBranch creates a branch at start ("" for HEAD) and checks it out.
func (r *Repo) NewBranch(ctx context.Context, name string, start ID) error {
	args := []string{"switch", "--quiet", "--no-track", "-c", name}
	if start != "" {
		args = append(args, string(start))
	}
	_, err := r.output(ctx, args...)
	return err
}

// treeCommitter gives a function that commits a tree on a parent ("" for none) and moves no ref. Unlike "git commit",
// commit-tree does not look whether commits are to be signed. So that is asked here, while the caller makes its tree.
func (r *Repo) treeCommitter(ctx context.Context) func(tree, parent ID, message string) (ID, error) {
	signs := proc.Ahead(func() (string, error) {
		return r.output(ctx, "config", "--type=bool", "--default=false", "commit.gpgSign")
	})
	return func(tree, parent ID, message string) (ID, error) {
		args := []string{"commit-tree", string(tree)}
		if parent != "" {
			args = append(args, "-p", string(parent))
		}
		if value, _ := signs(); value == "true" {
			args = append(args, "--gpg-sign")
		}
		commit, err := r.feed(ctx, message, args...)
		return ID(commit), err
	}
}
