package gate

import (
	"parecer/internal/finding"
	"parecer/internal/record"
	"parecer/internal/verdict"
)

// Policy says which rounds count.
type Policy struct {
	BlockOn     finding.Severity
	Waivers     bool
	Independent bool // required
}

// Admits reports whether a round of this sort can count at all, whatever it found.
func (p Policy) Admits(r record.Round) bool {
	if r.Waiver != nil {
		return p.Waivers
	}
	return !p.Independent || r.NoCall || r.Independent()
}

// Passes reports whether a round lets its content through.
func (p Policy) Passes(r record.Round) bool {
	return p.Admits(r) && verdict.Judge(r, p.BlockOn).Passed
}

// Work is what is known of a branch's content when it is pushed or verified.
type Work struct {
	Content      Content
	NeedsSpec    bool // the branch is of a kind that must have one
	SpecApproved bool
	NeedsAudit   bool
	Reviewed     bool // a passing change or task round matches
	Audited      bool // a passing final round matches, on this spec
}

// Decision is what stands between work and the remote.
type Decision int

// The decisions. The zero value is no pass.
const (
	Unreviewed Decision = iota
	NoSpec
	Unaudited
	Allowed
)

// Decide names the first thing that the work lacks.
func Decide(w Work) Decision {
	switch {
	case w.Content.Empty():
		return Allowed
	case w.NeedsSpec && w.Content.HasCode && !w.SpecApproved:
		return NoSpec
	case !w.Reviewed:
		return Unreviewed
	case w.NeedsAudit && !w.Audited:
		return Unaudited
	}
	return Allowed
}
