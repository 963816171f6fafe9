package integrity

import (
	"context"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/sys/git"
)

// checkpoint is a commit of the branch at which its records were found undamaged. The next hook then reads only the
// commits after it, and needs no new git process for that. verify and report have no checkpoint, and read everything.
type checkpoint struct {
	Commit git.ID
	Tips   []git.ID
	Bases  []git.ID // the commit's, from those tips
}

const (
	checkpointNote = "whole-records"
	maxAfter       = 32 // commits since a checkpoint that are read one by one
)

// readCheckpoint gives the saved checkpoint. With none, a branch that starts at the remote's only tip can start from there.
func readCheckpoint(repo *git.Repo, tips []git.ID) checkpoint {
	var saved checkpoint
	switch {
	case repo.Bare() || repo.Shallow:
	case repo.Recall(checkpointNote, &saved):
		return saved
	case len(tips) == 1:
		return checkpoint{Commit: tips[0], Tips: tips, Bases: tips}
	}
	return checkpoint{}
}

// commitsUpTo lists the commits after the checkpoint, oldest first. It reports false unless a few commits, and no merge, lead to head.
func (saved checkpoint) commitsUpTo(ctx context.Context, repo *git.Repo, head git.ID) (commits []git.Commit, leads bool, err error) {
	for len(commits) < maxAfter && head != "" && saved.Commit != "" {
		if head == saved.Commit {
			slices.Reverse(commits)
			return commits, true, nil
		}
		parents, _, err := repo.Message(ctx, head)
		if err != nil || len(parents) != 1 {
			return nil, false, err
		}
		commits, head = append(commits, git.Commit{ID: head, Parents: parents}), parents[0]
	}
	return nil, false, nil
}

// MergeBases is Repo.MergeBases. It spares git its walk over the whole branch while the tips are where the checkpoint saw them.
func MergeBases(ctx context.Context, repo *git.Repo, head git.ID, tips []git.ID) ([]git.ID, error) {
	if saved := readCheckpoint(repo, tips); slices.Equal(saved.Tips, tips) {
		if _, leads, err := saved.commitsUpTo(ctx, repo, head); err != nil || leads {
			return saved.Bases, err
		}
	}
	return repo.MergeBases(ctx, head, tips...)
}

// unchecked lists the commits whose records have to be read, with their changes, and the commit that they come after.
// That is the checkpoint where it holds for the content, and otherwise the base.
func (c Content) unchecked(ctx context.Context) (since git.ID, commits []git.Commit, err error) {
	saved, leads := readCheckpoint(c.Repo, c.Tips), false
	if slices.Equal(saved.Bases, c.Bases) && len(c.Parents) == 1 {
		if commits, leads, err = saved.commitsUpTo(ctx, c.Repo, c.head()); err != nil {
			return "", nil, err
		}
	}
	if !leads {
		commits, err = c.Repo.Touching(ctx, git.Range{Heads: c.Parents, Bases: c.Bases}, gate.Specs)
		return c.Bases[0], commits, err
	}
	for i := 0; i < len(commits) && err == nil; i++ {
		commits[i].Changes, err = c.Repo.Changes(ctx, commits[i].Parents[0], commits[i].ID)
	}
	return saved.Commit, commits, err
}

// saveCheckpoint is for content with no damage. It only saves time, so its failure is not reported.
func (c Content) saveCheckpoint(ctx context.Context) {
	// A commit that the tips contain is no checkpoint: the commits after it may be theirs too, and then the base has moved.
	if c.Repo.Bare() || len(c.Tips) == 0 || len(c.Parents) > 1 || c.head() == c.Bases[0] || c.head() == "" {
		return
	}
	// Content that is not committed may be undamaged only because it repairs what its commit holds.
	pending, err := c.Repo.Changes(ctx, c.head(), c.Tree.ID)
	if err != nil || slices.ContainsFunc(pending, isRecord) {
		return
	}
	c.Repo.Remember(checkpointNote, checkpoint{c.head(), c.Tips, c.Bases})
}
