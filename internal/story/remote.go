package story

import (
	"context"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// readRemote judges what the remote holds of this branch, by the records that it holds.
func (s *survey) readRemote(ctx context.Context) error {
	tip := s.remoteTip()
	if tip == "" || s.IsShared(s.State.Branch) {
		return nil
	}
	there, covered, err := s.coverAt(ctx, tip)
	if err != nil {
		return err
	}
	s.Draft = !covered
	if covered || tip == s.Head {
		return nil
	}
	here, covered, err := s.coverAt(ctx, s.Head)
	if err != nil {
		return err
	}
	s.unsent = covered && here.Fingerprint == there.Fingerprint
	return nil
}

// coverAt gives a commit's content, and whether the records in that commit cover it.
func (s *survey) coverAt(ctx context.Context, commit git.ID) (content gate.Content, covered bool, err error) {
	state, err := s.At(ctx, s.State.Branch, commit)
	if err != nil {
		return content, false, err
	}
	cover, err := state.Coverage(ctx)
	if store.IsAltered(err) {
		return state.Content, false, nil // status must still work where the record is being mended
	}
	return state.Content, cover.Whole, err
}

// remoteTip is the commit that the branch has on the remote that it pushes to; "" when it was never pushed.
func (s *survey) remoteTip() git.ID {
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

// needsRecordsPushed gives the step for a push that stopped between the work and its records. Until it is finished, CI blocks the branch.
func (s *survey) needsRecordsPushed(context.Context) (*nextStep, error) {
	if !s.unsent {
		return nil, nil
	}
	return &nextStep{render.StepPush, msg.StatusWhyUnsent(), "parecer push"}, nil
}
