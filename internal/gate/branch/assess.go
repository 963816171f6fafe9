package branch

import (
	"context"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/unread"
	"parecer/internal/record"
	"parecer/internal/sys/debug"
	"parecer/internal/text/diff"
)

// Assessment is the facts about some content, and the gate's decision on them.
type Assessment struct {
	gate.Decision
	gate.Work
	Rounds   []record.Round // those that cover the content
	Audits   []record.Round // the branch's own comes first
	AuditDue bool

	// NothingToRead says that the content, or what is new since Rounds, passes with no round. Unread names its files.
	NothingToRead bool
	Unread        []record.Unread

	// Story is the one that the decision is about: the branch's own, unless another in the range lacks its spec or its audit.
	Story Story
	// OtherBranch names the branch that such another story was reviewed on.
	OtherBranch string

	stage     gate.Stage
	unaudited otherStory // see gate.Work.OtherUnaudited
}

// Assess reads the facts, and has gate.Decide name the first thing that is missing. It does not check that the records are whole.
func (state State) Assess(ctx context.Context, stage gate.Stage) (Assessment, error) {
	a := Assessment{stage: stage, Work: gate.Work{
		Protected: state.IsProtected(state.Branch) && !state.ofPullRequests,
		NeedsSpec: state.NeedsSpec(state.Branch), NoAuditor: len(state.Config.Review.Final) == 0,
	}}
	gather := a.assessRange
	if stage == gate.Commit {
		gather = a.assessCommit
	}
	if err := gather(ctx, state); err != nil {
		return Assessment{}, err
	}
	a = a.decided()
	debug.Logf(debug.Gate, "%v of %q from %s: %v, on %d rounds", stage, state.Branch, state.Base.Short(), a.Decision, len(a.Rounds))
	return a, nil
}

func (a Assessment) decided() Assessment {
	a.Decision = gate.Decide(a.stage, a.Work)
	if ownAuditIsMissing := a.AuditDue && !a.Audited; a.Decision == gate.Unaudited && !ownAuditIsMissing {
		a.Story, a.OtherBranch = a.unaudited.Story, a.unaudited.branchName()
	}
	return a
}

// Missing gives the kind of round that the branch needs next, if that is what it lacks.
// Another story's audit is for that story's own branch to get.
func (a Assessment) Missing() (kind record.Kind, missing bool) {
	if a.Decision == gate.Unaudited {
		return record.Final, a.OtherBranch == ""
	}
	return record.Change, a.Decision == gate.Unreviewed
}

// With is the assessment once a round on this content has passed. A round that was not stored counts, and is not listed.
func (a Assessment) With(round record.Round) Assessment {
	var listed []record.Round
	if round.Dir != "" {
		listed = append(listed, round)
	}
	if round.Subject.Kind() == record.Final {
		a.Audited, a.Audits = true, slices.Concat(listed, a.Audits)
	} else {
		a.Reviewed, a.Rounds = true, listed
	}
	return a.decided()
}

// OffProtected is the assessment that the work would have on a branch of its own.
func (a Assessment) OffProtected() Assessment {
	a.Protected = false
	return a.decided()
}

// assessCommit judges only what the commit itself changes, so that earlier work never blocks it.
func (a *Assessment) assessCommit(ctx context.Context, state State) error {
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
		if err := a.noteStory(state); err != nil {
			return err
		}
	}
	if gate.Decide(a.stage, a.Work) == gate.Allowed {
		return nil
	}
	// What follows reads files or starts processes, and only a commit that would be refused needs it.
	a.HasCode, err = state.hasCode(ctx, changes)
	if err != nil {
		return err
	}
	if merging {
		// Where git merged both sides' edits of a file, the result differs from each parent. That is still no new work.
		a.Carried, err = state.work.IsCleanMerge(ctx)
		return err
	}
	a.Reverts, err = state.work.Reverts()
	return err
}

// hasCode reports whether some changes hold more than set-up files and what passes unread. Only code needs a spec and an audit.
func (state State) hasCode(ctx context.Context, changes []diff.Change) (bool, error) {
	_, none, err := unread.All(ctx, state.Repo, state.Paths, state.Paths.Code(state.Paths.Content(changes)).Changes)
	return !none, err
}

func (a *Assessment) noteStory(state State) (err error) {
	a.Story, err = state.ownStory()
	a.HasSpec, a.SpecApproved, a.Finished = a.Story.Spec != nil, a.Story.Approved(), a.Story.Finished()
	return err
}

// assessRange judges everything since the base.
func (a *Assessment) assessRange(ctx context.Context, state State) error {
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
		a.Carried, err = state.work.OnlyMerges(ctx)
		if err != nil {
			return err
		}
	}
	covered, err := state.Coverage(ctx)
	if err != nil {
		return err
	}
	a.Reviewed, a.Reverts, a.NothingToRead, a.Unread = covered.Whole, covered.Reverts, covered.NothingToRead, covered.Unread
	if covered.Whole {
		a.Rounds = covered.Rounds
	}
	if covered.Whole && len(covered.Rounds) == 0 {
		return nil // All that a reviewer could read in it has been on the trunk or a protected branch already.
	}
	a.HasCode = state.Content.HasCode
	if err := a.assessStory(ctx, state); err != nil {
		return err
	}
	// A push cannot run another branch's audit, so it is not held up by one.
	if a.stage == gate.Push || a.LacksSpec() {
		return nil
	}
	return a.assessOthers(ctx, state)
}

// assessStory notes what the branch's own story has.
func (a *Assessment) assessStory(ctx context.Context, state State) error {
	if err := a.noteStory(state); err != nil {
		return err
	}
	if a.LacksSpec() {
		return a.borrowSpecs(ctx, state)
	}
	if !gate.AuditDue(a.stage, a.Work) {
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
	stories, err := state.othersWork(ctx, hasSpec)
	if err != nil {
		return err
	}
	a.HasCode, err = state.hasCode(ctx, stories.Uncovered)
	a.AuditDue = gate.AuditDue(a.stage, a.Work)
	return err
}

// borrowSpecs handles a branch that only joins other branches. It needs no spec of its own, as long as each of those has
// one.
func (a *Assessment) borrowSpecs(ctx context.Context, state State) (err error) {
	// A branch that is named after an issue is a story, and needs its own spec even if it only holds other stories' work.
	if _, numbered := state.Config.Gate.Issue(state.Branch); numbered && !a.HasSpec {
		a.HasCode, err = state.hasCode(ctx, state.Changes)
		return err
	}
	borrowed, err := state.othersWork(ctx, anyStory)
	if err != nil {
		return err
	}
	ownCode, err := state.hasCode(ctx, borrowed.Uncovered)
	if err != nil {
		return err
	}
	if ownCode {
		// A merge queue's branch can never have a spec. If it adds code of its own, the useful refusal is that the code is
		// unreviewed.
		a.NeedsSpec = a.Reviewed || !state.Joined()
		return nil
	}
	others, err := state.otherStories(ctx)
	if err != nil {
		return err
	}
	for _, other := range others {
		used := slices.ContainsFunc(borrowed.Rounds, func(r record.Round) bool { return r.Folder() == other.Folder })
		if used && state.lacksSpec(other) {
			a.Story, a.OtherBranch = other.Story, other.branchName()
			return nil
		}
	}
	a.HasCode = false
	return nil
}

// assessOthers notes the audit of each other story in the range, and stops at one that lacks it.
func (a *Assessment) assessOthers(ctx context.Context, state State) error {
	others, err := state.otherStories(ctx)
	if err != nil {
		return err
	}
	for _, other := range others {
		if !gate.AuditDue(a.stage, gate.Work{HasSpec: other.Spec != nil, HasCode: state.hadCode(other), NoAuditor: a.NoAuditor}) {
			continue
		}
		audit, err := state.auditOf(ctx, other, a.Rounds)
		if err != nil {
			return err
		}
		if audit == nil {
			a.OtherUnaudited, a.unaudited = true, other
			return nil
		}
		a.Audits = append(a.Audits, *audit)
	}
	return nil
}
