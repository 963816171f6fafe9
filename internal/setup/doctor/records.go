package doctor

import (
	"context"
	"io/fs"
	"os"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// checkRecords looks for a round that a newer parecer wrote. In the work tree it
// is a fault; on another branch it is a warning, since a pull will bring it.
func checkRecords(ctx context.Context, repo *git.Repo) Result {
	seen := map[string]bool{}
	dir, err := newerRound(os.DirFS(repo.Root), seen)
	if err != nil {
		return failed(err)
	}
	if dir != "" {
		return graded(Fault, msg.DoctorRecordNewer(dir))
	}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return failed(err)
	}
	seenSpecs := map[git.ID]bool{}
	for _, ref := range refs {
		tree := repo.Tree(ctx, ref.ID)
		specs, _ := tree.Find(gate.Specs) // a branch without the folder has no rounds
		if !specs.IsDir() || seenSpecs[specs.ID] {
			continue
		}
		seenSpecs[specs.ID] = true
		dir, err := newerRound(tree, seen)
		if err != nil {
			return failed(err)
		}
		if dir != "" {
			branchName := strings.TrimPrefix(strings.TrimPrefix(ref.Name, "refs/heads/"), "refs/remotes/")
			return graded(Warning, msg.DoctorRecordNewerOn(branchName, dir))
		}
	}
	return graded(OK, msg.DoctorRecords())
}

// newerRound is the folder of the first such round that is not among those seen; "" where there is none.
func newerRound(fsys fs.FS, seen map[string]bool) (string, error) {
	folders, err := store.Folders(fsys)
	if err != nil {
		return "", err
	}
	for _, folder := range folders {
		names, err := store.List(fsys, folder)
		if err != nil {
			return "", err
		}
		for _, name := range names {
			if seen[name.Dir] {
				continue
			}
			seen[name.Dir] = true
			// Any other damage is the gate's to judge, and only on the branch that did it.
			if _, err := store.Read(fsys, name.Dir); msg.Is(err, msg.StoreNewerID) {
				return name.Dir, nil
			}
		}
	}
	return "", nil
}
