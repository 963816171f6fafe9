package enforce

import (
	"context"
	"errors"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/followup"
	"parecer/internal/gate/integrity"
	"parecer/internal/record"
	"parecer/internal/review"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// Commit is what the pre-commit gate needs to know from outside.
type Commit struct {
	// FilesHidden says that another hook manager holds the user's unstaged edits, so no review may start.
	FilesHidden bool
	// JobsMayFollow says that the project's own jobs, such as a formatter, may still run after the gate.
	JobsMayFollow bool
	// StaleShells lists the files that sync would change.
	StaleShells func(root string, cfg config.Config) ([]string, error)
}

// PreCommit judges what is staged, and adds the branch's new records to it.
func (e Enforcer) PreCommit(ctx context.Context, c Commit) error {
	followup.Tidy(e.Repo)
	unformatted := e.stagedBeforeJobs()
	p, err := e.open(ctx, "")
	if err != nil {
		return err
	}
	stale := proc.Ahead(func() ([]string, error) { return staleShells(ctx, p, c) })
	go p.LearnOnDisk()
	state, err := p.Uncommitted(ctx, true)
	if err != nil {
		return err
	}
	state, err = e.withoutForeignRounds(ctx, state)
	if err != nil {
		return err
	}
	// A State is not safe to share in general. The check of the records only reads trees, so it can run beside the others.
	damaged := proc.Ahead(func() (integrity.Damage, error) { return state.Damage(ctx) })
	defer func() { _, _ = damaged() }() // it must not outlive the repository
	changes, err := state.OwnChanges(ctx)
	if err != nil {
		return err
	}
	free, err := checkPlace(ctx, state, changes)
	if err != nil {
		return err
	}
	if err := checkContent(ctx, state, changes); err != nil {
		return err
	}
	if err := checkShells(ctx, state, changes, stale); err != nil {
		return err
	}
	if free {
		return nil
	}
	damage, err := damaged()
	if err != nil {
		return err
	}
	if err := damage.Refusal(); err != nil {
		return err
	}
	carried, err := e.carryOver(ctx, state, unformatted)
	if err != nil {
		return err
	}
	if err := e.reviewCommit(ctx, carried, changes, c); err != nil {
		return err
	}
	paths, err := e.stageRecords(ctx, state, damage)
	if err != nil {
		return err
	}
	if c.JobsMayFollow {
		for _, change := range changes {
			paths = append(paths, change.Path)
		}
		e.watchLaterJobs(ctx, state, paths)
	}
	e.askForBackground(state)
	return nil
}

// checkPlace refuses a commit on a protected branch, and code with no approved spec. free says that the commit needs no
// round and takes no records along.
func checkPlace(ctx context.Context, state branch.State, changes []diff.Change) (free bool, err error) {
	a, err := state.Assess(ctx, gate.Commit)
	switch {
	case err != nil:
		return false, err
	case a.Decision == gate.Protected:
		return false, msg.Blocked(msg.GateProtectedCommit(state.Branch)).Because(firstRefusedFile(ctx, state, changes))
	case a.Decision == gate.NoSpec:
		return false, noSpec(state, a)
	}
	return a.Free || a.Protected, nil
}

// checkContent refuses what no commit may hold.
func checkContent(ctx context.Context, state branch.State, changes []diff.Change) error {
	if err := checkDependencies(ctx, state, changes); err != nil {
		return err
	}
	if err := state.CheckSecrets(ctx, changes); err != nil {
		return err
	}
	if err := integrity.CheckRounds(state.Tree, changes); err != nil {
		return err
	}
	return checkApprovals(ctx, state, changes)
}

// reviewCommit runs the round that a commit needs, if it needs one and has none.
func (e Enforcer) reviewCommit(ctx context.Context, state branch.State, changes []diff.Change, c Commit) error {
	// The ticks and the content that a merge brings were made on the other branch, so this commit needs no round for them.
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
	covered, err := state.Coverage(ctx)
	if err != nil {
		return err
	}
	if covered.Whole {
		return nil
	}
	req := review.Request{State: state, Kind: record.Change, InHook: true}
	if len(tasks) > 0 {
		req.Kind, req.Tasks = record.Task, tasks
	}
	if c.FilesHidden {
		return msg.Blocked(msg.GateFilesHidden(req.Command()))
	}
	outcome, err := review.Run(ctx, req, e)
	switch failure, ours := errors.AsType[*msg.Error](err); {
	case err == nil:
		e.Show(outcome)
		err = refusalOf(outcome)
	case ours && len(tasks) > 0 && len(outcome.Round.Failures) > 0 && failure.Exit >= msg.ExitLogin && ctx.Err() == nil:
		// No back end gave a verdict. That must not keep finished work uncommitted, and the push will still ask for one.
		for _, why := range failure.Details {
			e.Note(why)
		}
		e.Warn(msg.SaveOwed(tasks[len(tasks)-1]))
		err = nil
	}
	if err != nil {
		return err
	}
	return e.stillStaged(ctx, state)
}

// stillStaged refuses a commit that is no longer the one judged. Git reads the
// branch and the index again after the hook, and a review takes minutes.
func (e Enforcer) stillStaged(ctx context.Context, state branch.State) error {
	if err := e.checkNotMoved(ctx, git.Position{Branch: state.Branch, Head: state.Head}); err != nil {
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

// stageRecords comes last, so that a refused commit leaves the index as it was. It gives their paths.
func (e Enforcer) stageRecords(ctx context.Context, state branch.State, damage integrity.Damage) ([]string, error) {
	paths, err := e.putBack(ctx, damage.Lost)
	if err != nil {
		return nil, err
	}
	if state.Branch != "" {
		pending, err := state.Rounds().Pending(ctx, nil, e.waiting)
		if err != nil {
			return nil, err
		}
		paths = append(paths, pending...)
	}
	if len(paths) == 0 {
		return nil, nil
	}
	return paths, state.Repo.Stage(ctx, paths)
}
