package report

import (
	"path"
	"slices"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// This file sums up the gate's answers on a story's works: whether each had its spec and its final audit.

// noteAudits gives each story the works in which the gate found its audit, missed its audit or missed its spec.
func (a *analysis) noteAudits() {
	storyOfRound := map[string]*story{}
	for _, w := range a.works {
		for _, e := range w.rounds {
			storyOfRound[e.Name()] = e.story
		}
	}
	for _, w := range a.works {
		for _, audit := range w.Audits {
			if s := storyOfRound[audit.Name()]; s != nil {
				s.audits = append(s.audits, audited{w, audit})
			}
		}
		switch s := a.storyIn[w.Story.Folder]; {
		case s == nil:
		case w.Decision == gate.NoSpec:
			s.unspecified = append(s.unspecified, w)
		case w.AuditDue && !w.Audited, w.OtherUnaudited:
			s.unaudited = append(s.unaudited, w)
		}
	}
}

// audited is a work, with the round that the gate accepted as its audit.
type audited struct {
	*work
	round record.Round
}

// auditOf says where a story's final audit stands, and flags one that is missing.
func (a *analysis) auditOf(s *story) AuditState {
	a.flagNoSpec(s)
	for _, w := range slices.Backward(s.unaudited) {
		// The audit is not missing if later work on top of this one has it. Nor is it if this is a branch that was left
		// behind by a squash, and the squash has it.
		if slices.ContainsFunc(s.audits, func(later audited) bool {
			return a.history.Ancestry(later.head)[w.head.Index] || !w.landed && later.landed && sharesRounds(w, later.work)
		}) {
			continue
		}
		if w.landed || w.Reviewed { // Any other work is a draft, which gets no flag.
			a.flag(MissingAudit, w.head, msg.FlagNoAudit(path.Base(s.Folder))).Lines = len(s.lines)
		}
		return AuditMissing
	}
	older := s.olderVerdicts()
	switch {
	case slices.ContainsFunc(s.audits, func(found audited) bool { return found.round.Waiver == nil || s.isRepaid(found.round) }):
		return AuditPassed
	case len(s.audits) > 0:
		return AuditWaived
	case len(older) > 0 && s.Finished(), slices.ContainsFunc(older, func(file string) bool { return strings.Contains(strings.ToLower(path.Base(file)), "audit") }):
		return AuditUnverified
	}
	return AuditNotDue
}

// isRepaid reports whether a later review has settled one of the story's waivers, which can happen after the merge.
func (s *story) isRepaid(waiver record.Round) bool {
	return slices.ContainsFunc(s.entries, func(e *entry) bool { return e.repaidBy != nil && e.Name() == waiver.Name() })
}

// sharesRounds reports whether a landing has the last round of a branch that has not landed.
func sharesRounds(left, landing *work) bool {
	return len(left.rounds) > 0 && slices.Contains(landing.rounds, left.rounds[len(left.rounds)-1])
}

// flagNoSpec flags reviewed code on a branch that needs a spec and never had one approved.
func (a *analysis) flagNoSpec(s *story) {
	_, numbered := spec.Issue(s.Folder)
	for _, w := range s.unspecified {
		// A folder with no issue number may belong to a branch that was renamed after its review, to a name that needs no
		// spec. So it is flagged only if a branch still has the old name.
		keptName := numbered || slices.ContainsFunc(a.refs, func(ref git.Ref) bool { return ref.Branch() == w.branchName })
		if w.Reviewed && keptName && s.approval == nil {
			a.flag(MissingAudit, w.head, msg.FlagNoSpec(path.Base(s.Folder))).Lines = len(s.lines)
			return
		}
	}
}
