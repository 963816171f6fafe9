package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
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
	settings := "[core]\nbare = false\n"
	if r.sha256 {
		settings += "repositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
	}
	shallow, err := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err = errors.Join(os.MkdirAll(filepath.Join(gitDir, "objects", "info"), 0o700), os.Mkdir(filepath.Join(gitDir, "refs"), 0o700))
	if err != nil {
		return nil, err
	}
	at := string(head)
	if head == "" {
		at = "ref: refs/heads/main"
	}
	for _, f := range []bareFile{{"config", settings}, {"HEAD", at + "\n"}, {"shallow", string(shallow)}, {"objects/info/alternates", r.objects + "\n"}} {
		if f.text == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(gitDir, f.name), []byte(f.text), 0o600); err != nil {
			return nil, err
		}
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

// Untracked lists the files that git neither knows nor ignores.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) { return r.others(ctx) }

// IgnoredEntries lists what git ignores in the work tree. A wholly ignored folder is one entry, "name/".
func (r *Repo) IgnoredEntries(ctx context.Context) ([]string, error) {
	return r.others(ctx, "--ignored", "--directory")
}

func (r *Repo) others(ctx context.Context, flags ...string) ([]string, error) {
	out, err := r.output(ctx, append([]string{"ls-files", "--others", "--exclude-standard", "-z"}, flags...)...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}
