package report

import (
	"cmp"
	"context"
	"path"
	"slices"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/review/findings"
	"parecer/internal/text/msg"
)

// describeRounds lists a story's rounds with what became of each finding, and flags what people decided in them.
func (a *analysis) describeRounds(ctx context.Context, s *story) ([]Review, error) {
	type findingKey struct{ round, id string }
	latest := map[findingKey]verdict.Open{} // each finding under the last round that raised it
	for _, o := range raised(s.entries) {
		latest[findingKey{o.Round.Dir, o.ID}] = o
	}
	reviews := []Review{}
	for i, e := range s.entries {
		waivedLater := slices.ContainsFunc(s.entries[i:], func(later *entry) bool { return later.Waiver != nil })
		for j := range e.review.Findings {
			f := &e.review.Findings[j]
			o, isLatest := latest[findingKey{e.Dir, f.ID}]
			f.Who, f.Outcome = a.people.named(f.Who), f.outcome(isLatest, o.Fixed, waivedLater)
			if f.Severity == record.Critical && f.Outcome == Rejected && !f.Carried {
				a.flagPerson(RejectedCritical, e.written, f.Who, msg.FlagCritical(f.Problem, f.Reason.Reason))
			}
		}
		e.review.Who, e.review.Repaid = a.people.named(e.Who), e.repaidBy != nil
		for j := range e.review.MoreRounds {
			e.review.MoreRounds[j].Who = a.people.named(e.review.MoreRounds[j].Who)
		}
		if e.Waiver != nil {
			e.review.Waiver.Who = a.people.named(e.Waiver.Who)
			if err := a.flagWaiver(ctx, s, i); err != nil {
				return nil, err
			}
		}
		reviews = append(reviews, e.review)
	}
	return reviews, nil
}

// raised lists each finding of some rounds once, with what became of it by the last of them.
func raised(entries []*entry) []verdict.Open {
	rounds, blockOn := make([]record.Round, len(entries)), record.High
	for i, e := range entries {
		rounds[i], blockOn = e.Round, e.rules.enforced.Gate.BlockOn
	}
	return verdict.Raised(rounds, blockOn)
}

// outcome says what became of a finding. A finding counts as accepted only if a person decided so.
func (f Finding) outcome(isLatest, fixed, waivedLater bool) Outcome {
	switch {
	case f.Decision == record.Reject:
		return Rejected
	case !isLatest:
		return Repeated
	case fixed:
		return Fixed
	case f.Blocking && waivedLater:
		return WaivedPast
	case f.Decision != "":
		return Accepted
	case f.Blocking:
		return Undecided
	case f.Challenge != nil && f.Challenge.Answer == record.Refuted:
		return Refuted
	}
	return Noted
}

// flagWaiver flags the waiver at an index of a story's rounds while it is open. It also flags each Critical finding that
// still stood when the waiver let the work through.
func (a *analysis) flagWaiver(ctx context.Context, s *story, index int) error {
	e := s.entries[index]
	if !e.isNewWork() {
		return nil
	}
	if e.repaidBy == nil {
		waived := filter(s.lines, func(l *line) bool { return l.round == e })
		a.flagPerson(OpenWaiver, e.added, e.Waiver.Who, msg.FlagWaived(e.Waiver.Reason, path.Base(s.Folder))).Lines = len(waived)
	}
	all := raised(s.entries)
	for _, o := range raised(s.entries[:index]) {
		since := slices.IndexFunc(s.entries[:index], func(earlier *entry) bool { return earlier.Dir == o.Round.Dir })
		flaggedBefore := slices.ContainsFunc(s.entries[since:index], func(earlier *entry) bool { return earlier.Waiver != nil })
		if o.Severity != record.Critical || !o.Blocking || o.Fixed || flaggedBefore {
			continue
		}
		// A later round is sent only what is new. If it does not raise the finding again, that shows a fix only where it
		// read the finding's file or repaid the waiver.
		settled := slices.ContainsFunc(all, func(later verdict.Open) bool {
			return later.File == o.File && later.Problem == o.Problem && (later.Rejected() || later.Fixed && (later.Reread != nil || e.repaidBy != nil))
		})
		edited, err := a.wasEdited(ctx, o, e)
		if err != nil {
			return err
		}
		if !settled && !edited {
			a.flagPerson(WaivedCritical, e.added, e.Waiver.Who, msg.FlagPastCritical(o.Problem, e.Waiver.Reason))
		}
	}
	return nil
}

// wasEdited reports whether the line that a finding is about had been changed by the time of a waiver.
func (a *analysis) wasEdited(ctx context.Context, o verdict.Open, waiver *entry) (bool, error) {
	if o.Seen.Blob == "" || o.Round.Fingerprint == waiver.Fingerprint {
		return false, nil
	}
	content, err := a.project.ReviewedTree(ctx, waiver.Round)
	if err != nil || content == "" && waiver.apart {
		return false, err
	}
	listing, err := findings.ListingOf(ctx, a.repo, cmp.Or(content, waiver.added.ID), o.File)
	return !listing.Has(o.Seen), err
}
