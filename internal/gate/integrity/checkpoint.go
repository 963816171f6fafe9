package integrity

import (
	"context"
	"slices"

	"parecer/internal/sys/git"
)

// checkpoint is a commit at which a long branch's records were found undamaged, so that a hook need read
// only the history after it. It is a cache of this work tree's: verify and report read everything.
type checkpoint struct {
	Commit git.ID
	Tips   []git.ID
	Bases  []git.ID // the commit's, from those tips
}

const (
	checkpointFile  = "whole-records"
	worthCheckpoint = 8  // files of records
	maxAfter        = 32 // commits since a checkpoint that are read one by one
)

// readCheckpoint gives the zero checkpoint where there is none that can be read.
func readCheckpoint(repo *git.Repo) (saved checkpoint) {
	if repo.Bare() || !repo.Recall(checkpointFile, &saved) {
		return checkpoint{}
	}
	return saved
}

// leadsTo reports whether a few commits, and no merge, lead from the checkpoint to head.
func (saved checkpoint) leadsTo(ctx context.Context, repo *git.Repo, head git.ID) (bool, error) {
	for i := 0; i < maxAfter && head != "" && len(saved.Bases) > 0; i++ {
		if head == saved.Commit {
			return true, nil
		}
		parents, _, err := repo.Message(ctx, head)
		if err != nil || len(parents) != 1 || repo.Shallow {
			return false, err
		}
		head = parents[0]
	}
	return false, nil
}

// MergeBases is Repo.MergeBases. It spares git its walk over the whole branch while the tips are where the checkpoint saw them.
func MergeBases(ctx context.Context, repo *git.Repo, head git.ID, tips []git.ID) ([]git.ID, error) {
	if saved := readCheckpoint(repo); slices.Equal(saved.Tips, tips) {
		if holds, err := saved.leadsTo(ctx, repo, head); err != nil || holds {
			return saved.Bases, err
		}
	}
	return repo.MergeBases(ctx, head, tips...)
}

// lastChecked gives the checkpoint's commit if it holds for the content, and "" otherwise.
func (c Content) lastChecked(ctx context.Context) (git.ID, error) {
	saved := readCheckpoint(c.Repo)
	if !slices.Equal(saved.Bases, c.Bases) {
		return "", nil
	}
	if holds, err := saved.leadsTo(ctx, c.Repo, c.head()); !holds {
		return "", err
	}
	return saved.Commit, nil
}

// saveCheckpoint is for content with no damage. It only saves time, so its failure is not reported.
func (c Content) saveCheckpoint(ctx context.Context) {
	if c.Repo.Bare() || len(c.Tips) == 0 || len(c.Parents) > 1 || c.head() == c.Bases[0] || c.head() == "" {
		return
	}
	// Content that is not committed may be undamaged only because it repairs what its commit holds.
	pending, err := c.Repo.Changes(ctx, c.head(), c.Tree.ID)
	if err != nil || slices.ContainsFunc(pending, isRecord) {
		return
	}
	c.Repo.Remember(checkpointFile, checkpoint{c.head(), c.Tips, c.Bases})
}
