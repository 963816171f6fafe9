package branch

import (
	"context"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/sys/debug"
	"parecer/internal/text/diff"
)

// Assessment is the gate's decision on some content, with the facts and rounds that it rests on.
type Assessment struct {
	gate.Decision
	gate.Work
	Rounds   []record.Round // those that cover the content
	Audits   []record.Round // the branch's own comes first
	AuditDue bool

	// Story is the one that the facts are about: the branch's own, unless another in the range lacks its spec or its audit.
	Story Story
	// Guest names the branch that such another story was reviewed on.
	Guest string
}

// Assess gathers the facts for gate.Decide. Whether records are whole is for Damage to say.
func (state *State) Assess(ctx context.Context, stage gate.Stage) (Assessment, error) {
	gather := state.assessRange
	if stage == gate.Commit {
		gather = state.assessCommit
	}
	a := Assessment{Work: gate.Work{
		Protected: state.IsProtected(state.Branch), NeedsSpec: state.NeedsSpec(state.Branch), NoAuditor: len(state.Config.Review.Final) == 0,
	}}
	if err := gather(ctx, stage, &a); err != nil {
		return Assessment{}, err
	}
	a.Decision = gate.Decide(stage, a.Work)
	debug.Logf(debug.Gate, "%v of %q from %s: %v, on %d rounds", stage, state.Branch, state.Base.Short(), a.Decision, len(a.Rounds))
	return a, nil
}

// assessCommit judges only what the commit itself changes, so that earlier work never blocks it.
func (state *State) assessCommit(ctx context.Context, stage gate.Stage, a *Assessment) error {
	changes, err := state.OwnChanges(ctx)
	if err != nil {
		return err
	}
	fits, err := state.FitsShared(ctx, changes)
	if err != nil {
		return err
	}
	first := state.Head == "" && len(state.Refs) == 0
	merging := len(state.Merging) > 0
	a.Free = fits || first || merging && len(changes) == 0 && a.Protected
	a.HasCode = state.Paths.Content(changes).HasCode
	if !a.Free && !a.Protected && a.NeedsSpec && a.HasCode {
		if err := state.noteStory(a); err != nil {
			return err
		}
	}
	if gate.Decide(stage, a.Work) == gate.Allowed {
		return nil
	}
	// What follows costs processes, and only a commit that would be refused needs it.
	if merging {
		c, err := state.composer(nil)
		if err != nil {
			return err
		}
		// A file that both sides changed differs from both, and is still nobody's new work.
		a.Carried, err = c.addsNothing(ctx, c.top)
		return err
	}
	undone, err := state.revert()
	a.Reverts = undone.exact
	return err
}

func (state *State) noteStory(a *Assessment) (err error) {
	a.Story, err = state.ownStory()
	a.HasSpec, a.SpecApproved, a.Finished = a.Story.Spec != nil, a.Story.Approved(), a.Story.Finished()
	return err
}

// assessRange judges everything since the base.
func (state *State) assessRange(ctx context.Context, stage gate.Stage, a *Assessment) error {
	fits, err := state.FitsShared(ctx, state.Changes)
	if err != nil {
		return err
	}
	a.Free = fits || state.Tree.ID == state.Base
	if a.Free {
		a.Reviewed = true
		return nil
	}
	if a.Protected {
		a.Carried, err = state.onlyMerges(ctx)
		if err != nil {
			return err
		}
	}
	covered, err := state.Cover(ctx)
	if err != nil {
		return err
	}
	a.Reviewed, a.Reverts, a.Rounds = covered.Whole, covered.Reverts, covered.Rounds
	if covered.Whole && len(covered.Rounds) == 0 {
		return nil // it holds nothing that the trunk and the protected branches have not had
	}
	a.HasCode = state.Content.HasCode
	if err := state.assessStory(ctx, stage, a); err != nil {
		return err
	}
	// A push cannot run another branch's audit, so it is not held up by one.
	if stage == gate.Push || !a.Reviewed || a.AuditDue && !a.Audited || a.LacksSpec() {
		return nil
	}
	return state.assessGuests(ctx, stage, a)
}

// assessStory notes what the branch's own story has.
func (state *State) assessStory(ctx context.Context, stage gate.Stage, a *Assessment) error {
	if err := state.noteStory(a); err != nil {
		return err
	}
	if a.LacksSpec() {
		return state.borrowSpecs(ctx, a)
	}
	if !gate.AuditDue(stage, a.Work) {
		return nil
	}
	audit, err := state.Audited(ctx)
	if err != nil {
		return err
	}
	if audit != nil {
		a.AuditDue, a.Audited, a.Audits = true, true, []record.Round{*audit}
		return nil
	}
	from, err := state.AuditFrom(ctx)
	if err != nil {
		return err
	}
	own, err := state.Between(ctx, from, state.Tree.ID)
	a.HasCode = own.HasCode
	a.AuditDue = gate.AuditDue(stage, a.Work)
	return err
}

// borrowSpecs lets a branch with no code of its own stand on the specs of the branches that it is made from.
func (state *State) borrowSpecs(ctx context.Context, a *Assessment) error {
	// A name with an issue's number promises a story, and other stories' work does not make one.
	if _, numbered := state.Config.Gate.Issue(state.Branch); numbered && !a.HasSpec {
		return nil
	}
	others, err := state.buildGuests(ctx, func(guest) bool { return true })
	if err != nil {
		return err
	}
	own, err := state.Between(ctx, others.tree, state.Tree.ID)
	if err != nil {
		return err
	}
	if own.HasCode {
		// What a queue's branch adds is unreviewed, and no spec of that name could ever exist.
		a.NeedsSpec = a.Reviewed || !state.Queued()
		return nil
	}
	guests, err := state.guests(ctx)
	if err != nil {
		return err
	}
	for _, g := range guests {
		used := slices.ContainsFunc(others.rounds, func(r *record.Round) bool { return folderOf(r) == g.Folder })
		if used && state.lacksSpec(g) {
			a.Story, a.Guest = g.Story, g.branchName()
			return nil
		}
	}
	a.HasCode = false
	return nil
}

func (g guest) branchName() string { return g.rounds[len(g.rounds)-1].Branch }

func (state *State) lacksSpec(g guest) bool {
	// A branch may have been renamed to one that needs no spec. In a queue, its own check has seen the last name.
	if _, numbered := state.Config.Gate.Issue(g.branchName()); state.Queued() && !numbered && g.Spec == nil {
		return false
	}
	return gate.Work{NeedsSpec: state.NeedsSpec(g.branchName()), HasCode: state.hasCode(g), SpecApproved: g.Approved()}.LacksSpec()
}

// assessGuests notes the audit of each other story in the range, and stops at one that lacks it.
func (state *State) assessGuests(ctx context.Context, stage gate.Stage, a *Assessment) error {
	guests, err := state.guests(ctx)
	if err != nil {
		return err
	}
	for _, g := range guests {
		if !gate.AuditDue(stage, gate.Work{HasSpec: g.Spec != nil, HasCode: state.hasCode(g), NoAuditor: a.NoAuditor}) {
			continue
		}
		audit, err := state.auditOf(ctx, g, a.Rounds)
		if err != nil {
			return err
		}
		if audit == nil {
			a.GuestUnaudited, a.Story, a.Guest = true, g.Story, g.branchName()
			return nil
		}
		a.Audits = append(a.Audits, *audit)
	}
	return nil
}

// onlyMerges reports whether the branch only joins, with no conflict, what the trunk and the protected branches have already.
func (state *State) onlyMerges(ctx context.Context) (bool, error) {
	c, err := state.composer(nil)
	if err != nil {
		return false, err
	}
	merges := 0
	for _, n := range c.commits {
		switch {
		case n.outside:
		case n.isMerge():
			clean, err := c.addsNothing(ctx, n)
			if err != nil {
				return false, err
			}
			if !clean {
				return false, nil
			}
			merges++
		case slices.ContainsFunc(n.Changes, func(change diff.Change) bool { return !state.Paths.IsExempt(change.Path) || c.paths.Covers(change) }):
			return false, nil
		}
	}
	return merges > 0, nil
}
