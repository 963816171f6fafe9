package branch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/diff"
	"parecer/internal/git"
	"parecer/internal/store"
)

// A checkpoint is a commit at which a long branch's records were found whole, so that a hook need
// read only the history after it. It is this work tree's own note: verify and report read everything.
const (
	checkpointFile = "whole-records"
	worthNoting    = 8 // files of records since the last checkpoint, or the base
)

// checkpoint gives the noted commit where it holds for the viewed content; else "".
func (state *State) checkpoint(ctx context.Context) (git.ID, error) {
	if state.Repo.Bare() || state.Head == "" {
		return "", nil
	}
	note, _ := os.ReadFile(filepath.Join(state.Repo.StateDir(), checkpointFile)) // there may be none
	name, sameBases := strings.CutPrefix(string(note), fmt.Sprint(state.Bases))
	if !sameBases {
		return "", nil
	}
	noted, err := state.Repo.Commit(ctx, name)
	if err != nil {
		return "", err
	}
	if noted == "" {
		return "", nil // it was rewritten, and pruned
	}
	shared, err := state.Repo.MergeBase(ctx, state.Head, noted)
	if err != nil {
		return "", err
	}
	if shared != noted {
		return "", nil
	}
	return noted, nil
}

// noteCheckpoint is for content with no damage. It only saves time, so its failure is not reported.
func (state *State) noteCheckpoint(ctx context.Context) {
	if state.Repo.Bare() || len(state.Merging) > 0 {
		return
	}
	// Uncommitted content may be whole only for having mended what its commit holds.
	pending, err := state.Repo.Changes(ctx, state.Head, state.Tree.ID)
	if err == nil && !slices.ContainsFunc(pending, isRecord) && os.MkdirAll(state.Repo.StateDir(), 0o777) == nil {
		_ = os.WriteFile(filepath.Join(state.Repo.StateDir(), checkpointFile), []byte(fmt.Sprint(state.Bases)+string(state.Head)), 0o666)
	}
}

func isRecord(change diff.Change) bool {
	_, ok := store.Owner(change.Path)
	return ok
}
