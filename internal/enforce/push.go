package enforce

import (
	"context"
	"path"
	"slices"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/config"
	"parecer/internal/followup"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/review"
)

// push is one push being judged.
type push struct {
	Enforcer
	here    *branch.Project // under the work tree's settings
	at      git.Position    // where the work tree must still be when records are committed, or the push is made
	remote  string
	updates []update
	inHook  bool
	dryRun  bool // call no model, and commit nothing

	records []string // the files to commit, once every ref has passed
	lacking []update // the refs whose pushed commit lacks them
}

// PrePush judges each ref that git names on the hook's stdin.
func (e Enforcer) PrePush(ctx context.Context, remote string, stdin string) error {
	followup.Tidy(e.Repo)
	updates, err := parseUpdates(stdin)
	if err != nil {
		return err
	}
	s := push{Enforcer: e, remote: remote, updates: slices.DeleteFunc(updates, e.isDraft), inHook: true}
	if len(s.updates) == 0 {
		return nil
	}
	if err := s.begin(ctx); err != nil {
		return err
	}
	if err := s.judgeAll(ctx); err != nil {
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

// begin reads the settings and the branches, and binds the push to what is checked out now.
func (s *push) begin(ctx context.Context) (err error) {
	s.here, err = s.open(ctx, s.remote)
	if err != nil {
		return err
	}
	s.at.Branch, s.at.Head, err = s.here.Head(ctx)
	return err
}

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
	named := u.local == "HEAD" || u.local == "refs/heads/"+s.at.Branch
	return named && commit == s.at.Head && u.branch() != ""
}

func (s *push) commitOf(ctx context.Context, u update) (git.ID, error) {
	if u.object == "" {
		return "", nil
	}
	commit, err := s.Repo.Commit(ctx, string(u.object))
	if err == nil && commit == "" {
		err = msg.Blocked(msg.PushNotACommit(u.ref))
	}
	return commit, err
}

func (s *push) judge(ctx context.Context, u update, commit git.ID, own bool) error {
	p, err := s.projectFor(ctx, commit, own)
	if err != nil {
		return err
	}
	branchName := u.branch()
	protected := p.IsProtected(branchName) || s.here.IsProtected(branchName)
	switch {
	case protected && commit == "":
		return msg.Blocked(msg.GateProtectedRewrite(branchName))
	case protected:
		if err := s.checkForward(ctx, u, commit); err != nil {
			return err
		}
	case commit == "", branchName != "" && p.Config.Gate.Drafts.Match(branchName), strings.HasPrefix(u.ref, "refs/notes/"):
		return nil
	}
	state, err := p.At(ctx, branchName, commit)
	if err != nil || state.Base == commit {
		return err
	}
	if fits, err := state.FitsShared(ctx, state.Changes); fits || err != nil {
		return err
	}
	if protected {
		return msg.Blocked(msg.GateProtectedPush(branchName)).Because(unfit(ctx, state, state.Changes))
	}
	return s.judgeWork(ctx, u, state, own)
}

// projectFor takes the settings that a pushed commit carries, and the tips as the remote has just named them.
func (s *push) projectFor(ctx context.Context, commit git.ID, own bool) (*branch.Project, error) {
	cfg := s.here.Config
	if !own {
		if carried, err := config.Read(s.Repo.Tree(ctx, commit)); err == nil {
			cfg = carried
		} else if !config.IsMissing(err) {
			return nil, err
		}
	}
	p := branch.New(s.Repo, cfg, s.here.Refs, s.remote)
	for _, u := range s.updates {
		if u.was == "" || u.branch() == "" || !p.IsShared(u.branch()) {
			continue
		}
		if tip, err := s.Repo.Commit(ctx, string(u.was)); err != nil {
			return nil, err
		} else if tip != "" {
			p.AddTip(u.branch(), tip)
		}
	}
	return p, nil
}

// checkForward refuses to drop commits from a protected branch.
func (s *push) checkForward(ctx context.Context, u update, commit git.ID) (err error) {
	forward := !u.forced
	if u.was != "" {
		forward, err = s.Repo.Contains(ctx, commit, u.was)
	}
	if err != nil || forward {
		return err
	}
	return msg.Blocked(msg.GateProtectedRewrite(u.branch()))
}

// judgeWork passes content that committed rounds cover. For the checked-out branch it supplies what is missing.
func (s *push) judgeWork(ctx context.Context, u update, state *branch.State, own bool) error {
	damage, err := state.Damage(ctx)
	if err != nil {
		return err
	}
	if err := damage.Refusal(); err != nil {
		return err
	}
	a, err := assess(ctx, state, branch.Story.Finished)
	switch whole := a.Decision == gate.Allowed && len(damage.Lost) == 0; {
	case err != nil:
		return err
	case a.Decision == gate.NoSpec:
		return noSpec(state)
	case own && !s.dryRun && (!whole || !s.inHook):
		return s.complete(ctx, u, state, damage)
	case whole:
		return nil
	}
	return refusalFor(u, a, damage)
}

// refusalFor explains a ref that cannot be reviewed from here.
func refusalFor(u update, a assessment, damage branch.Damage) error {
	if u.branch() == "" {
		return msg.Blocked(msg.PushTagUnreviewed(u.ref))
	}
	checkOut := "git switch " + strings.TrimPrefix(u.local, "refs/heads/")
	if !strings.HasPrefix(u.local, "refs/heads/") {
		checkOut = "git switch --detach " + u.local
	}
	switch a.Decision {
	case gate.Unreviewed:
		return msg.Blocked(msg.PushUnreviewed(u.branch(), checkOut))
	case gate.Unaudited:
		return msg.Blocked(msg.PushUnaudited(u.branch(), checkOut))
	default:
		return msg.Blocked(msg.PushRecordLost(u.branch(), checkOut, damage.Lost[0].Path))
	}
}

// complete runs the missing rounds, and notes the records that the pushed commit lacks.
func (s *push) complete(ctx context.Context, u update, state *branch.State, damage branch.Damage) error {
	paths, err := s.restore(ctx, state, damage.Lost)
	if err != nil {
		return err
	}
	a, err := s.runMissing(ctx, state)
	if err != nil {
		return err
	}
	story, err := state.Story()
	if err != nil {
		return err
	}
	// After a branch is renamed, the round that covers it may lie in its old folder.
	folders := []string{story.Folder}
	for _, round := range []*record.Round{a.review, a.audit} {
		if round != nil {
			folders = append(folders, path.Dir(path.Dir(round.Dir)))
		}
	}
	for _, folder := range slices.Compact(folders) {
		pending, err := state.Pending(folder)
		if err != nil {
			return err
		}
		paths = append(paths, pending...)
	}
	if len(paths) > 0 {
		s.records, s.lacking = append(s.records, paths...), append(s.lacking, u)
	}
	return nil
}

// commitRecords commits the records alone, on the commit that was judged and on no other.
func (s *push) commitRecords(ctx context.Context) (err error) {
	if len(s.records) == 0 {
		return nil
	}
	if err := s.stayed(ctx, s.at); err != nil {
		return err
	}
	if len(s.Repo.Merging()) > 0 {
		return msg.Blocked(msg.PushMerging())
	}
	if err := s.Repo.CommitPaths(ctx, s.Text(msg.PushCommitMessage()), s.records); err != nil {
		return err
	}
	now, err := s.Repo.Position(ctx)
	s.at.Head = now.Head
	return err
}

func (s *push) runMissing(ctx context.Context, state *branch.State) (assessment, error) {
	req := review.Request{State: state, InHook: s.inHook, NoModel: s.inHook && state.Config.Gate.PrePush == config.PushCheck}
	for {
		a, err := assess(ctx, state.WithLocalRecords(ctx), branch.Story.Finished)
		if err != nil || a.Decision == gate.Allowed {
			return a, err
		}
		kind := record.Change
		if a.Decision == gate.Unaudited {
			kind = record.Final
		}
		if kind == req.Kind {
			return a, msg.Blocked(msg.PushUnreviewed(state.Branch, "parecer status"))
		}
		req.Kind = kind
		// Nothing is paid for content that the person has left since the last round.
		if err := s.stayed(ctx, s.at); err != nil {
			return a, err
		}
		if err := s.review(ctx, req); err != nil {
			return a, err
		}
	}
}
