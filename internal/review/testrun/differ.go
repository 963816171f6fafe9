package testrun

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"parecer/internal/gate/branch"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
)

// workTreeDiffers lists the files in which the work tree differs from the reviewed content.
func workTreeDiffers(ctx context.Context, state branch.State) ([]string, error) {
	if state.Source == branch.WorkTree {
		return overlookedEdits(ctx, state)
	}
	untracked := proc.Ahead(func() ([]string, error) { return state.Repo.Untracked(ctx) })
	differing, err := trackedDiffers(ctx, state, func(diff.Change) bool { return true })
	if err != nil {
		return nil, err
	}
	// A new file that was never added can make the tests pass here, and nowhere else.
	files, err := untracked()
	for _, file := range files {
		if installedIn(file) == "" && state.Paths.Covers(diff.Change{Path: file}) {
			differing = append(differing, file)
		}
	}
	return differing, err
}

// overlookedEdits lists the edits that a snapshot of the work tree lacks, since git is told to take their files as unchanged.
func overlookedEdits(ctx context.Context, state branch.State) ([]string, error) {
	overlooked, err := state.Repo.Overlooked(ctx)
	if err != nil || len(overlooked) == 0 {
		return nil, err
	}
	return trackedDiffers(ctx, state, func(c diff.Change) bool { return slices.Contains(overlooked, c.Path) })
}

// changedUnderTests lists the files that changed while the tests ran in the work
// tree, by a switch, a pull or an edit. Their result is then about other content.
func changedUnderTests(ctx context.Context, state branch.State) ([]string, error) {
	return trackedDiffers(ctx, state, func(c diff.Change) bool {
		// Reviewed work may have new files, which git does not track yet.
		_, err := os.Lstat(filepath.Join(state.Repo.Root, c.Path))
		return c.New.Exists() || err != nil
	})
}

func trackedDiffers(ctx context.Context, state branch.State, counts func(diff.Change) bool) ([]string, error) {
	tree, err := state.Repo.Tracked(ctx)
	if err != nil {
		return nil, err
	}
	content, err := state.Between(ctx, state.Tree.ID, tree)
	var files []string
	for _, change := range content.Changes {
		if counts(change) {
			files = append(files, change.Path)
		}
	}
	return files, err
}
