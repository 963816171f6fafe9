package enforce

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/followup"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/review"
	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/meaning"
	"parecer/internal/text/msg"
)

// A review carries over to a formatter's rewrite only where two things hold. A parser reads the same
// meaning in both versions of each file. And the project's own jobs made the rewrite: it happened
// inside "git commit", to files with no unstaged edit.
//
// Jobs that run before the gate leave a note of what was staged. For those that may run
// after it, the gate leaves a note of its own, and looks again once the commit is made.

// stagedBeforeJobs reads that note, once. It is empty where no job has run.
func (e Enforcer) stagedBeforeJobs() followup.Commit {
	file := filepath.Join(e.Repo.Dir, hookmanager.StagedFile)
	data, err := os.ReadFile(file)
	if err != nil {
		return followup.Commit{}
	}
	if err := os.Remove(file); err != nil {
		return followup.Commit{} // a later commit would take it for its own
	}
	tree, unstaged, _ := strings.Cut(string(data), "\n")
	return followup.Commit{Staged: git.ID(tree), Unstaged: strings.Split(unstaged, "\x00")}
}

// authorDate is given by git to every hook of one "git commit".
func authorDate() string { return os.Getenv("GIT_AUTHOR_DATE") }

// watchLaterJobs leaves the gate's own note, for a commit that brings a round.
func (e Enforcer) watchLaterJobs(ctx context.Context, state branch.State, paths []string) {
	followup.Take(e.Repo, git.BranchRef(state.Branch)) // A note that is still there is from a commit that was given up.
	bringsRound := slices.ContainsFunc(paths, func(file string) bool { return path.Base(file) == store.RoundFile })
	if !bringsRound || state.Branch == "" || followup.Obstacle(e.Repo) != nil {
		return
	}
	// With no note, the rewrite is reviewed as any other edit.
	unstaged, err := e.Repo.Unstaged(ctx)
	if err != nil {
		return
	}
	before := followup.Commit{Staged: state.Tree.ID, Unstaged: unstaged, Date: authorDate()}
	_ = followup.Leave(e.Repo, git.BranchRef(state.Branch), followup.Note{Commit: &before})
}

// afterLaterJobs carries the reviews of a staged tree over to the commit that was made of it.
func (e Enforcer) afterLaterJobs(ctx context.Context, ref string, commit git.ID, before followup.Commit) error {
	// A commit that was given up leaves its note behind, and a person may have edited since.
	// The author's date tells two tries apart, except in an amendment, which keeps it. So an amendment never counts.
	if before.Date != authorDate() {
		return nil
	}
	mover, err := e.Repo.LastMover(ctx, ref)
	if err != nil {
		return err
	}
	if mover != git.MovedByCommit {
		return nil
	}
	p, err := e.open(ctx, "")
	if err != nil {
		return err
	}
	state, err := p.At(ctx, git.BranchOf(ref), commit)
	if err != nil {
		return err
	}
	_, err = e.carryOver(ctx, state.WithLocalRecords(ctx), before)
	return err
}

// carryOver extends the rounds of a tree to the viewed content, where that is the tree, formatted.
// It gives the content with whatever it stored in sight.
func (e Enforcer) carryOver(ctx context.Context, state branch.State, before followup.Commit) (branch.State, error) {
	if before.Staged == "" || state.Branch == "" {
		return state, nil
	}
	formatted, err := isFormatted(ctx, state, before)
	if err != nil {
		return branch.State{}, err
	}
	if !formatted {
		return state, nil
	}
	earlier, err := state.WithContent(ctx, before.Staged)
	if err != nil {
		return branch.State{}, err
	}
	base, err := branch.PastSettings(ctx, state.Repo, state.Base) // broken settings must not stop the commit that mends them
	if err != nil {
		return branch.State{}, err
	}
	for _, roundOf := range []func(branch.State, context.Context) (*record.Round, error){lastCovering, branch.State.Audited} {
		from, err := roundOf(earlier, ctx)
		if err != nil {
			return branch.State{}, err
		}
		has, err := roundOf(state, ctx)
		if err != nil {
			return branch.State{}, err
		}
		if from == nil || has != nil {
			continue
		}
		// The new round has no findings and no reviewers, so verify would pass it where it refuses the first.
		if !branch.PolicyOf(base).Passes(*from) {
			continue
		}
		if err := review.CarryOver(ctx, state, *from, e); err != nil {
			return branch.State{}, err
		}
		e.Note(msg.PushFormatted(from.Dir))
		state = state.WithLocalRecords(ctx)
	}
	return state, nil
}

// lastCovering gives the last of the rounds that cover some content; nil where it is not covered, or needs none.
func lastCovering(state branch.State, ctx context.Context) (*record.Round, error) { //nolint:revive // it has the shape of a method
	covered, err := state.Coverage(ctx)
	if err != nil || !covered.Whole || len(covered.Rounds) == 0 {
		return nil, err
	}
	return &covered.Rounds[len(covered.Rounds)-1], nil
}

// isFormatted reports whether the content differs from a tree, and only in layout.
func isFormatted(ctx context.Context, state branch.State, before followup.Commit) (bool, error) {
	rewritten, err := state.Between(ctx, before.Staged, state.Tree.ID)
	if err != nil {
		return false, err
	}
	for _, change := range rewritten.Changes {
		if !change.New.IsFile() || change.Old.Mode != change.New.Mode {
			return false, nil
		}
		// A job's "git add" takes the whole file, with whatever a person had left unstaged.
		if slices.Contains(before.Unstaged, change.Path) {
			return false, nil
		}
		var versions [][]byte
		for _, version := range []diff.Version{change.Old, change.New} {
			data, err := state.Repo.Blob(ctx, git.ID(version.ID), meaning.MaxSize+1)
			if err != nil {
				return false, err
			}
			versions = append(versions, data)
		}
		if !meaning.Same(change.Path, versions[0], versions[1]) {
			return false, nil
		}
	}
	return !rewritten.Empty(), nil
}
