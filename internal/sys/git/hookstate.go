package git

import (
	"context"
	"fmt"
	"strings"
)

// Release is a version of git.
type Release struct{ Major, Minor int }

func (v Release) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// AtLeast compares versions.
func (v Release) AtLeast(other Release) bool {
	return v.Major > other.Major || v.Major == other.Major && v.Minor >= other.Minor
}

// InstalledRelease asks the git on PATH for its version. It needs no repository.
func InstalledRelease(ctx context.Context) (Release, error) {
	var v Release
	out, err := new(Repo).output(ctx, "version")
	if err == nil {
		_, err = fmt.Sscanf(out, "git version %d.%d", &v.Major, &v.Minor)
	}
	return v, err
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
