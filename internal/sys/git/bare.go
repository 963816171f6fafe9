package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/text/msg"
)

// OpenHistory is Open for a caller that reads only commits, and so also takes a
// bare repository. There Root is the git directory, and Bare says so.
func OpenHistory(ctx context.Context, dir string) (*Repo, error) {
	withWorkTree, refusal := Open(ctx, dir)
	if refusal == nil {
		return withWorkTree, nil
	}
	r := unopened(dir)
	out, err := r.output(ctx, "rev-parse", "--path-format=absolute", "--is-bare-repository", "--git-dir",
		"--git-path", "objects", "--is-shallow-repository", "--show-object-format")
	if err != nil {
		return nil, refusal // it says that there is no repository, in git's words too
	}
	f := strings.Split(out, "\n")
	if len(f) != 5 || f[0] != "true" {
		return nil, refusal
	}
	r.Dir, r.objects = filepath.FromSlash(f[1]), filepath.FromSlash(f[2])
	r.Root, r.CommonDir = r.Dir, r.Dir
	r.Shallow, r.sha256 = f[3] == "true", f[4] == "sha256"
	return r, nil
}

// Bare reports whether the repository has no work tree.
func (r *Repo) Bare() bool { return r.Root == r.Dir }

// IsBare reports whether a folder is laid out as a bare repository. It starts no process.
func IsBare(dir string) bool {
	for _, name := range []string{"HEAD", "objects", "refs"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return false
		}
	}
	return true
}

// unopened can run git in dir. For ".", git's own variables count, as a hook needs.
func unopened(dir string) *Repo {
	r := &Repo{Root: dir, env: os.Environ()}
	if dir != "." {
		r.env = slices.DeleteFunc(r.env, locatesRepository)
	}
	// Replacement refs would let local history differ from what is pushed.
	r.env = append(r.env, "GIT_NO_REPLACE_OBJECTS=1")
	return r
}

// OpenExactly opens the repository, bare or not, whose root is dir. Where dir's own is
// damaged, git would otherwise go on to one that encloses it.
func OpenExactly(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r, err := OpenHistory(ctx, dir)
	if err != nil {
		return nil, err
	}
	asked, askedErr := os.Stat(dir)
	found, foundErr := os.Stat(r.Root)
	if err := errors.Join(askedErr, foundErr); err != nil {
		return nil, msg.Usage(msg.GitNoRepository()).Because(err)
	}
	if !os.SameFile(asked, found) {
		return nil, msg.Usage(msg.GitNoRepository())
	}
	return r, nil
}
