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
	latest := map[[2]string]verdict.Open{} // by the round and the id with which each finding was last raised
	for _, o := range s.raised(s.entries) {
		latest[[2]string{o.Round.Dir, o.ID}] = o
	}
	reviews := []Review{}
	for i, e := range s.entries {
		waivedLater := slices.ContainsFunc(s.entries[i:], func(later *entry) bool { return later.Waiver != nil })
		for j := range e.review.Findings {
			f := &e.review.Findings[j]
			o, isLatest := latest[[2]string{e.Dir, f.ID}]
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

// raised follows the findings through some of a story's rounds.
func (s *story) raised(entries []*entry) []verdict.Open {
	rounds, blockOn := make([]record.Round, len(entries)), record.High
	for i, e := range entries {
		rounds[i], blockOn = e.Round, e.rules.judge.Gate.BlockOn
	}
	return verdict.Raised(rounds, blockOn)
}

// outcome says what became of a finding. Only what a person accepted is called accepted.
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

// flagWaiver flags a story's waiver while it is open, and any Critical finding that it went past.
func (a *analysis) flagWaiver(ctx context.Context, s *story, index int) error {
	e := s.entries[index]
	if !e.isNewWork() {
		return nil
	}
	if e.repaidBy == nil {
		waived := where(s.lines, func(l *line) bool { return l.round == e })
		a.flagPerson(OpenWaiver, e.added, e.Waiver.Who, msg.FlagWaived(e.Waiver.Reason, path.Base(s.Folder))).Lines = len(waived)
	}
	all := s.raised(s.entries)
	for _, o := range s.raised(s.entries[:index]) {
		since := slices.IndexFunc(s.entries[:index], func(earlier *entry) bool { return earlier.Dir == o.Round.Dir })
		flaggedBefore := slices.ContainsFunc(s.entries[since:index], func(earlier *entry) bool { return earlier.Waiver != nil })
		if o.Severity != record.Critical || !o.Blocking || o.Fixed || flaggedBefore {
			continue
		}
		// A later round is sent only what is new, so its silence counts only if it read the finding's file or repaid the waiver.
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

// wasEdited reports whether the line that a finding is about was gone from the content that a waiver let through.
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
