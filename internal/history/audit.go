package history

import (
	"context"
	"path"
	"slices"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/render"
	"parecer/internal/spec"
)

// describeAudit asks the gate whether a story's final audit is due, and says where it stands.
func (a *auditor) describeAudit(ctx context.Context, s *story, described *render.Story) error {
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
	described.Audit, err = a.auditOf(ctx, s, due)
	if err != nil {
		return err
	}
	if described.Audit != render.AuditMissing && described.Audit != render.AuditNotDue {
		return nil
	}
	// A story that a team finished before it had parecer is earlier history, not a fault.
	earlier := a.found.SetUp && len(s.entries) == 0 && !s.wasWorkedOnUnderGate()
	hasOlderAudit := slices.ContainsFunc(described.Older, func(file string) bool { return strings.Contains(strings.ToLower(path.Base(file)), "audit") })
	switch {
	case hasOlderAudit || earlier && due && len(described.Older) > 0:
		described.Audit = render.AuditUnverified
	case earlier:
		described.Audit = render.AuditNotDue
	}
	// An audit that is only a file satisfies no gate, once parecer has reviewed the story.
	if due && a.found.SetUp && !earlier && (!hasOlderAudit || len(s.entries) > 0) {
		a.flag(render.MissingAudit, s.latest(), msg.FlagNoAudit(described.Folder))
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
	return e.reviewsCode() && (e.Waiver != nil || e.review.Result == render.Altered || slices.ContainsFunc(e.Files, isCode))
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
			a.flag(render.MissingAudit, e.added, msg.FlagNoSpec(path.Base(s.Folder)))
		}
		return
	}
}

// isMerged reports whether a protected branch has the story's spec.
func (a *auditor) isMerged(ctx context.Context, s *story) (bool, error) {
	merged := slices.ContainsFunc(a.project.Tips, func(ref git.Ref) bool {
		_, err := a.repo.Tree(ctx, ref.ID).Find(path.Join(s.Folder, gate.SpecFile))
		return err == nil && a.project.IsProtected(ref.Name)
	})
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

// auditOf looks for a passing final round, or a waiver of one, that no later work on its branch has outdated.
func (a *auditor) auditOf(ctx context.Context, s *story, due bool) (render.AuditState, error) {
	for i, e := range slices.Backward(s.entries) {
		if !e.passes || e.Waiver == nil && e.Subject.Kind() != record.Final {
			continue
		}
		outdated := slices.ContainsFunc(s.entries[i+1:], func(later *entry) bool {
			return later.Branch == e.Branch && later.covers() && a.hasCode(later) && later.isNewWork() && !branch.SameWork(&e.Round, &later.Round)
		})
		if outdated {
			continue
		}
		if e.Waiver == nil {
			return render.AuditPassed, nil
		}
		waived, err := a.waivesAudit(ctx, s, e)
		if err != nil {
			return "", err
		}
		if waived && due {
			return render.AuditWaived, nil
		}
	}
	if due {
		return render.AuditMissing, nil
	}
	return render.AuditNotDue, nil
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
