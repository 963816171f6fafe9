// Package enforce applies the gate: to a commit, to a push, and to a range in CI.
package enforce

import (
	"context"
	"errors"
	"os"
	"path"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/config"
	"parecer/internal/diff"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/review"
)

// Observer follows the gate's work for the user.
type Observer interface {
	review.Observer
	Speak(config.Language)
	// Show prints a round that the gate ran or found.
	Show(review.Outcome)
}

// Enforcer is the gate of one work tree.
type Enforcer struct {
	Repo *git.Repo
	Observer
}

// open reads the work tree's settings. A checkout that has none, such as an old
// branch, is not let off: it gets the last commit's, the trunk's or the defaults.
func (e Enforcer) open(ctx context.Context, remote string) (*branch.Project, error) {
	cfg, err := config.Load(e.Repo.Root)
	for _, revision := range []string{"HEAD", "origin/main", "origin/master", "main", "master"} {
		if !config.IsMissing(err) {
			break
		}
		var commit git.ID
		if commit, err = e.Repo.Commit(ctx, revision); err == nil {
			cfg, err = config.Read(e.Repo.Tree(ctx, commit))
		}
	}
	if err != nil && !config.IsMissing(err) {
		return nil, err
	}
	e.Speak(cfg.Language)
	return branch.Open(ctx, e.Repo, cfg, remote)
}

// review runs a round, shows it, and refuses unless it passes.
func (e Enforcer) review(ctx context.Context, req review.Request) error {
	outcome, err := review.Run(ctx, req, e)
	if err != nil {
		return err
	}
	e.Show(outcome)
	refusal, refused := errors.AsType[*msg.Error](outcome.Refusal())
	if !refused {
		return nil
	}
	// An editor shows the error alone, so it names the first finding too.
	if blocking := outcome.Verdict.Blocking(); len(blocking) > 0 {
		return refusal.Because(errors.New(strings.TrimPrefix(blocking[0].Place()+": "+blocking[0].Problem, ": ")))
	}
	return refusal
}

// restore puts deleted records back on disk, and gives their paths.
func (e Enforcer) restore(ctx context.Context, state *branch.State, lost []branch.Held) ([]string, error) {
	if len(lost) == 0 {
		return nil, nil
	}
	unlock, err := state.Lock(ctx, func() { e.Note(msg.ReviewWaitingForLock()) })
	if err != nil {
		return nil, err
	}
	defer unlock()
	paths, err := state.Restore(ctx, lost)
	if err == nil {
		e.Note(msg.GateRestored(path.Dir(lost[0].Path), len(paths)))
	}
	return paths, err
}

// noSpec is the refusal for code that has no approved spec.
func noSpec(state *branch.State) error {
	story, err := state.Story()
	if err == nil && story.Spec == nil && state.Source == branch.Staged {
		// A draft that was never added is still the spec to approve.
		story, err = state.StoryOf(os.DirFS(state.Repo.Root), state.Branch)
	}
	switch {
	case err != nil:
		return err
	case story.Spec != nil:
		return msg.Blocked(msg.GateSpecNotApproved(path.Join(story.Folder, gate.SpecFile)))
	}
	return msg.Blocked(msg.GateNoSpec(state.Branch, branch.NewSpecCommand(state.Branch)))
}

// stayed refuses once the work tree has left the branch or the commit that a review began on.
func (e Enforcer) stayed(ctx context.Context, began git.Position) error {
	now, err := e.Repo.Position(ctx)
	if err != nil {
		return err
	}
	switch {
	case now == began:
		return nil
	case began.Branch == "":
		return msg.Blocked(msg.PushMoved("HEAD"))
	case now.Branch != began.Branch:
		return msg.Blocked(msg.PushSwitched(began.Branch))
	}
	return msg.Blocked(msg.PushMoved(began.Branch))
}

// unfit names the first file that keeps these changes off a protected branch; nil where no file does.
func unfit(ctx context.Context, state *branch.State, changes []diff.Change) error {
	for _, change := range changes {
		fits, err := state.FitsShared(ctx, []diff.Change{change})
		if err != nil {
			return err
		}
		if !fits {
			return msg.Blocked(msg.PushUnfit(change.Path))
		}
	}
	return nil
}
