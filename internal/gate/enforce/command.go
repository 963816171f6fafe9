package enforce

import (
	"context"
	"errors"
	"io"

	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// PushRequest is one "parecer push".
type PushRequest struct {
	Args     []string // for "git push"
	Draft    bool
	DryRun   bool // as git.ParsePush reads it from Args
	In       io.Reader
	Out, Err io.Writer
}

// Push does what "git push" needs before the hook would let it through, then runs it, and reports whether git succeeded.
func (e Enforcer) Push(ctx context.Context, req PushRequest) (pushed bool, err error) {
	s := push{Enforcer: e, dryRun: req.DryRun}
	if err := s.plan(ctx, req.Args); err != nil {
		return false, err
	}
	if err := s.checkSecrets(ctx, s.updates); err != nil {
		return false, err
	}
	judge := s.judgeAll
	if req.Draft {
		judge = s.judgeDraft
	}
	if err := judge(ctx); err != nil {
		return false, err
	}
	if err := s.commitRecords(ctx); err != nil {
		return false, err
	}
	// With no refspec, or with HEAD, git pushes whatever is checked out by now.
	if err := s.checkNotMoved(ctx, s.at); err != nil {
		return false, err
	}
	var forHook []string
	if req.DryRun {
		forHook = append(forHook, dryRunVariable+"=1")
	}
	if req.Draft {
		if err := s.noteDraft(); err != nil {
			return false, err
		}
		forHook = append(forHook, draftVariable+"=1")
	}
	return e.Repo.Push(ctx, req.Args, req.In, req.Out, req.Err, forHook...)
}

// plan asks git which refs the arguments would send.
func (s *push) plan(ctx context.Context, args []string) error {
	remotes, err := s.Repo.Remotes(ctx)
	if err != nil {
		return err
	}
	s.remote = git.ParsePush(args).Remote
	if err := s.begin(ctx); err != nil {
		return err
	}
	planned, err := s.Repo.PlanPush(ctx, args)
	switch refused := msg.Is(err, msg.GitFailedID); {
	case refused && len(remotes) == 0:
		return msg.Usage(msg.PushNoRemote())
	case refused:
		return msg.Blocked(msg.PushRefused()).With(msg.UiText(errors.Unwrap(err).Error()))
	case err != nil:
		return err
	}
	for _, plan := range planned {
		u := update{local: plan.From, object: git.ID(plan.From), ref: plan.To, forced: plan.Forced}
		// A branch that the remote has already may be a draft, or may lack its records.
		if !plan.UpToDate || u.branch() != "" {
			s.updates = append(s.updates, u)
		}
	}
	return nil
}
