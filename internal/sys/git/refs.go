package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/text/safe"
)

// Ref is a local or remote-tracking branch.
type Ref struct {
	Name    string // in full: refs/heads/main, refs/remotes/origin/main
	ID      ID
	Current bool   // it is checked out
	Remote  string // where a plain "git push" sends it, if that is set
	Target  string // the ref that it stands for, as origin/HEAD does
}

// Refs lists every local and remote-tracking branch.
func (r *Repo) Refs(ctx context.Context) ([]Ref, error) {
	if r.fixed != nil {
		return slices.Clone(r.fixed), nil
	}
	out, err := r.output(ctx, "for-each-ref", "--format=%(refname)%09%(objectname)%09%(HEAD)%09%(push:remotename)%09%(symref)", "refs/heads", "refs/remotes")
	var refs []Ref
	for line := range strings.SplitSeq(out, "\n") {
		if f := strings.Split(line, "\t"); len(f) == 5 {
			refs = append(refs, Ref{Name: f[0], ID: ID(f[1]), Current: f[2] == "*", Remote: f[3], Target: f[4]})
		}
	}
	return refs, err
}

// Branch is the checked-out branch, born or not, or the one being rebased; "" on a detached HEAD.
func (r *Repo) Branch(ctx context.Context) (string, error) {
	ref, attached, err := r.ask(ctx, "symbolic-ref", "-q", "HEAD")
	if !attached {
		ref = r.Rebasing()
	}
	return BranchOf(ref), err
}

// Rebasing names the ref that is being rebased; "" when none is.
func (r *Repo) Rebasing() string {
	return r.state("rebase-merge/head-name") + r.state("rebase-apply/head-name")
}

// Merging lists the commits that the commit being made merges in.
func (r *Repo) Merging() []ID { return idsIn(r.state("MERGE_HEAD")) }

// state reads a file that git keeps only while an operation is under way.
func (r *Repo) state(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.Dir, name))
	return strings.TrimSpace(string(data))
}

// Remotes lists the configured remotes.
func (r *Repo) Remotes(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "remote")
	return strings.Fields(out), err
}

// User is who git would name as a commit's author.
func (r *Repo) User(ctx context.Context) (string, error) {
	ident, err := r.output(ctx, "var", "GIT_AUTHOR_IDENT")
	name, _, _ := strings.Cut(ident, " <")
	return safe.UTF8(name), err
}

// WorkTrees lists the folders of the clone's work trees.
func (r *Repo) WorkTrees(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "worktree", "list", "--porcelain", "-z")
	var folders []string
	for field := range strings.SplitSeq(out, "\x00") {
		if folder, ok := strings.CutPrefix(field, "worktree "); ok {
			folders = append(folders, filepath.FromSlash(folder))
		}
	}
	return folders, err
}
