package enforce

import (
	"cmp"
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
	local := "HEAD"
	if s.at.Branch != "" {
		local = git.BranchRef(s.at.Branch)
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
		notes[tracking] = followup.Note{Push: &followup.Push{Remote: s.remote, Ref: u.ref, Pushed: pushed, Records: s.at.Head, Local: local}}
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
	if note, _ := followup.Read(e.Repo, ref); note.Push != nil {
		return e.followPush(ctx, ref, to, *note.Push)
	}
	note, found := followup.Take(e.Repo, ref)
	var err error
	if found && note.Commit != nil {
		err = e.afterLaterJobs(ctx, ref, to, *note.Commit)
	}
	if found && note.Background {
		e.warnOfBackground(e.startBackground(ctx, ref, to))
	}
	return err
}

// followPush sends the records once a push has delivered the work.
//
// Git calls us for every move of the tracking ref, and a fetch or "git gc" may move it while the push is under way. For
// those nothing is sent, and the note stays in place.
func (e Enforcer) followPush(ctx context.Context, tracking string, to git.ID, next followup.Push) error {
	if to == next.Records {
		followup.Take(e.Repo, tracking) // a later push has sent them
	}
	if to != next.Pushed {
		return nil
	}
	mover, err := e.Repo.LastMover(ctx, tracking)
	if err != nil {
		return err
	}
	// Where a fetch came first, the push writes the same value again, and the reflog does not show it.
	pushed := mover == git.MovedByPush || next.Fetched && !e.Repo.IsPackingRefs()
	if !pushed {
		next.Fetched = true
		return followup.Leave(e.Repo, tracking, followup.Note{Push: &next})
	}
	if _, found := followup.Take(e.Repo, tracking); !found {
		return nil
	}
	// The note may be from a push that was refused, and the person may have dropped the commit since.
	kept, err := e.Repo.Contains(ctx, git.ID(cmp.Or(next.Local, "HEAD")), next.Records)
	if err != nil || !kept {
		return err
	}
	e.Note(msg.PushSending())
	err = e.Repo.PushOnto(ctx, next.Remote, next.Ref, next.Pushed, next.Records)
	if msg.Is(err, msg.GitFailedID) {
		return msg.Blocked(msg.PushNotSent()).With(msg.UiText(errors.Unwrap(err).Error()))
	}
	return err
}
