package enforce

import (
	"cmp"
	"context"
	"os"
	"slices"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/followup"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// push is one push being judged.
type push struct {
	Enforcer
	here    *branch.Project // under the work tree's settings
	at      git.Position    // where the work tree must still be when records are committed, or the push is made
	remote  string
	address string // the remote's, which only the hook is told
	updates []update
	inHook  bool
	stale   bool // the remote is not where this clone last saw it
	dryRun  bool // call no model, and commit nothing

	scan func() (struct{}, error) // see startScan

	records []string // the files to commit, once every ref has passed
	lacking []update // the refs whose pushed commit lacks them
}

// PrePush judges each ref that git names on the hook's stdin.
func (e Enforcer) PrePush(ctx context.Context, remote, address, stdin string) error {
	followup.Tidy(e.Repo)
	updates, err := parseUpdates(stdin)
	if err != nil {
		return err
	}
	s := push{Enforcer: e, remote: remote, address: address, updates: slices.DeleteFunc(slices.Clone(updates), e.isDraft), inHook: true}
	s.dryRun = os.Getenv(dryRunVariable) != ""
	if len(updates) == 0 {
		s.sendWaiting(ctx)
		return nil
	}
	if err := s.begin(ctx); err != nil {
		return err
	}
	s.startScan(ctx, updates)
	judged := s.judgeAll(ctx)
	if err := cmp.Or(s.awaitScan(), judged); err != nil {
		return err
	}
	if len(s.records) == 0 {
		return nil
	}
	pushed := s.at.Head
	if err := s.commitRecords(ctx); err != nil {
		return err
	}
	return s.sendRecordsNext(ctx, pushed)
}

// begin reads the settings and the branches. It notes what is checked out, so that a commit or a switch during the review is
// noticed.
func (s *push) begin(ctx context.Context) (err error) {
	s.here, err = s.open(ctx, s.remote)
	if err != nil {
		return err
	}
	s.at.Branch, s.at.Head, err = s.here.Head(ctx)
	return err
}

// remoteName is the remote as the person named it, which may be by its address.
func (s *push) remoteName() string { return cmp.Or(s.remote, s.here.PushRemote()) }

// remoteAddress is where this push goes, as exactly as is known.
func (s *push) remoteAddress() string { return cmp.Or(s.address, s.remoteName()) }

// judgeAll leaves the checked-out branch for last, so that no model is paid for a push that another ref will stop.
func (s *push) judgeAll(ctx context.Context) error {
	for _, own := range []bool{false, true} {
		for _, u := range s.updates {
			commit, err := s.commitOf(ctx, u)
			if err != nil {
				return err
			}
			if own != s.isCheckedOut(u, commit) {
				continue
			}
			if err := s.judge(ctx, u, commit, own); err != nil {
				return err
			}
		}
	}
	return nil
}

// isCheckedOut reports whether an update sends the checked-out commit to a branch. Only that one can be given records.
func (s *push) isCheckedOut(u update, commit git.ID) bool {
	named := u.local == "HEAD" || u.local == git.BranchRef(s.at.Branch)
	return named && commit == s.at.Head && u.branch() != ""
}

// commitOf is the commit that an update sends, through any tag; "" for a deletion.
func (s *push) commitOf(ctx context.Context, u update) (git.ID, error) {
	if u.object == "" {
		return "", nil
	}
	commit, err := s.Repo.Commit(ctx, string(u.object))
	if err != nil {
		return "", err
	}
	if commit == "" {
		return "", msg.Blocked(msg.PushNotACommit(u.ref))
	}
	return commit, nil
}

// commitRecords commits the records alone, on the commit that was judged and on no other.
func (s *push) commitRecords(ctx context.Context) (err error) {
	if len(s.records) == 0 {
		return nil
	}
	if err := s.checkNotMoved(ctx, s.at); err != nil {
		return err
	}
	if len(s.Repo.Merging()) > 0 {
		return msg.Blocked(msg.PushMerging())
	}
	if err := s.Repo.CommitPaths(ctx, s.here.Config.Gate.CommitMessage(s.Text(msg.PushCommitMessage())), s.records); err != nil {
		return err
	}
	now, err := s.Repo.Position(ctx)
	s.at.Head = now.Head
	return err
}
