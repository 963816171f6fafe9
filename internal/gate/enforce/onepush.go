package enforce

import (
	"context"
	"errors"
	"slices"

	"parecer/internal/config"
	"parecer/internal/gate/followup"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Git chooses what to send before pre-push runs, so the records that the hook commits are
// not in that push. But git then moves the remote-tracking ref, still inside the same
// command, and a note left for that moment sends the records after the work.

// sendRecordsNext leaves those notes. Where it cannot, it refuses the push, so that the next one carries the records.
func (s *push) sendRecordsNext(ctx context.Context, pushed git.ID) error {
	if s.here.Config.Gate.AfterReview != config.AfterPush {
		return pushAgain(msg.PushStopSetting())
	}
	if obstacle, found := errors.AsType[*msg.Error](followup.Obstacle(s.Repo)); found {
		return pushAgain(obstacle.Message)
	}
	notes := map[string]followup.Note{}
	for _, u := range s.lacking {
		tracking, err := s.Repo.TrackingRef(ctx, s.remote, u.ref)
		if err != nil {
			return err
		}
		// A ref that is at the pushed commit already will not move.
		still := slices.ContainsFunc(s.here.Refs, func(ref git.Ref) bool { return ref.Name == tracking && ref.ID == pushed })
		if tracking == "" || still {
			return pushAgain(msg.PushNoTracking(u.ref))
		}
		notes[tracking] = followup.Note{Push: &followup.Push{Remote: s.remote, Ref: u.ref, Pushed: pushed, Records: s.at.Head}}
	}
	for tracking, note := range notes {
		if err := followup.Leave(s.Repo, tracking, note); err != nil {
			return pushAgain(msg.UiText(err.Error()))
		}
	}
	return nil
}

func pushAgain(why msg.Message) error { return msg.Blocked(msg.PushAgain()).With(why) }

// RefMoved does the work that a hook left for the moment when a ref moved to a commit.
func (e Enforcer) RefMoved(ctx context.Context, ref string, to git.ID) error {
	note, found := followup.Take(e.Repo, ref)
	switch {
	case !found:
		return nil
	case note.Push != nil:
		return e.sendRecords(ctx, ref, to, *note.Push)
	case note.Commit != nil:
		return e.afterLaterJobs(ctx, ref, to, *note.Commit)
	}
	return nil
}

func (e Enforcer) sendRecords(ctx context.Context, tracking string, to git.ID, next followup.Push) error {
	if to != next.Pushed {
		return nil
	}
	mover, err := e.Repo.LastMover(ctx, tracking)
	if err != nil {
		return err
	}
	// After a dry run or a refused push the note is still there, and a fetch may bring that same commit.
	if mover != git.MovedByPush {
		return nil
	}
	e.Note(msg.PushSending())
	err = e.Repo.PushOnto(ctx, next.Remote, next.Ref, next.Pushed, next.Records)
	if msg.Is(err, msg.GitFailedID) {
		return msg.Blocked(msg.PushNotSent()).With(msg.UiText(errors.Unwrap(err).Error()))
	}
	return err
}
