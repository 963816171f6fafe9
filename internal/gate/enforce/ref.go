package enforce

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/review"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// judge decides on one ref of a push. own says that it is sent the checked-out commit.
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
	case p.IsProtected(branchName):
		if err := s.checkForward(ctx, u, commit); err != nil {
			return err
		}
	case commit == "", strings.HasPrefix(u.ref, "refs/notes/"):
		return nil // neither a deletion nor a note brings code
	case branchName != "" && p.Config.Gate.Drafts.Match(branchName):
		return nil // verify still judges it
	}
	state, err := p.At(ctx, branchName, commit)
	if err != nil {
		return err
	}
	if state.Base == commit {
		return nil // the trunk has it already
	}
	return s.judgeWork(ctx, u, state, own)
}

// projectFor takes the settings that a pushed commit carries, and the tips as the remote has just named them.
func (s *push) projectFor(ctx context.Context, commit git.ID, own bool) (*branch.Project, error) {
	cfg := s.here.Config
	if !own && commit != "" {
		carried, err := branch.Settings(ctx, s.Repo, gate.Push, commit)
		if err != nil {
			return nil, err
		}
		// An old or edited commit cannot lift a protection that this work tree knows of.
		carried.Gate.Protected = slices.Concat(carried.Gate.Protected, cfg.Gate.Protected)
		cfg = carried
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

// judgeWork passes content that committed rounds cover. For the checked-out branch it supplies what is missing.
func (s *push) judgeWork(ctx context.Context, u update, state *branch.State, own bool) error {
	damaged := proc.Ahead(func() (branch.Damage, error) { return state.AllDamage(ctx) })
	a, assessErr := state.Assess(ctx, gate.Push)
	damage, damageErr := damaged()
	switch {
	case a.Free:
		return nil
	case a.Decision == gate.Protected:
		return msg.Blocked(msg.GateProtectedPush(state.Branch)).Because(unfit(ctx, state, state.Changes))
	}
	if damageErr == nil {
		damage, damageErr = state.Unexcused(ctx, damage)
	}
	// An altered record fails the assessment too, and is better explained as damage.
	if err := cmp.Or(damageErr, damage.Refusal(), assessErr); err != nil {
		return err
	}
	if a.Decision == gate.NoSpec {
		return noSpec(state, a)
	}
	whole := a.Decision == gate.Allowed && len(damage.Lost) == 0
	// The hook leaves a whole commit alone. "parecer push" also takes along the records that it does not need.
	mayComplete := own && !s.dryRun && !a.Protected && !state.IsForkTrunk(state.Branch)
	switch {
	case !whole && state.IsForkTrunk(state.Branch):
		return msg.Blocked(msg.ForkTrunk(state.Branch, state.Config.Gate.Remote))
	case mayComplete && (!whole || !s.inHook):
		if err := s.complete(ctx, u, state, damage); err != nil {
			return err
		}
	case !whole:
		return refusalFor(u, a, damage)
	}
	if !own || !s.inHook { // "parecer push" runs the hook next
		return nil
	}
	s.remark(ctx, state)
	return nil
}

// remark lists the findings that did not block, which would otherwise never be seen again.
func (s *push) remark(ctx context.Context, state *branch.State) {
	open, err := state.WithLocalRecords(ctx).OpenFindings(ctx)
	if err != nil {
		return // the push has passed, and "parecer findings" will say what is wrong
	}
	if text := render.Remarks(open, s.Text); text != "" {
		s.Note(msg.UiText(text))
	}
}

// refusalFor explains a ref that cannot be reviewed from here.
func refusalFor(u update, a branch.Assessment, damage branch.Damage) error {
	if u.branch() == "" {
		return msg.Blocked(msg.PushTagUnreviewed(u.ref))
	}
	checkOut := "git switch --detach " + u.local
	if name, isBranch := strings.CutPrefix(u.local, "refs/heads/"); isBranch {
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
func (s *push) complete(ctx context.Context, u update, state *branch.State, damage branch.Damage) error {
	restored, err := s.restore(ctx, state, damage.Lost)
	if err != nil {
		return err
	}
	a, err := s.runMissing(ctx, state)
	if err != nil {
		return err
	}
	pending, err := pendingRecords(state, slices.Concat(a.Rounds, a.Audits)...)
	if err != nil {
		return err
	}
	if len(restored)+len(pending) > 0 {
		s.records, s.lacking = slices.Concat(s.records, restored, pending), append(s.lacking, u)
	}
	return nil
}

// runMissing runs the change round and then the audit, each only where the records on disk lack it.
func (s *push) runMissing(ctx context.Context, state *branch.State) (branch.Assessment, error) {
	req := review.Request{State: state, InHook: s.inHook, NoModel: s.inHook && state.Config.Gate.PrePush == config.PushCheck}
	for {
		a, err := state.WithLocalRecords(ctx).Assess(ctx, gate.Push)
		switch {
		case err != nil:
			return a, err
		case a.Decision == gate.Allowed:
			return a, nil
		case a.Decision == gate.NoSpec:
			return a, noSpec(state, a)
		case missingKind(a) == req.Kind: // the round passed, and still does not count
			return a, msg.Blocked(msg.PushUnreviewed(state.Branch, "parecer status"))
		}
		req.Kind = missingKind(a)
		// Nothing is paid for content that the person has left since the last round.
		if err := s.stayed(ctx, s.at); err != nil {
			return a, err
		}
		if err := s.review(ctx, req); err != nil {
			return a, err
		}
	}
}
