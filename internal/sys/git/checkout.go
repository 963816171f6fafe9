package git

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// Checkout makes an empty folder into a repository whose work tree and index hold
// a tree, as a clone would write it, and whose HEAD is a commit. It borrows the
// objects and shares nothing else, so what runs there cannot change this repository.
// It gives the paths of the submodules, which are left as empty folders.
func (r *Repo) Checkout(ctx context.Context, tree, head ID, dir string) (submodules []string, err error) {
	gitDir := filepath.Join(dir, ".git")
	err = r.layOut(gitDir, "[core]\nbare = false\n", gitFile{"HEAD", cmp.Or(string(head), "ref: refs/heads/main") + "\n"}, r.borrowedObjects())
	if err != nil {
		return nil, err
	}

	// This repository's git writes the files, since it knows the filters and the line ends.
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(gitDir, "index"), "GIT_DIR=" + r.Dir, "GIT_WORK_TREE=" + dir}
	var listing []byte
	for _, args := range [][]string{{"read-tree", string(tree)}, {"checkout-index", "--all", "--index"}, {"ls-files", "--stage", "-z"}} {
		result, err := r.run(ctx, call{env: env, args: slices.Concat(quietIndex, []string{"-c", "core.sparseCheckout=false", "-c", "core.hooksPath=" + gitDir}, args)})
		if err != nil {
			return nil, err
		}
		listing = result.Stdout
	}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		if _, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "160000 ") {
			submodules = append(submodules, name)
		}
	}
	return submodules, nil
}
