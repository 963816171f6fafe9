package enforce

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/config"
	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/proc"
	"parecer/internal/record"
	"parecer/internal/review"
	"parecer/internal/spec"
	"parecer/internal/tool"
)

// Commit is what the pre-commit gate needs to know from outside.
type Commit struct {
	// FilesHidden says that another hook manager holds the user's unstaged edits, so no review may start.
	FilesHidden bool
	// StaleShells lists the files that sync would change.
	StaleShells func(root string, cfg config.Config) ([]string, error)
}

// PreCommit judges what is staged, and adds the branch's new records to it.
func (e Enforcer) PreCommit(ctx context.Context, c Commit) error {
	p, err := e.open(ctx, "")
	if err != nil {
		return err
	}
	stale := proc.Ahead(func() ([]string, error) { return staleShells(p, c) })
	state, err := p.Uncommitted(ctx, true)
	if err != nil {
		return err
	}
	damaged := proc.Ahead(func() (branch.Damage, error) { return state.Damage(ctx) })
	defer func() { _, _ = damaged() }() // it must not outlive the repository
	changes, err := state.OwnChanges(ctx)
	if err != nil {
		return err
	}
	free, err := isFree(ctx, state, changes)
	if err != nil {
		return err
	}
	if !free {
		if err := checkPlace(ctx, state, changes); err != nil {
			return err
		}
	}
	if err := checkContent(ctx, state, changes); err != nil {
		return err
	}
	if err := checkShells(ctx, state, changes, stale); err != nil || free {
		return err
	}
	damage, err := damaged()
	if err != nil {
		return err
	}
	if err := damage.Refusal(); err != nil {
		return err
	}
	if err := e.reviewCommit(ctx, state, changes, c); err != nil {
		return err
	}
	return e.stageRecords(ctx, state, damage)
}

// isFree reports whether a commit needs no spec and no round, even on a protected branch.
func isFree(ctx context.Context, state *branch.State, changes []diff.Change) (bool, error) {
	first := state.Head == "" && len(state.Refs) == 0
	if first || len(state.Merging) > 0 && len(changes) == 0 && state.IsProtected(state.Branch) {
		return true, nil
	}
	return state.FitsShared(ctx, changes)
}

// checkPlace refuses work on a branch that may not have it.
func checkPlace(ctx context.Context, state *branch.State, changes []diff.Change) error {
	if state.IsProtected(state.Branch) {
		return msg.Blocked(msg.GateProtectedCommit(state.Branch)).Because(unfit(ctx, state, changes))
	}
	if !state.NeedsSpec(state.Branch) || !state.Paths.Content(changes).HasCode {
		return nil
	}
	if story, err := state.Story(); err != nil || story.Approved() {
		return err
	}
	return noSpec(state)
}

// checkContent refuses what no commit may hold.
func checkContent(ctx context.Context, state *branch.State, changes []diff.Change) error {
	if err := state.CheckSecrets(ctx, changes); err != nil {
		return err
	}
	if err := state.CheckRecords(changes); err != nil {
		return err
	}
	return checkApprovals(ctx, state, changes)
}

// checkShells refuses shells that lag behind .agents/, on disk or in the commit.
func checkShells(ctx context.Context, state *branch.State, changes []diff.Change, stale func() ([]string, error)) error {
	paths, err := stale()
	if err == nil && len(paths) == 0 {
		paths, err = state.ShellsLeftOut(ctx, changes)
	}
	if len(paths) > 0 {
		return msg.Blocked(msg.GateStaleShells(paths[0], len(paths)))
	}
	return err
}

// staleShells finds none in a checkout from before the set-up.
func staleShells(p *branch.Project, c Commit) ([]string, error) {
	if _, err := os.Stat(filepath.Join(p.Repo.Root, config.Path)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return c.StaleShells(p.Repo.Root, p.Config)
}

// checkApprovals refuses an agent's commit that approves a spec or alters an approved one. Moving one whole does neither.
func checkApprovals(ctx context.Context, state *branch.State, changes []diff.Change) error {
	caller, isAgent := tool.Calling(os.Getenv)
	if !isAgent {
		return nil
	}
	balance := map[string]int{}
	type approved struct{ path, digest string }
	var seen []approved
	for _, change := range changes {
		if !gate.InSpecFolder(change.Path) || strings.Count(change.Path, "/") != 2 || path.Base(change.Path) != gate.SpecFile {
			continue
		}
		for side, version := range []diff.Version{change.Old, change.New} {
			if !version.IsFile() {
				continue
			}
			data, err := state.Repo.Blob(ctx, git.ID(version.ID), disk.MaxText)
			if err != nil {
				return err
			}
			if s := spec.Parse(disk.Text(data)); s.Approved {
				balance[s.Wording] += 2*side - 1
				seen = append(seen, approved{change.Path, s.Wording})
			}
		}
	}
	if i := slices.IndexFunc(seen, func(a approved) bool { return balance[a.digest] != 0 }); i >= 0 {
		return msg.Person(msg.GateAgentSpec(seen[i].path, caller.Name))
	}
	return nil
}

// reviewCommit runs the round that a commit needs, if it needs one and has none.
func (e Enforcer) reviewCommit(ctx context.Context, state *branch.State, changes []diff.Change, c Commit) error {
	// A merge's ticks and content are the other side's.
	if len(state.Merging) > 0 || state.Branch == "" {
		return nil
	}
	tasks, err := ticked(ctx, state)
	if err != nil {
		return err
	}
	if len(tasks) > 0 {
		if err := checkTick(ctx, state, tasks[0], changes); err != nil {
			return err
		}
	}
	mode := state.Config.Gate.PreCommit
	due := mode == config.CommitAlways || mode == config.CommitTasks && len(tasks) > 0
	if !due || state.Content.Empty() {
		return nil
	}
	round, err := state.Reviewed(ctx)
	if err != nil {
		return err
	}
	if round != nil {
		return nil
	}
	req := review.Request{State: state, Kind: record.Change, InHook: true}
	if len(tasks) > 0 {
		req.Kind, req.Tasks = record.Task, tasks
	}
	if c.FilesHidden {
		return msg.Blocked(msg.GateFilesHidden(req.Command()))
	}
	if err := e.review(ctx, req); err != nil {
		return err
	}
	return e.stillStaged(ctx, state)
}

// stillStaged refuses a commit that is no longer the one judged. Git reads the
// branch and the index again after the hook, and a review takes minutes.
func (e Enforcer) stillStaged(ctx context.Context, state *branch.State) error {
	if err := e.stayed(ctx, git.Position{Branch: state.Branch, Head: state.Head}); err != nil {
		return err
	}
	staged, err := e.Repo.Staged(ctx)
	if err != nil {
		return err
	}
	if staged != state.Tree.ID {
		return msg.Blocked(msg.PushRestaged())
	}
	return nil
}

// stageRecords comes last, so that a refused commit leaves the index as it was.
func (e Enforcer) stageRecords(ctx context.Context, state *branch.State, damage branch.Damage) error {
	paths, err := e.restore(ctx, state, damage.Lost)
	if err != nil {
		return err
	}
	if state.Branch != "" {
		story, err := state.Story()
		if err != nil {
			return err
		}
		pending, err := state.Pending(story.Folder)
		if err != nil {
			return err
		}
		paths = append(paths, pending...)
	}
	if len(paths) == 0 {
		return nil
	}
	return state.Repo.Stage(ctx, paths)
}
