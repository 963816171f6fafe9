package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/sys/proc"
)

// CommitAll stages the work tree and commits it, as a person would. Git and its hooks write to output.
func (r *Repo) CommitAll(ctx context.Context, message string, output io.Writer) (committed bool, err error) {
	if _, err := r.output(ctx, "add", "--all"); err != nil {
		return false, err
	}
	cmd := r.command([]string{"commit", "-m", message})
	cmd.Stdout, cmd.Stderr = output, output
	result, err := proc.Run(ctx, cmd)
	return err == nil && result.Code == 0, err
}

// CommitOnto puts a commit of a tree on a branch, with no hook. The branch must be at parent, or not exist.
// If it is the one that is checked out, the index follows. The work tree is not touched.
func (r *Repo) CommitOnto(ctx context.Context, branchName string, tree, parent ID, message string) (ID, error) {
	commit, err := r.treeCommitter(ctx)(tree, parent, strings.TrimSuffix(message, "\n")+"\n")
	if err != nil {
		return "", err
	}
	at, err := r.Position(ctx)
	if err != nil {
		return "", err
	}
	var was ID
	if at.Branch == branchName {
		was = parent
	}
	if _, err := r.output(ctx, "update-ref", "-m", "parecer save", BranchRef(branchName), string(commit), string(was)); err != nil {
		return "", err
	}
	if at.Branch == branchName {
		_, err = r.output(ctx, "reset", "--quiet")
	}
	return commit, err
}

// Send pushes a local branch to a branch of a remote, with no hook and no force. It reports false where the remote
// was reached and would not take it. The error is for any other failure.
func (r *Repo) Send(ctx context.Context, remote, local, branchName string) (taken bool, err error) {
	// Git LFS sends its files from the pre-push hook, which is skipped here.
	if _, err := os.Stat(filepath.Join(r.CommonDir, "lfs", "objects")); err == nil {
		if _, err := r.output(ctx, "lfs", "push", remote, local); err != nil {
			return false, err
		}
	}
	args := []string{"push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"}
	if local == branchName {
		args = append(args, "--set-upstream")
	}
	result, err := r.run(ctx, call{args: slices.Concat(args, []string{"--", remote, BranchRef(local) + ":" + BranchRef(branchName)})})
	if strings.Contains(string(result.Stdout), "\n!\t") {
		return false, nil
	}
	return err == nil, err
}

// Exclude has this clone ignore a folder, with no change to the project's files.
func (r *Repo) Exclude(folder string) error {
	file := filepath.Join(r.CommonDir, "info", "exclude")
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	lines, _ := os.ReadFile(file) // A repository need not have one.
	literal := strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`, "\n", "?").Replace(folder)
	return os.WriteFile(file, append(lines, "\n/"+literal+"/\n"...), 0o666)
}
