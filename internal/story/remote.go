package story

import (
	"context"
	"slices"

	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/render"
)

// readRemote judges what the remote holds of this branch, by the records that it holds.
func (s *standing) readRemote(ctx context.Context) error {
	tip := s.remoteTip()
	if tip == "" || s.IsShared(s.State.Branch) {
		return nil
	}
	there, err := s.At(ctx, s.State.Branch, tip)
	if err != nil {
		return err
	}
	if there.Content.Empty() {
		return nil
	}
	round, err := there.Reviewed(ctx)
	if err != nil {
		return err
	}
	s.Draft = round == nil
	if !s.Draft || tip == s.Head {
		return nil
	}
	here, err := s.At(ctx, s.State.Branch, s.Head)
	if err != nil {
		return err
	}
	round, err = here.Reviewed(ctx)
	s.unsent = round != nil && here.Content.Fingerprint == there.Content.Fingerprint
	return err
}

// remoteTip is the commit that the branch has on the remote that it pushes to; "" when it was never pushed.
func (s *standing) remoteTip() git.ID {
	remote := "origin"
	if i := slices.IndexFunc(s.Refs, func(ref git.Ref) bool { return ref.Current }); i >= 0 && s.Refs[i].Remote != "" {
		remote = s.Refs[i].Remote
	}
	tracking := "refs/remotes/" + remote + "/" + s.State.Branch
	if i := slices.IndexFunc(s.Refs, func(ref git.Ref) bool { return ref.Name == tracking }); i >= 0 {
		return s.Refs[i].ID
	}
	return ""
}

// resend covers a push that stopped between the work and its records. Until it is finished, CI blocks the branch.
func (s *standing) resend(context.Context) (*move, error) {
	if !s.unsent {
		return nil, nil
	}
	return &move{render.StepPush, msg.StatusWhyUnsent(), "parecer push"}, nil
}
