package branch

import (
	"cmp"
	"context"
	"slices"

	"parecer/internal/gate/coverage"
	"parecer/internal/record"
	"parecer/internal/sys/git"
)

// AuditFrom is the tree that a final audit starts from. Other stories are left
// out, since each has its own audit. Work with no spec stays in, or nobody would audit it.
func (state State) AuditFrom(ctx context.Context) (git.ID, error) {
	stories, err := state.othersWork(ctx, hasSpec)
	return stories.From, err
}

func hasSpec(other otherStory) bool { return other.Spec != nil }

// isAuditedBy reports whether a round that passed is a final audit of this spec, whatever content it was about.
// A waiver stands for the audit only until one of the passing rounds repays it. From then on the audit itself is owed.
func (s Story) isAuditedBy(r record.Round, passing []record.Round) bool {
	repays := func(later record.Round) bool { return later.Settles(r) }
	isOpenWaiver := r.Waiver != nil && !slices.ContainsFunc(passing, repays)
	return (r.Subject.Kind() == record.Final || isOpenWaiver) && s.Is(r.Spec)
}

// Audited gives the passing final round, or the waiver, on this spec and this story's own work.
func (state State) Audited(ctx context.Context) (*record.Round, error) {
	story, err := state.Story()
	if err != nil {
		return nil, err
	}
	// Most audits are found by their fingerprint, with no other round read.
	final, err := state.findSame(ctx, func(r record.Round) bool {
		return r.Waiver == nil && story.isAuditedBy(r, nil) && state.Passes(r)
	})
	if final != nil || err != nil {
		return final, err
	}
	passing, err := state.Rounds().Fresh(ctx, "")
	if err != nil {
		return nil, err
	}
	passing = slices.DeleteFunc(passing, func(r record.Round) bool { return !state.Passes(r) })
	audits := func(r record.Round) bool { return story.isAuditedBy(r, passing) && state.Passes(r) }
	whole, err := state.Find(ctx, audits)
	if err != nil {
		return nil, err
	}
	if whole != nil {
		return whole, nil
	}
	rounds, err := state.Rounds().Fresh(ctx, story.Folder)
	if err != nil {
		return nil, err
	}
	rounds = slices.DeleteFunc(rounds, func(r record.Round) bool { return !audits(r) })
	if len(rounds) == 0 {
		return nil, nil
	}
	// The audit still counts if only other work has changed since, such as a parent branch or one that was merged in.
	for _, leftOut := range []func(otherStory) bool{hasSpec, anyStory} {
		others, err := state.othersWork(ctx, leftOut)
		if err != nil {
			return nil, err
		}
		audit, err := state.newestThatHolds(ctx, rounds, func(r *record.Round) (bool, error) { return state.work.SawCode(ctx, r, others.From) })
		if err != nil || audit != nil {
			return audit, err
		}
	}
	return nil, nil
}

// standingAudits picks, from another story's passing rounds, the audits that are not outdated. The rounds come oldest first,
// and the audits newest first.
//
// That story's own branch is not at hand, so its code is known only through its rounds. We take its code to be as the last
// round saw it that counts in this range. An audit is up to date if it came after that round, or saw the same code.
func (s Story) standingAudits(passing []record.Round, counts func(record.Round) bool) []record.Round {
	var newest, last *record.Round
	var counted []record.Round
	for _, round := range passing {
		if round.Subject.Kind().Series() != record.Change {
			continue
		}
		newest = &round
		if counts(round) {
			last, counted = &round, append(counted, round)
		}
	}
	last = cmp.Or(last, newest)
	var audits []record.Round
	for _, audit := range slices.Backward(passing) {
		followsAll := last == nil || last == newest && audit.Sequence >= last.Sequence
		if s.isAuditedBy(audit, passing) && (followsAll || coverage.SameCode(&audit, last)) && !missedOne(audit, counted) {
			audits = append(audits, audit)
		}
	}
	return audits
}

// missedOne reports whether an audit was run without one of these rounds, as when two teammates work side by side.
// An audit's sequence number tells how many rounds its clone had seen. If more rounds now come before it, it missed one.
func missedOne(audit record.Round, rounds []record.Round) bool {
	earlier := map[string]bool{} // by content, which both may have had reviewed
	for _, round := range rounds {
		if round.Sequence <= audit.Sequence && round.Dir != audit.Dir {
			earlier[round.Fingerprint] = true
		}
	}
	return len(earlier) >= max(audit.Sequence, 1)
}

// auditOf gives the audit of another story's work, as the rounds that cover the range have that work.
func (state State) auditOf(ctx context.Context, other otherStory, used []record.Round) (*record.Round, error) {
	passing := slices.DeleteFunc(slices.Clone(other.rounds), func(r record.Round) bool { return !state.Passes(r) })
	audits := other.standingAudits(passing, func(round record.Round) bool {
		return slices.ContainsFunc(used, func(r record.Round) bool { return r.Dir == round.Dir })
	})
	slices.Reverse(audits)
	return state.newestThatHolds(ctx, audits, func(*record.Round) (bool, error) { return true, nil })
}
