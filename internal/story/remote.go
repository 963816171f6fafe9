package story

import (
	"context"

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
	if s.RecordsApart() {
		return s.readWaiting(ctx, tip)
	}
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

// readWaiting notes a record that the remote lacks for work that it has. No commit is there to show that a push is due.
func (s *survey) readWaiting(ctx context.Context, tip git.ID) error {
	if tip != s.Head {
		return nil
	}
	records := s.Repo.Tree(ctx, s.RefID(git.TrackingRef(s.PushRemote(), s.Config.Gate.RecordsBranch)))
	unsent, err := s.Lacking(ctx, records, nil, false)
	for _, c := range unsent {
		if c.Fingerprint == s.Content.Fingerprint || len(c.Decisions) > 0 {
			s.waiting = c.Dir
		}
	}
	return err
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
	return s.RefID(git.TrackingRef(s.PushRemote(), s.State.Branch))
}

// needsRecordsPushed gives the step for a push that stopped between the work and its records. Until it is finished, CI blocks the branch.
func (s *survey) needsRecordsPushed(context.Context) (*nextStep, error) {
	// A round that blocks is answered first, and goes with the push after that.
	if s.waiting != "" && (s.failed == nil || !s.Draft) {
		return &nextStep{render.StepPush, msg.RecordsWhyWaiting(s.waiting), "parecer push"}, nil
	}
	if !s.unsent {
		return nil, nil
	}
	return &nextStep{render.StepPush, msg.StatusWhyUnsent(), "parecer push"}, nil
}
