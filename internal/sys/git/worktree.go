package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// This file asks about the files of the work tree, and changes none.

// Matching lists the files, tracked or not, that match one of these glob patterns and that git does not ignore.
func (r *Repo) Matching(ctx context.Context, globs ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}
	for _, glob := range globs {
		args = append(args, ":(glob)"+glob)
	}
	out, err := r.output(ctx, args...)
	return splitAtNUL(out), err
}

// Mentioning lists the text files of the work tree at root that hold one of these strings, and that git does not ignore.
// Outside a repository there are none.
func Mentioning(ctx context.Context, root string, texts []string) []string {
	r := inFolder(root)
	args := []string{"grep", "--untracked", "--no-color", "-I", "-l", "-z", "-F"}
	for _, text := range texts {
		args = append(args, "-e", text)
	}
	out, _, _ := r.ask(ctx, args...)
	return splitAtNUL(out)
}

// Unstaged lists the files whose edits the index lacks.
func (r *Repo) Unstaged(ctx context.Context) ([]string, error) {
	names, err := r.output(ctx, "diff-files", "--name-only", "--ignore-submodules", "-z")
	return splitAtNUL(names), err
}

// LeftOut lists the tracked files that a sparse checkout keeps off the disk. Any other checkout starts no process.
func (r *Repo) LeftOut(ctx context.Context) ([]string, error) {
	if !r.hasSparsePatterns() {
		return nil, nil
	}
	out, err := r.output(ctx, "ls-files", "-t", "-z")
	var files []string
	for entry := range strings.SplitSeq(out, "\x00") {
		if file, skipped := strings.CutPrefix(entry, "S "); skipped {
			files = append(files, file)
		}
	}
	return files, err
}

func (r *Repo) hasSparsePatterns() bool {
	_, err := os.Stat(filepath.Join(r.Dir, "info", "sparse-checkout"))
	return err == nil
}

// PartlyStaged reports whether any file has both staged and unstaged changes.
func (r *Repo) PartlyStaged(ctx context.Context) (bool, error) {
	out, err := r.output(ctx, "--no-optional-locks", "status", "--porcelain", "-z", "--untracked-files=no", "--no-renames")
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > 2 && entry[0] != ' ' && entry[1] != ' ' {
			return true, err
		}
	}
	return false, err
}

// PendingCommit describes the commit that a hook was called for: its branch, its parent and its tree.
func (r *Repo) PendingCommit(ctx context.Context) (string, error) {
	var description string
	for _, args := range [][]string{{"symbolic-ref", "-q", "HEAD"}, {"rev-parse", "-q", "--verify", "HEAD"}, {"write-tree"}} {
		out, _, err := r.ask(ctx, args...)
		if err != nil {
			return "", err
		}
		description += out + "\n"
	}
	return description, nil
}

// Untracked lists the files that git neither knows nor ignores.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) { return r.others(ctx) }

// IgnoredEntries lists what git ignores in the work tree. A wholly ignored folder is one entry, "name/".
func (r *Repo) IgnoredEntries(ctx context.Context) ([]string, error) {
	return r.others(ctx, "--ignored", "--directory")
}

func (r *Repo) others(ctx context.Context, flags ...string) ([]string, error) {
	out, err := r.output(ctx, append([]string{"ls-files", "--others", "--exclude-standard", "-z"}, flags...)...)
	return splitAtNUL(out), err
}

// Overlooked lists the files on the disk whose edits git does not show: those marked assume-unchanged or skip-worktree.
func (r *Repo) Overlooked(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "ls-files", "-v", "-z")
	var files []string
	for entry := range strings.SplitSeq(out, "\x00") {
		tag, file, _ := strings.Cut(entry, " ")
		if tag != "h" && tag != "s" && tag != "S" {
			continue
		}
		// What a sparse checkout leaves out has the same mark, and is no edit.
		if _, err := os.Lstat(filepath.Join(r.Root, file)); err == nil {
			files = append(files, file)
		}
	}
	return files, err
}
