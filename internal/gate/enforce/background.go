package enforce

import (
	"context"
	"errors"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/due"
	"parecer/internal/gate/followup"
	"parecer/internal/review"
	"parecer/internal/review/background"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// parecer installs no post-commit hook. With review.background, pre-commit leaves a note for the moment when the
// branch moves, so a commit that is given up starts nothing. A rebase runs no pre-commit, and so starts nothing either.

// askForBackground leaves that note. Whatever goes wrong with a background review, the commit is made and the push reviews it.
func (e Enforcer) askForBackground(state branch.State) {
	if !state.Config.Review.Background || state.Branch == "" || state.Config.Gate.Drafts.Match(state.Branch) {
		return
	}
	err := followup.Obstacle(e.Repo)
	if err == nil {
		note, _ := followup.Read(e.Repo, git.BranchRef(state.Branch)) // the formatters' note shares the ref
		note.Background = true
		err = followup.Leave(e.Repo, git.BranchRef(state.Branch), note)
	}
	e.warnOfBackground(err)
}

func (e Enforcer) warnOfBackground(err error) {
	if err != nil {
		e.Warn(msg.BackgroundNotStarted(e.describe(err)))
	}
}

func (e Enforcer) describe(err error) string {
	if refusal, ours := errors.AsType[*msg.Error](err); ours {
		return e.Text(refusal.Message)
	}
	return err.Error()
}

// startBackground starts the round that a push of the new commit would need first, if it would need one.
func (e Enforcer) startBackground(ctx context.Context, ref string, commit git.ID) error {
	p, err := e.open(ctx, "")
	if err != nil {
		return err
	}
	// The note of a commit that was given up may meet another move of the ref, such as its deletion.
	name, head, err := p.Head(ctx)
	if err != nil || name != git.BranchOf(ref) || head != commit {
		return err
	}
	state, err := pushed(ctx, p, name, commit)
	if err != nil {
		return err
	}
	facts, err := state.Assess(ctx, gate.Push)
	if err != nil {
		return err
	}
	var need due.Need
	kind, missing := facts.Missing()
	if missing {
		if need, err = due.Find(ctx, state, due.Ask{Kind: kind}); err != nil {
			return err
		}
	}
	if !need.Due || need.Stored != nil {
		background.Stop(e.Repo) // it is about an earlier commit
		return nil
	}
	return review.StartInBackground(ctx, review.Request{State: state, Kind: kind}, e)
}

// pushed views a commit as its push will.
func pushed(ctx context.Context, p *branch.Project, name string, commit git.ID) (branch.State, error) {
	p.Tighten(ctx)
	state, err := p.At(ctx, name, commit)
	if err != nil {
		return branch.State{}, err
	}
	return state.WithLocalRecords(ctx), nil
}

// Background does the job of this id, in the detached process. Nobody sees its output, so a failure is left for "parecer status".
func (e Enforcer) Background(ctx context.Context, id string) error {
	return background.Run(ctx, e.Repo, id, func(ctx context.Context, job background.Job) render.Background {
		result, err := e.reviewJob(ctx, job)
		if err != nil {
			return render.Background{State: render.BackgroundFailed, Failure: e.describe(err)}
		}
		return result
	})
}

func (e Enforcer) reviewJob(ctx context.Context, job background.Job) (render.Background, error) {
	p, err := e.open(ctx, "")
	if err != nil {
		return render.Background{}, err
	}
	state, err := pushed(ctx, p, job.Branch, job.Commit)
	if err != nil {
		return render.Background{}, err
	}
	return review.RunInBackground(ctx, review.Request{State: state, Kind: job.Kind}, e)
}
