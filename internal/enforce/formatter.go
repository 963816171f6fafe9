package enforce

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/followup"
	"parecer/internal/git"
	"parecer/internal/hookmanager"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/review"
	"parecer/internal/store"
)

// A review carries over to a formatter's rewrite only where both hold: the rewrite happened
// inside "git commit", so the project's own jobs made it, and it kept every word and operator.
// Jobs that run before the gate leave a note of what was staged. For those that may run
// after it, the gate leaves a note of its own, and looks again once the commit is made.

// stagedBeforeJobs reads that note, once; "" where no job has run.
func (e Enforcer) stagedBeforeJobs() git.ID {
	file := filepath.Join(e.Repo.Dir, hookmanager.StagedFile)
	data, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	if err := os.Remove(file); err != nil {
		return "" // a later commit would take it for its own
	}
	return git.ID(strings.TrimSpace(string(data)))
}

// watchLaterJobs leaves the gate's own note, for a commit that brings a round.
func (e Enforcer) watchLaterJobs(state *branch.State, paths []string) {
	bringsRound := slices.ContainsFunc(paths, func(file string) bool { return path.Base(file) == store.RoundFile })
	if !bringsRound || state.Branch == "" || followup.Obstacle(e.Repo) != nil {
		return
	}
	// With no note, the rewrite is reviewed as any other edit.
	_ = followup.Leave(e.Repo, "refs/heads/"+state.Branch, followup.Note{Staged: state.Tree.ID})
}

// afterLaterJobs carries the reviews of a staged tree over to the commit that was made of it.
func (e Enforcer) afterLaterJobs(ctx context.Context, ref string, commit, staged git.ID) error {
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
	state, err := p.At(ctx, strings.TrimPrefix(ref, "refs/heads/"), commit)
	if err != nil {
		return err
	}
	_, err = e.carryOver(ctx, state.WithLocalRecords(ctx), staged)
	return err
}

// carryOver extends the rounds of a tree to the viewed content, where that is the tree, formatted.
// It gives the content with whatever it stored in sight.
func (e Enforcer) carryOver(ctx context.Context, state *branch.State, before git.ID) (*branch.State, error) {
	if before == "" || state.Branch == "" {
		return state, nil
	}
	formatted, err := isFormatted(ctx, state, before)
	if err != nil {
		return nil, err
	}
	if !formatted {
		return state, nil
	}
	earlier, err := state.WithContent(ctx, before)
	if err != nil {
		return nil, err
	}
	for _, roundOf := range []func(*branch.State, context.Context) (*record.Round, error){(*branch.State).Reviewed, (*branch.State).Audited} {
		from, err := roundOf(earlier, ctx)
		if err != nil {
			return nil, err
		}
		has, err := roundOf(state, ctx)
		if err != nil {
			return nil, err
		}
		if from == nil || has != nil {
			continue
		}
		if err := review.CarryOver(ctx, state, *from, e); err != nil {
			return nil, err
		}
		e.Note(msg.PushFormatted(from.Dir))
		state = state.WithLocalRecords(ctx)
	}
	return state, nil
}

// isFormatted reports whether the content differs from a tree, and only in the layout of text files.
func isFormatted(ctx context.Context, state *branch.State, before git.ID) (bool, error) {
	rewritten, err := state.Between(ctx, before, state.Tree.ID)
	if err != nil {
		return false, err
	}
	for _, change := range rewritten.Changes {
		if !change.New.IsFile() || change.Old.Mode != change.New.Mode {
			return false, nil
		}
		var texts []string
		for _, version := range []diff.Version{change.Old, change.New} {
			data, err := state.Repo.Blob(ctx, git.ID(version.ID), disk.MaxText)
			if err != nil {
				return false, err
			}
			if len(data) == disk.MaxText || branch.IsBinary(data) {
				return false, nil
			}
			texts = append(texts, disk.Text(data))
		}
		if !diff.SameWords(texts[0], texts[1]) {
			return false, nil
		}
	}
	return !rewritten.Empty(), nil
}
