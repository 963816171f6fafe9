package git

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"parecer/internal/sys/disk"
)

// Versions reads what the paths have held on any branch, newest first.
func (r *Repo) Versions(ctx context.Context, paths ...string) ([][]byte, error) {
	const mostCommits = 500
	out, err := r.output(ctx, slices.Concat([]string{"-c", "log.diffMerges=first-parent"}, logCommand, rawFlags,
		[]string{"--all", "--full-history", "-m", "--format=%H", "--max-count=" + strconv.Itoa(mostCommits), "--"}, literal(paths))...)
	if err != nil {
		return nil, err
	}
	var versions [][]byte
	seen := map[string]bool{}
	for _, commit := range parseRaw(out) {
		for _, change := range commit.Changes {
			if !change.New.IsFile() || seen[change.New.ID] {
				continue
			}
			seen[change.New.ID] = true
			content, err := r.Blob(ctx, ID(change.New.ID), disk.MaxText)
			if err != nil {
				return nil, err
			}
			versions = append(versions, content)
		}
	}
	return versions, nil
}

// Versioned is some files of a repository that can also tell what a path has held before.
type Versioned interface {
	// VersionsOf is Repo.Versions for one path. It gives none where git fails.
	VersionsOf(file string) [][]byte
}

// VersionsOf makes a Tree Versioned.
func (t Tree) VersionsOf(file string) [][]byte {
	versions, _ := t.repo.Versions(t.ctx, file)
	return versions
}

// OnDisk is the work tree's files, and is Versioned.
func (r *Repo) OnDisk(ctx context.Context) fs.FS {
	type files interface {
		fs.ReadDirFS
		fs.ReadLinkFS
	}
	return struct {
		files
		Versioned
	}{os.DirFS(r.Root).(files), r.Tree(ctx, "")}
}
