package enforce

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/integrity"
	"parecer/internal/gate/leak"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// With gate.records_branch, a push sends its records to that branch before git sends the work. So CI
// never sees work without them. The commit is built on the remote's tip as last seen, and is pushed
// only if the remote is still there. If it is not, the branch is fetched and the commit is built again.

const (
	// maxTries is how often the records are sent while other people's keep arriving first.
	maxTries = 50
	// maxWait is the longest wait between two tries.
	maxWait = 5 * time.Second
	// maxIdleTries is how often they are sent in a row while nobody else's arrive. The refusal then has another cause.
	maxIdleTries = 3
	// dryRunVariable tells the hook what git does not: that "parecer push" was asked for a dry run.
	dryRunVariable = "PARECER_DRY_RUN"
)

// recordsRefs names the records branch on the remote, and our ref that follows it. A remote
// with no name gets a ref of its own, so that one remote's records never go to another.
func (s *push) recordsRefs(name string) (theirs, ours string) {
	remote := s.remoteName()
	if strings.ContainsAny(remote, `/\:`) || strings.HasPrefix(remote, ".") || strings.HasSuffix(remote, ".git") {
		remote = "parecer-" + store.Digest([]byte(remote))[:8]
	}
	return git.BranchRef(name), git.TrackingRef(remote, name)
}

// lookForRecords fetches the records branch if ordinary fetches do not bring it,
// or have been from somewhere else. No model is then paid for a round that the remote has.
func (s *push) lookForRecords(ctx context.Context, p *branch.Project) {
	theirs, ours := s.recordsRefs(p.Config.Gate.RecordsBranch)
	if !p.RecordsApart() || !s.stale && p.RefID(ours) != "" {
		return
	}
	// Without an answer, the push goes by what this clone has.
	if tip, err := s.Repo.FetchInto(ctx, s.remoteAddress(), theirs, ours); err == nil {
		p.SetRef(ours, tip)
		s.here.SetRef(ours, tip)
	}
}

// sendApart puts a branch's records on the records branch. used are the rounds that the gate relied on.
func (s *push) sendApart(ctx context.Context, state branch.State, used []record.Round) error {
	if s.dryRun || !state.RecordsApart() {
		return nil
	}
	// The work trees of one clone take turns, so that each builds on what the one before it has sent.
	unlock, err := disk.Lock(ctx, filepath.Join(s.Repo.CommonDir, "parecer", "send.lock"), s.waiting)
	if err != nil {
		return err
	}
	defer unlock()
	name := state.Config.Gate.RecordsBranch
	theirs, ours := s.recordsRefs(name)
	remote, tried := s.remoteName(), map[git.ID]int{}
	for try := 1; ; try++ {
		began := time.Now()
		// Our ref is read each time. Another work tree or an editor may have moved it, also where that made our own fetch fail.
		tip, err := s.Repo.Commit(ctx, ours)
		if err != nil {
			return err
		}
		commit, err := s.recordsCommit(ctx, state, used, tip)
		if err != nil || commit == "" {
			return err
		}
		refused := s.Repo.PushOnto(ctx, remote, theirs, tip, commit)
		tried[tip]++
		switch {
		case refused == nil:
			s.Note(msg.RecordsSent(name))
			s.here.SetRef(ours, commit)
			_ = s.Repo.SetRef(ctx, ours, commit) // If a fetch holds the ref just now, the next push fetches too.
			return nil
		case !msg.Is(refused, msg.GitFailedID):
			return refused
		case try == maxTries || tried[tip] == maxIdleTries:
			return msg.Blocked(msg.RecordsNotSent(name)).With(msg.UiText(errors.Unwrap(refused).Error()))
		}
		// A remote's name may stand for several addresses, and only the one that this push goes to matters.
		remote = s.remoteAddress()
		// The wait grows with the tries, and with how long one takes, so that many who push at once spread out on any network.
		select {
		case <-time.After(rand.N(min(time.Duration(try)*time.Since(began), maxWait) + 1)):
		case <-ctx.Done():
			return ctx.Err()
		}
		_, _ = s.Repo.FetchInto(ctx, remote, theirs, ours) // If this fails, the next try is on the same tip.
	}
}

// recordsCommit builds the commit that gives a tip of the records branch what it lacks; "" where it lacks nothing.
func (s *push) recordsCommit(ctx context.Context, state branch.State, used []record.Round, tip git.ID) (git.ID, error) {
	there := s.Repo.Tree(ctx, tip)
	unsent, err := state.Rounds().Unsent(ctx, there, used)
	if err != nil || len(unsent) == 0 {
		return "", err
	}
	if entries, err := there.ReadDir("."); err != nil || len(entries) > 1 || len(entries) == 1 && entries[0].Name() != gate.Specs {
		return "", msg.Blocked(msg.RecordsOtherFiles(state.Config.Gate.RecordsBranch))
	}
	files, message := map[string][]byte{}, state.Config.Gate.CommitMessage(s.Text(msg.PushCommitMessage()))+"\n\n"
	for _, c := range unsent {
		lacking, err := c.Lacking(there)
		if err != nil {
			return "", err
		}
		maps.Copy(files, lacking)
		message += store.IndexLine(c.Round)
	}
	added, err := s.Repo.WriteFiles(ctx, files)
	if err != nil {
		return "", err
	}
	// This push runs no hook, so its files are scanned here.
	s.here.LearnOnDisk()
	if err := leak.CheckWork(ctx, s.Repo, leak.Work{Changes: added, Head: s.at.Head, Base: tip, Refs: state.Refs}); err != nil {
		return "", err
	}
	return s.Repo.CommitOn(ctx, tip, added, message, s.Repo.IsSignedOff(ctx, state.Head))
}

// sendIfPossible is sendApart for work that needs no review, which its records must not hold up.
func (s *push) sendIfPossible(ctx context.Context, state branch.State) {
	if err := s.sendApart(ctx, state, nil); err != nil {
		s.Warn(msg.RecordsWaiting(state.Config.Gate.RecordsBranch))
	}
}

// sendWaiting serves a push with nothing to send. A decision, or the review of a
// draft, moves no commit, so the checked-out branch's records may be waiting all the same.
func (s *push) sendWaiting(ctx context.Context) {
	// A push that sends nothing is never refused, not even for settings that cannot be read.
	if s.begin(ctx) != nil || !s.here.RecordsApart() || s.at.Head == "" || s.here.RefID(git.TrackingRef(s.remoteName(), s.at.Branch)) != s.at.Head {
		return
	}
	if state, err := s.here.At(ctx, s.at.Branch, s.at.Head); err == nil {
		s.sendIfPossible(ctx, state)
	}
}

// checkRecordsPush judges a push to the records branch itself, which may only add rounds and decisions.
func (s *push) checkRecordsPush(ctx context.Context, u update, commit git.ID) error {
	if u.was == "" && !s.inHook {
		u.was = s.here.RefID(git.TrackingRef(s.remoteName(), u.branch()))
	}
	if s.checkForward(ctx, u, commit) != nil {
		return msg.Blocked(msg.RecordsRewrite(u.branch()))
	}
	commits, err := s.Repo.Changing(ctx, git.Range{Heads: []git.ID{commit}, Bases: slices.DeleteFunc([]git.ID{u.was}, func(id git.ID) bool { return id == "" })})
	if err != nil {
		return err
	}
	for _, c := range commits {
		file, err := integrity.FirstEdit(ctx, s.Repo, c.Changes)
		if err != nil {
			return err
		}
		if file != "" {
			return msg.Blocked(msg.RecordsRewrite(u.branch())).With(msg.UiText(file))
		}
		if err := integrity.CheckRounds(s.Repo.Tree(ctx, c.ID), c.Changes); err != nil {
			return err
		}
	}
	return nil
}
