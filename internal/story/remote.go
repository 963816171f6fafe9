package story

import (
	"context"

	"parecer/internal/gate"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// readRemote judges the remote's copy of this branch, using only the records that the remote has.
func (s *statusReader) readRemote(ctx context.Context) error {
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
		return s.readUnpushedRounds(ctx, tip)
	}
	if covered || tip == s.Head {
		return nil
	}
	here, covered, err := s.coverAt(ctx, s.Head)
	if err != nil {
		return err
	}
	s.recordsUnpushed = covered && here.Fingerprint == there.Fingerprint
	return nil
}

// readUnpushedRounds notes a record that the remote lacks for work that it has. With the records on their own branch, no
// commit of this one shows that a push is due.
func (s *statusReader) readUnpushedRounds(ctx context.Context, tip git.ID) error {
	if tip != s.Head {
		return nil
	}
	records := s.Repo.Tree(ctx, s.RefID(git.TrackingRef(s.PushRemote(), s.Config.Gate.RecordsBranch)))
	unsent, err := s.Rounds().Lacking(ctx, records, nil, false)
	for _, c := range unsent {
		if c.Fingerprint == s.Content.Fingerprint || len(c.Decisions) > 0 {
			s.unpushedRound = c.Dir
		}
	}
	return err
}

// coverAt gives a commit's content, and whether the records in that commit cover it.
func (s *statusReader) coverAt(ctx context.Context, commit git.ID) (content gate.Content, covered bool, err error) {
	state, err := s.At(ctx, s.State.Branch, commit)
	if err != nil {
		return content, false, err
	}
	cover, err := state.Coverage(ctx)
	if store.IsAltered(err) {
		return state.Content, false, nil // Status must still work while the record is being restored.
	}
	return state.Content, cover.Whole, err
}

// remoteTip is the commit that the branch has on the remote that it pushes to; "" when it was never pushed.
func (s *statusReader) remoteTip() git.ID {
	return s.RefID(git.TrackingRef(s.PushRemote(), s.State.Branch))
}

// needsRecordsPushed gives the step for a push that stopped between the work and its records. Until it is finished, CI blocks the branch.
func (s *statusReader) needsRecordsPushed(context.Context) (*nextStep, error) {
	// A round that blocks is answered first, and goes with the push after that.
	if s.unpushedRound != "" && (s.failed == nil || !s.Draft) {
		return &nextStep{render.StepPush, msg.RecordsWhyWaiting(s.unpushedRound), "parecer push"}, nil
	}
	if !s.recordsUnpushed {
		return nil, nil
	}
	return &nextStep{render.StepPush, msg.StatusWhyUnsent(), "parecer push"}, nil
}
