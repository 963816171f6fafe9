package gate

import (
	"parecer/internal/record"
	"parecer/internal/record/verdict"
)

// Policy says which rounds count.
type Policy struct {
	BlockOn     record.Severity
	Waivers     bool
	Independent bool // required
}

// Admits reports whether a round can count at all, whatever it found.
func (p Policy) Admits(r record.Round) bool {
	if !p.allows(ownLeniency(r)) {
		return false
	}
	// A failed round counts even if the rounds before it do not, or stricter settings would get its content a second opinion.
	return r.BuildsOn == nil || p.allows(*r.BuildsOn) || !verdict.Judge(r, p.BlockOn).Passed
}

func (p Policy) allows(l record.Leniency) bool {
	return l.Severity < p.BlockOn && (p.Waivers || !l.Waiver) && (!p.Independent || !l.SameFamily)
}

// ownLeniency is what the settings must allow because of who gave a round's verdict: a person who waived it, or only the
// author's own model family.
func ownLeniency(r record.Round) record.Leniency {
	return record.Leniency{Waiver: r.Waiver != nil, SameFamily: r.Waiver == nil && !r.NoCall && !r.Independent()}
}

// LeniencyOf is what the settings must allow for a round, and those that it builds on, to pass.
func LeniencyOf(r record.Round) record.Leniency {
	needed := ownLeniency(r)
	for s := record.Low; s <= record.Critical && !verdict.Judge(r, s).Passed; s++ {
		needed.Severity = s
	}
	if r.BuildsOn != nil {
		needed = needed.Join(*r.BuildsOn)
	}
	return needed
}

// Passes reports whether a round lets its content through.
func (p Policy) Passes(r record.Round) bool {
	return p.Admits(r) && verdict.Judge(r, p.BlockOn).Passed
}

// Stage is the moment at which the gate judges some work.
type Stage string

// The stages. status and pr look ahead to the pull request, and report looks back at it, so all three ask as Verify does.
const (
	Commit Stage = "commit"
	Push   Stage = "push"
	Verify Stage = "verify"
)

// Work is what is known of some work and its story.
type Work struct {
	Free      bool // there is nothing new, or only what the trunk and a protected branch take directly
	Protected bool // its branch is
	Carried   bool // it only merges, with no conflict, what was judged on its way in
	Reverts   bool // it exactly reverts commits of the base
	HasCode   bool // of its own, beyond set-up files

	NeedsSpec    bool // the branch is of a kind that must have one
	HasSpec      bool
	SpecApproved bool
	Finished     bool // its plan's tasks are all ticked

	Reviewed       bool // it needs no round
	NoAuditor      bool // review.final is empty
	Audited        bool // a passing final round matches, on this spec
	OtherUnaudited bool // another story in the range lacks its audit
}

// LacksSpec reports whether there is code that waits for an approved spec.
func (w Work) LacksSpec() bool { return w.NeedsSpec && w.HasCode && !w.SpecApproved }

// AuditDue reports whether a story needs its final audit by now.
func AuditDue(stage Stage, w Work) bool {
	if !w.HasSpec || w.NoAuditor || w.Reverts {
		return false
	}
	switch stage {
	case Push:
		return w.HasCode && w.Finished // a story is pushed many times while it is being built
	case Verify:
		return w.HasCode // it is about to be merged, and leaving a task unticked must not dodge the audit
	default:
		return false
	}
}

// Decision names the first thing that some work lacks, or says that it is allowed.
type Decision int

// The decisions. The zero value refuses, so that one that was never set lets nothing through.
const (
	Unreviewed Decision = iota
	Protected
	NoSpec
	Unaudited
	Allowed
)

func (d Decision) String() string {
	return [...]string{"unreviewed", "protected", "no spec", "unaudited", "allowed"}[d]
}

// Decide names the first thing that the work lacks.
func Decide(stage Stage, w Work) Decision {
	switch {
	case w.Free || w.Carried:
		return Allowed
	case w.Protected:
		return Protected
	case w.Reverts:
		return Allowed // the base had this content before
	case w.LacksSpec():
		return NoSpec
	case stage == Commit:
		return Allowed // which commits get a round is for gate.pre_commit to say
	case !w.Reviewed:
		return Unreviewed
	case AuditDue(stage, w) && !w.Audited, w.OtherUnaudited:
		return Unaudited
	}
	return Allowed
}
