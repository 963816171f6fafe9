// Package enforce applies the gate: to a commit, to a push, and to a range in CI.
package enforce

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"strings"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/review"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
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

// open reads the work tree's settings and the branches.
func (e Enforcer) open(ctx context.Context, remote string) (*branch.Project, error) {
	// Git's start-up is most of a hook's time, so the three that every hook needs start together.
	listed := proc.Ahead(func() ([]git.Ref, error) { return e.Repo.Refs(ctx) })
	started := proc.Ahead(func() (git.ID, error) {
		e.Repo.StartDiffer(ctx)
		return e.Repo.Commit(ctx, "HEAD")
	})
	cfg, settingsErr := branch.InForce(ctx, e.Repo)
	if config.IsMissing(settingsErr) {
		settingsErr = nil // With no settings anywhere, the work is judged by the defaults.
	}
	refs, refsErr := listed()
	_, startErr := started()
	if err := cmp.Or(settingsErr, refsErr, startErr); err != nil {
		return nil, err
	}
	e.Speak(cfg.Language)
	return branch.New(e.Repo, cfg, refs, remote), nil
}

// review runs a round, shows it, and refuses unless it passes.
func (e Enforcer) review(ctx context.Context, req review.Request) (record.Round, error) {
	outcome, err := review.Run(ctx, req, e)
	if err != nil {
		return record.Round{}, err
	}
	e.Show(outcome)
	return outcome.Round, refusalOf(outcome)
}

func refusalOf(outcome review.Outcome) error {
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

// noSpec is the refusal for code that has no approved spec: the branch's own, or another's in its range.
func noSpec(state branch.State, a branch.Assessment) error {
	if a.OtherBranch != "" {
		return msg.Blocked(msg.GateNoSpec(a.OtherBranch, branch.NewSpecCommand(a.OtherBranch)))
	}
	story, err := state.Story()
	if err != nil {
		return err
	}
	if story.Spec == nil && state.Source == branch.Staged {
		// A draft that was never added is still the spec to approve.
		story, err = state.StoryOf(os.DirFS(state.Repo.Root), state.Branch)
		if err != nil {
			return err
		}
	}
	if story.Spec != nil {
		return msg.Blocked(msg.GateSpecNotApproved(path.Join(story.Folder, gate.SpecFile)))
	}
	return msg.Blocked(msg.GateNoSpec(state.Branch, branch.NewSpecCommand(state.Branch)))
}

// checkNotMoved refuses once the work tree has left the branch or the commit that a review began on.
func (e Enforcer) checkNotMoved(ctx context.Context, began git.Position) error {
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

// firstRefusedFile names the first file that keeps these changes off a protected branch; nil where no file does.
func firstRefusedFile(ctx context.Context, state branch.State, changes []diff.Change) error {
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
