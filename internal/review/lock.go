package review

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"parecer/internal/gate/branch"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// A work tree has two locks. The round lock spans all five steps: it stops a
// second paid opinion, and guards the copies. The write lock is held only while
// records are written, so that triage and the like never wait for a model.

// holder is the review that has the round lock, for another to name while it waits.
type holder struct {
	Command, Branch, Who string
	Process              int
	Since                time.Time
}

func lockRound(ctx context.Context, req Request, ob Observer) (unlock func(), err error) {
	dir := req.State.Repo.StateDir()
	// This goes in a file of its own, since Windows lets nobody read a locked one.
	holderFile := filepath.Join(dir, "round.holder")
	release, err := disk.Lock(ctx, filepath.Join(dir, "round.lock"), func() { ob.Note(waitingFor(holderFile)) })
	if err != nil {
		return nil, err
	}
	// That file only informs, so the round goes on without it.
	data, _ := json.Marshal(holder{req.Command(), cmp.Or(req.State.Branch, "HEAD"), cmp.Or(req.who, "?"), os.Getpid(), time.Now()})
	_ = os.WriteFile(holderFile, data, 0o666)
	sweepCopies(req.State.Repo)
	return func() {
		_ = os.Remove(holderFile)
		release()
	}, nil
}

func waitingFor(holderFile string) msg.Message {
	// The holder writes its file just after it takes the lock.
	for range 10 {
		var h holder
		data, err := os.ReadFile(holderFile)
		if err == nil && json.Unmarshal(data, &h) == nil {
			return msg.ReviewWaitingForRound(h.Branch, h.Command, h.Process, h.Since.Format(time.TimeOnly), h.Who)
		}
		time.Sleep(10 * time.Millisecond)
	}
	return msg.ReviewWaitingForLock()
}

// writing runs a short write to the records, under the write lock.
func writing(ctx context.Context, state branch.State, ob Observer, write func() error) error {
	unlock, err := state.Lock(ctx, func() { ob.Note(msg.ReviewWaitingForLock()) })
	if err != nil {
		return err
	}
	defer unlock()
	return write()
}
