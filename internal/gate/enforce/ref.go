package enforce

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"parecer/internal/backend/consent"
	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/integrity"
	"parecer/internal/record"
	"parecer/internal/review"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// judge decides on one ref of a push. own says that this ref gets the checked-out commit.
func (s *push) judge(ctx context.Context, u update, commit git.ID, own bool) error {
	p, err := s.projectFor(ctx, commit, own)
	if err != nil {
		return err
	}
	loosened := p.Tighten(ctx)
	err = s.judgeIn(ctx, p, u, commit, own)
	if err != nil && len(loosened) > 0 {
		s.Warn(msg.GateLoosened(strings.Join(loosened, ", ")))
	}
	return err
}

// judgeIn is judge, once the settings are known.
func (s *push) judgeIn(ctx context.Context, p *branch.Project, u update, commit git.ID, own bool) error {
	branchName := u.branch()
	switch {
	case branchName != "" && branchName == s.here.Config.Gate.RecordsBranch:
		return s.checkRecordsPush(ctx, u, commit)
	case p.IsProtected(branchName):
		if err := s.checkForward(ctx, u, commit); err != nil {
			return err
		}
	case commit == "", strings.HasPrefix(u.ref, "refs/notes/"):
		return nil // neither a deletion nor a note brings code
	}
	isDraft := !p.IsProtected(branchName) && branchName != "" && p.Config.Gate.Drafts.Match(branchName)
	if isDraft && !p.RecordsApart() {
		return nil // verify still judges it
	}
	s.lookForRecords(ctx, p)
	state, err := p.At(ctx, branchName, commit)
	if err != nil {
		return err
	}
	// The trunk has this commit already. On a branch of its own, a round that repays a merged waiver may still be waiting.
	isOnTrunk := state.Base == commit && (!own || p.IsShared(branchName) || p.RecordsApart())
	if isDraft || isOnTrunk {
		if err := s.awaitScan(); err != nil {
			return err
		}
		s.sendIfPossible(ctx, state)
		return nil
	}
	return s.judgeWork(ctx, u, state, own)
}

// projectFor gives the settings and the tips that judge one pushed commit. A commit that is not checked out is judged by the
// settings that it holds itself.
func (s *push) projectFor(ctx context.Context, commit git.ID, own bool) (*branch.Project, error) {
	cfg := s.here.Config
	if !own && commit != "" {
		carried, err := config.Read(s.Repo.Tree(ctx, commit))
		switch {
		case config.IsMissing(err): // The work tree's hold.
		case err != nil:
			return nil, err
		default:
			// An old or edited commit cannot lift a protection that this work tree knows of.
			carried.Gate.Protected = slices.Concat(carried.Gate.Protected, cfg.Gate.Protected)
			cfg = consent.Restrict(s.Repo, carried)
		}
	}
	p := branch.New(s.Repo, cfg, s.here.Refs, s.remote)
	for _, u := range s.updates {
		if u.was == "" || u.branch() == "" || !p.IsShared(u.branch()) {
			continue
		}
		tip, err := s.Repo.Commit(ctx, string(u.was))
		if err != nil {
			return nil, err
		}
		if tip != "" { // this clone may not have fetched it
			p.AddTip(u.branch(), tip)
		}
	}
	return p, nil
}

// checkForward refuses to delete a protected branch, or to drop commits from it.
func (s *push) checkForward(ctx context.Context, u update, commit git.ID) error {
	forward := commit != "" && !u.forced
	if forward && u.was != "" {
		var err error
		forward, err = s.Repo.Contains(ctx, commit, u.was)
		if err != nil {
			return err
		}
	}
	if !forward {
		return msg.Blocked(msg.GateProtectedRewrite(u.branch()))
	}
	return nil
}

// judgeWork reads the facts about a pushed commit, decides, and runs what is missing.
// Only the checked-out branch can be given rounds. Any other ref has to hold its own.
func (s *push) judgeWork(ctx context.Context, u update, state branch.State, own bool) error {
	mayComplete := own && !s.dryRun && !state.IsProtected(state.Branch) && !state.IsForkTrunk(state.Branch)
	// Records that go to a branch of their own need no commit, so any ref can be given those that this clone has.
	if mayComplete || state.RecordsApart() {
		state = state.WithLocalRecords(ctx)
	}
	damaged := proc.Ahead(func() (integrity.Damage, error) { return state.Damage(ctx) })
	facts, assessErr := state.Assess(ctx, gate.Push)
	damage, damageErr := damaged()
	if err := s.awaitScan(); err != nil {
		return err
	}
	switch {
	case facts.Free && (!mayComplete || state.IsShared(state.Branch)):
		return nil
	case facts.Decision == gate.Protected:
		return msg.Blocked(msg.GateProtectedPush(state.Branch)).Because(firstRefusedFile(ctx, state, state.Changes))
	}
	// An altered record fails the assessment too, and is better explained as damage.
	if err := cmp.Or(damageErr, damage.Refusal(), assessErr); err != nil {
		return err
	}
	switch whole := facts.Decision == gate.Allowed && len(damage.Lost) == 0; {
	case facts.Decision == gate.NoSpec:
		return noSpec(state, facts)
	case mayComplete:
		return s.complete(ctx, u, state, facts, damage)
	case whole:
		s.nameUnread(facts)
		return s.sendApart(ctx, state, slices.Concat(facts.Rounds, facts.Audits))
	case state.IsForkTrunk(state.Branch):
		return msg.Blocked(msg.ForkTrunk(state.Branch, state.Config.Gate.Remote))
	}
	return refusalFor(u, facts, damage)
}

// nameUnread says which files go with no round.
func (s *push) nameUnread(facts branch.Assessment) {
	if s.inHook && len(facts.Unread) > 0 { // "parecer push" runs the hook next
		s.Note(UnreadNote(facts.Unread))
	}
}

// showOpenFindings lists the findings that did not block, which would otherwise never be seen again.
func (s *push) showOpenFindings(ctx context.Context, state branch.State) {
	open, err := state.WithLocalRecords(ctx).OpenFindings(ctx)
	if err != nil {
		return // the push has passed, and "parecer findings" will say what is wrong
	}
	if text := render.Remarks(open, s.Text); text != "" {
		s.Note(msg.UiText(text))
	}
}

// refusalFor explains a ref that cannot be reviewed from here.
func refusalFor(u update, a branch.Assessment, damage integrity.Damage) error {
	if u.branch() == "" {
		return msg.Blocked(msg.PushTagUnreviewed(u.ref))
	}
	checkOut := "git switch --detach " + u.local
	if name := git.BranchOf(u.local); name != "" {
		checkOut = "git switch " + name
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
func (s *push) complete(ctx context.Context, u update, state branch.State, facts branch.Assessment, damage integrity.Damage) error {
	restored, err := s.putBack(ctx, damage.Lost)
	if err != nil {
		return err
	}
	facts, err = s.runMissing(ctx, state, facts)
	if err != nil {
		return err
	}
	needed := slices.Concat(facts.Rounds, facts.Audits)
	if err := s.sendApart(ctx, state, needed); err != nil {
		return err
	}
	pending, err := state.Rounds().Pending(ctx, needed, s.waiting)
	if err != nil {
		return err
	}
	if len(pending) > 0 {
		// No content needs a round that only repays waivers, but the report does.
		fresh, err := state.WithLocalRecords(ctx).Rounds().Fresh(ctx, "")
		if err != nil {
			return err
		}
		needed = append(needed, slices.DeleteFunc(fresh, func(r record.Round) bool { return len(r.Repays) == 0 || !state.Passes(r) })...)
	}
	lacksNeeded := slices.ContainsFunc(needed, func(round record.Round) bool {
		return slices.ContainsFunc(pending, func(file string) bool { return path.Dir(file) == round.Dir })
	})
	// The hook leaves alone a commit that has what it needs. "parecer push" takes the other records along too.
	if lacksNeeded || len(restored) > 0 || len(pending) > 0 && !s.inHook {
		s.records, s.lacking = slices.Concat(s.records, restored, pending), append(s.lacking, u)
	}
	if s.inHook {
		s.showOpenFindings(ctx, state)
	}
	return nil
}

// runMissing runs the change round and then the audit, each only where it is missing.
func (s *push) runMissing(ctx context.Context, state branch.State, facts branch.Assessment) (branch.Assessment, error) {
	req := review.Request{State: state, Kind: record.Change, InHook: s.inHook, NoModel: s.inHook && state.Config.Gate.PrePush == config.PushCheck}
	if facts.NothingToRead && s.inHook {
		// This runs the tests and names the files. It calls no model, and stores a round only if that fails.
		if _, err := s.review(ctx, req); err != nil {
			return facts, err
		}
	}
	for kind, missing := facts.Missing(); missing; kind, missing = facts.Missing() {
		// Nothing is paid for content that the person has left since the last round, unless the push can go on without them.
		if !s.inHook || !state.RecordsApart() {
			if err := s.checkNotMoved(ctx, s.at); err != nil {
				return facts, err
			}
		}
		req.Kind = kind
		round, err := s.review(ctx, req)
		if err != nil {
			return facts, err
		}
		if !state.Passes(round) { // It found nothing, and the settings do not let it count.
			return facts, msg.Blocked(msg.PushUnreviewed(state.Branch, "parecer status"))
		}
		facts = facts.With(round)
	}
	return facts, nil
}

// UnreadNote names the files that pass with no round.
func UnreadNote(unread []record.Unread) msg.Message {
	const most = 20
	var files []string
	for _, u := range unread[:min(len(unread), most)] {
		files = append(files, u.File)
	}
	if len(unread) > most {
		files = append(files, "…")
	}
	return msg.UnreadFiles(strings.Join(files, ", "))
}
