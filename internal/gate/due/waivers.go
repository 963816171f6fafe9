package due

import (
	"context"
	"path"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/text/safe"
)

// Repayment is some open waivers. A round repays them by reviewing, at last, the work that they let through. The zero value
// has none.
type Repayment struct {
	Waivers []record.Round // oldest first
	// Code says that they let code through, and Audit that they stand for a final audit. At least one is true.
	Code, Audit bool

	// For waivers that the base has already, these describe their story.
	merged bool
	story  branch.Story
	rounds []record.Round
}

// Any reports whether there is a waiver to repay.
func (r Repayment) Any() bool { return len(r.Waivers) > 0 }

// Names are the waivers as a round's record lists them.
func (r Repayment) Names() []string {
	var names []string
	for _, waiver := range r.Waivers {
		names = append(names, waiver.Name())
	}
	return names
}

// View is the content as the repaying rounds see it. A merged story is held to its own spec.
func (r Repayment) View(state branch.State) branch.State {
	if r.merged {
		return state.HeldTo(r.story)
	}
	return state
}

// Repayments lists what can be repaid from here: the branch's own open waivers, then those of each merged story.
func Repayments(ctx context.Context, state branch.State) ([]Repayment, error) {
	fresh, err := state.Rounds().Fresh(ctx, "")
	if err != nil {
		return nil, err
	}
	var all []Repayment
	if open := verdict.OpenWaivers(fresh, state.Config.Gate.BlockOn); len(open) > 0 {
		// A story that is not finished gets its audit later, as it would have with no waiver.
		facts, err := state.Assess(ctx, gate.Push)
		if err != nil {
			return nil, err
		}
		all = append(all, newRepayment(open, facts.Audited && facts.Audits[0].Waiver != nil))
	}
	merged, err := mergedRepayments(ctx, state, fresh)
	return append(all, merged...), err
}

func newRepayment(waivers []record.Round, audit bool) Repayment {
	// A waiver of the audit alone lists no files. One of format 1 does not say which it was.
	letCodeThrough := func(waiver record.Round) bool { return waiver.Waiver.FilesUnknown || len(waiver.Waiver.Files) > 0 }
	return Repayment{Waivers: waivers, Audit: audit, Code: !audit || slices.ContainsFunc(waivers, letCodeThrough)}
}

// isMadeBy reports whether a round was about all of the waivers. With none, any round is.
func (r Repayment) isMadeBy(round record.Round) bool {
	return !slices.ContainsFunc(r.Names(), func(name string) bool { return !slices.Contains(round.Repays, name) })
}

// precedes reports whether a round is older than every waiver. A later one saw only what came after them.
func (r Repayment) precedes(round record.Round) bool {
	return round.Waiver == nil && !slices.ContainsFunc(r.Waivers, func(w record.Round) bool {
		if path.Dir(w.Dir) == path.Dir(round.Dir) {
			return round.Sequence > w.Sequence
		}
		return !round.Created.Before(w.Created)
	})
}

// branchScope is the branch's waived files as they are now, with anything else that no round has seen.
func (r Repayment) branchScope(ctx context.Context, state branch.State) (Scope, error) {
	// This is empty where a person has since rejected the findings of the failed round that they waived.
	before, err := state.Trusting(r.precedes).Coverage(ctx)
	if err != nil {
		return Scope{}, err
	}
	all := Scope{before.From, before.Uncovered}
	unseen, err := unreviewed(ctx, state)
	if err != nil {
		return Scope{}, err
	}
	var files []string // as a record writes them, in valid UTF-8
	for _, file := range unseen.Paths() {
		files = append(files, safe.UTF8(file))
	}
	for _, waiver := range r.Waivers {
		known, err := stillInPlace(state, waiver)
		if err != nil || !known {
			return all, err
		}
		files = append(files, waiver.Waiver.Files...)
	}
	return all.Only(func(file string) bool { return slices.Contains(files, safe.UTF8(file)) }), nil
}

// stillInPlace reports whether a waiver names its files, and each is where it
// was. One that has moved was reviewed as a move, which shows none of its text.
func stillInPlace(state branch.State, waiver record.Round) (bool, error) {
	for _, file := range waiver.Waiver.Files {
		version, err := state.Tree.Version(file)
		if err != nil || !version.Exists() {
			return false, err
		}
	}
	return !waiver.Waiver.FilesUnknown, nil
}
