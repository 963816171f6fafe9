package report

import (
	"context"
	"path"
	"slices"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// describeAudit asks the gate whether a story's final audit is due, and says where it stands.
func (a *auditor) describeAudit(ctx context.Context, s *story, described *Story) error {
	r, err := a.rulesAt(ctx, s.latest())
	if err != nil {
		return err
	}
	work := gate.Work{
		HasSpec: s.Spec != nil, SpecApproved: described.Approval != nil, Finished: s.Finished(), NoAuditor: len(r.judge.Review.Final) == 0,
		HasCode: len(described.Uncovered)+len(described.Older) > 0 || slices.ContainsFunc(s.entries, a.hasCode),
	}
	a.flagNoSpec(s, work)
	if !work.HasSpec {
		return nil
	}
	work.Merged, err = a.isMerged(ctx, s)
	if err != nil {
		return err
	}
	due := gate.AuditDue(gate.Report, work)
	described.Audit, err = a.auditOf(ctx, s, work.Merged, due)
	if err != nil {
		return err
	}
	if described.Audit != AuditMissing && described.Audit != AuditNotDue {
		return nil
	}
	// A story that a team finished before it had parecer is earlier history, not a fault.
	earlier := a.found.SetUp && len(s.entries) == 0 && !s.wasWorkedOnUnderGate()
	hasOlderAudit := slices.ContainsFunc(described.Older, func(file string) bool { return strings.Contains(strings.ToLower(path.Base(file)), "audit") })
	switch {
	case hasOlderAudit || earlier && due && len(described.Older) > 0:
		described.Audit = AuditUnverified
	case earlier:
		described.Audit = AuditNotDue
	}
	// An audit that is only a file satisfies no gate, once parecer has reviewed the story.
	if due && a.found.SetUp && !earlier && (!hasOlderAudit || len(s.entries) > 0) {
		a.flag(MissingAudit, s.latest(), msg.FlagNoAudit(described.Folder))
	}
	return nil
}

// wasWorkedOnUnderGate reports whether the spec or the plan changed after parecer was set up.
func (s *story) wasWorkedOnUnderGate() bool {
	for _, n := range s.touches {
		for _, change := range n.Own {
			if isGated(n) && (change.Path == path.Join(s.Folder, gate.SpecFile) || change.Path == path.Join(s.Folder, gate.PlanFile)) {
				return true
			}
		}
	}
	return false
}

// hasCode reports whether a round was about more than set-up files. A waiver or an altered round may not say.
func (a *auditor) hasCode(e *entry) bool {
	isCode := func(file string) bool { return !a.paths.IsSetup(file) }
	if e.Waiver != nil && len(e.Waiver.Files) > 0 {
		return slices.ContainsFunc(e.Waiver.Files, isCode)
	}
	return e.reviewsCode() && (e.Waiver != nil || e.review.Result == Altered || slices.ContainsFunc(e.Files, isCode))
}

// flagNoSpec flags reviewed code on a branch that needs a spec and never had one approved.
func (a *auditor) flagNoSpec(s *story, work gate.Work) {
	for _, e := range slices.Backward(s.entries) {
		if !e.covers() || !a.hasCode(e) {
			continue
		}
		// A branch with no issue may have been renamed, after its review, to one that needs no spec.
		_, numbered := spec.Issue(s.Folder)
		keptName := numbered || slices.ContainsFunc(a.refs, func(ref git.Ref) bool { return branchName(ref) == e.Branch })
		work.NeedsSpec = keptName && branch.New(a.repo, e.rules.judge, nil, "").NeedsSpec(e.Branch)
		if work.LacksSpec() {
			a.flag(MissingAudit, e.added, msg.FlagNoSpec(path.Base(s.Folder)))
		}
		return
	}
}

// hasLanded reports whether a protected branch has a file or a folder.
func (a *auditor) hasLanded(ctx context.Context, name string) bool {
	return slices.ContainsFunc(a.project.Tips, func(ref git.Ref) bool {
		_, err := a.repo.Tree(ctx, ref.ID).Find(name)
		return err == nil && a.project.IsProtected(ref.Name)
	})
}

// isMerged reports whether a protected branch has the story's spec, and some of its code's rounds if it has any.
func (a *auditor) isMerged(ctx context.Context, s *story) (bool, error) {
	// A spec may go to the trunk first, while its code is still being built.
	codeLanded := slices.ContainsFunc(s.entries, func(e *entry) bool { return a.hasCode(e) && a.hasLanded(ctx, e.Dir) })
	merged := a.hasLanded(ctx, path.Join(s.Folder, gate.SpecFile)) && (codeLanded || !slices.ContainsFunc(s.entries, a.hasCode))
	if !merged || len(a.later) == 0 {
		return merged, ctx.Err()
	}
	// A branch that was fast-forwarded after the deadline leaves no merge to date. If the trunk
	// seems to end inside a story that went on, that story was still being built.
	for _, ref := range a.project.Tips {
		if len(a.coverage.Commit(ref.ID).Parents) == 1 && a.goesOn(ctx, s, ref.ID) {
			return false, nil
		}
	}
	return true, nil
}

func (a *auditor) goesOn(ctx context.Context, s *story, from git.ID) bool {
	then, _ := a.repo.Tree(ctx, from).Find(s.Folder)
	return slices.ContainsFunc(a.later, func(tip git.ID) bool {
		now, err := a.repo.Tree(ctx, tip).Find(s.Folder)
		return err == nil && now.ID != then.ID
	})
}

// standingAudits puts the gate's question to a whole history. Of a merged story, only the work that landed counts.
func (a *auditor) standingAudits(ctx context.Context, s *story, merged bool) ([]*entry, error) {
	var passing []record.Round
	byDir, asked := map[string]*entry{}, s.Story
	for _, e := range s.entries {
		addsNoCode := e.reviewsCode() && e.Waiver == nil && (!a.hasCode(e) || !e.isNewWork())
		if !e.passes || addsNoCode {
			continue
		}
		passing, byDir[e.Dir] = append(passing, e.Round), e
	}
	landed := func(r record.Round) bool { return merged && a.hasLanded(ctx, r.Dir) }
	counts := func(r record.Round) bool { return (!merged || landed(r)) && !wasUndone(byDir[r.Dir], byDir) }
	// The gate asks for no new audit when a spec is edited after the merge, so the spec is the one that came with the work.
	for _, round := range slices.Backward(passing) {
		if !landed(round) {
			continue
		}
		version, err := branch.VersionIn(a.repo.Tree(ctx, byDir[round.Dir].added.ID), path.Join(s.Folder, gate.SpecFile))
		if err != nil {
			return nil, err
		}
		asked.Spec, err = a.specOf(ctx, version)
		if err != nil {
			return nil, err
		}
		break
	}
	var audits []*entry
	for _, round := range asked.Audits(passing, counts) {
		audits = append(audits, byDir[round.Dir])
	}
	return audits, nil
}

// wasUndone reports whether a round's work was taken back: an earlier round of its story covers the commit that brought it.
func wasUndone(e *entry, byDir map[string]*entry) bool {
	covering := e.added.Round
	return covering != nil && byDir[covering.Dir] != nil && covering.Sequence < e.Sequence
}

// auditOf says where a story's final audit stands.
func (a *auditor) auditOf(ctx context.Context, s *story, merged, due bool) (AuditState, error) {
	audits, err := a.standingAudits(ctx, s, merged)
	if err != nil {
		return "", err
	}
	for _, e := range audits {
		if e.Waiver == nil {
			return AuditPassed, nil
		}
		waived, err := a.waivesAudit(ctx, s, e)
		if err != nil {
			return "", err
		}
		if waived && due {
			return AuditWaived, nil
		}
	}
	if due {
		return AuditMissing, nil
	}
	return AuditNotDue, nil
}

// waivesAudit tells a waiver of the audit from one of a task: it was given with every task ticked, or on content that had its round.
func (a *auditor) waivesAudit(ctx context.Context, s *story, waiver *entry) (bool, error) {
	reviewed := slices.ContainsFunc(s.entries, func(e *entry) bool {
		return e.covers() && e.Waiver == nil && e.isNewWork() && e.Fingerprint == waiver.Fingerprint
	})
	if reviewed || s.Plan == nil {
		return true, nil
	}
	then := firstID(waiver.added)
	if a.coverage.Commit(git.ID(waiver.Head)) != nil {
		then = git.ID(waiver.Head)
	}
	version, err := branch.VersionIn(a.repo.Tree(ctx, then), path.Join(s.Folder, gate.PlanFile))
	if err != nil {
		return false, err
	}
	text, found, err := a.textOf(ctx, version)
	if err != nil {
		return false, err
	}
	return found && branch.Story{Spec: s.Spec, Plan: new(spec.ParsePlan(text))}.Finished(), nil
}
