package branch

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// checkpoint is a commit at which a long branch's records were found whole, so that a hook need read
// only the history after it. It is this work tree's own note: verify and report read everything.
type checkpoint struct {
	Commit git.ID
	Tips   []git.ID
	Bases  []git.ID // the commit's, from those tips
}

const (
	checkpointFile = "whole-records"
	worthNoting    = 8  // files of records
	maxAfter       = 32 // commits since a checkpoint that are read one by one
)

// lastCheckpoint is the zero checkpoint where there is none that can be read.
func (p *Project) lastCheckpoint() (noted checkpoint) {
	if p.Repo.Bare() {
		return noted
	}
	data, _ := os.ReadFile(filepath.Join(p.Repo.StateDir(), checkpointFile))
	if json.Unmarshal(data, &noted) != nil {
		return checkpoint{}
	}
	return noted
}

// follows reports whether a few commits, and no merge, lead from the checkpoint to head.
func (p *Project) follows(ctx context.Context, head git.ID, noted checkpoint) (bool, error) {
	for i := 0; i < maxAfter && head != "" && len(noted.Bases) > 0; i++ {
		if head == noted.Commit {
			return true, nil
		}
		parents, _, err := p.Repo.Message(ctx, head)
		if err != nil {
			return false, err
		}
		if len(parents) != 1 || p.Repo.Shallow {
			break
		}
		head = parents[0]
	}
	return false, nil
}

// mergeBases spares git its walk over the whole branch while the tips are where the checkpoint saw them.
func (p *Project) mergeBases(ctx context.Context, head git.ID, tips []git.ID) ([]git.ID, error) {
	if noted := p.lastCheckpoint(); slices.Equal(noted.Tips, tips) {
		follows, err := p.follows(ctx, head, noted)
		if err != nil {
			return nil, err
		}
		if follows {
			return noted.Bases, nil
		}
	}
	return p.Repo.MergeBases(ctx, head, tips...)
}

// wholeAt gives the checkpoint's commit where it holds for the viewed content; else "".
func (state *State) wholeAt(ctx context.Context) (git.ID, error) {
	noted := state.lastCheckpoint()
	if !slices.Equal(noted.Bases, state.Bases) {
		return "", nil
	}
	follows, err := state.follows(ctx, state.Head, noted)
	if !follows {
		return "", err
	}
	return noted.Commit, nil
}

// noteCheckpoint is for content with no damage. It only saves time, so its failure is not reported.
func (state *State) noteCheckpoint(ctx context.Context) {
	if state.Repo.Bare() || state.Local || len(state.Merging) > 0 || state.Head == state.Base || state.Head == "" {
		return
	}
	// Uncommitted content may be whole only for having mended what its commit holds.
	pending, err := state.Repo.Changes(ctx, state.Head, state.Tree.ID)
	if err != nil {
		return
	}
	if slices.ContainsFunc(pending, isRecord) {
		return
	}
	note, _ := json.Marshal(checkpoint{state.Head, state.tipsFor(state.Branch), state.Bases}) // it holds only strings
	if os.MkdirAll(state.Repo.StateDir(), 0o777) == nil {
		_ = os.WriteFile(filepath.Join(state.Repo.StateDir(), checkpointFile), note, 0o666)
	}
}

func isRecord(change diff.Change) bool {
	_, ok := store.Owner(change.Path)
	return ok
}
