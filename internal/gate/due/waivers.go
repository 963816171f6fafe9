package review

import (
	"context"
	"path"
	"slices"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/text/safe"
)

// debt is the open waivers that a round repays. The zero value is an ordinary round's.
type debt struct {
	waivers      []record.Round
	auditFollows bool // they stand for the final audit too, which this round is not
}

// Repay reviews what the branch's open waivers let through: the code, and then
// the final audit where a waiver stands for it. review is Run or WritePrompts.
func Repay(ctx context.Context, req Request, ob Observer, review func(context.Context, Request, Observer) (Outcome, error)) (Outcome, error) {
	rounds, err := req.State.Fresh(ctx, "")
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	waivers := verdict.OpenWaivers(rounds, req.State.Config.Gate.BlockOn)
	if len(waivers) == 0 {
		return Outcome{Result: NothingToReview, Round: record.Round{Subject: record.Subject(record.Change)}}, nil
	}
	audit, err := auditWasWaived(ctx, req.State)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	if !audit || slices.ContainsFunc(waivers, letCodeThrough) {
		req.Kind, req.debt = record.Change, debt{waivers, audit}
		outcome, err := review(ctx, req, ob)
		if err != nil {
			return outcome, err
		}
		if outcome.Result != Approved || !outcome.Round.AuditFollows {
			return outcome, nil
		}
	}
	req.Kind, req.debt = record.Final, debt{waivers: waivers}
	return review(ctx, req, ob)
}

// letCodeThrough is false for a waiver of the audit alone. One of format 1 does not say which it was.
func letCodeThrough(waiver record.Round) bool {
	return !waiver.StoresFindings() || len(waiver.Waiver.Files) > 0
}

// auditWasWaived reports whether a finished story has a waiver where its audit would be.
func auditWasWaived(ctx context.Context, state *branch.State) (bool, error) {
	story, err := state.Story()
	if err != nil {
		return false, err
	}
	if !story.Finished() || !state.Content.HasCode || len(state.Config.Review.Final) == 0 {
		return false, nil
	}
	audit, err := state.Find(ctx, func(r record.Round) bool {
		return r.Subject.Kind() == record.Final && story.Is(r.Spec) && state.Policy().Passes(r)
	})
	if err != nil {
		return false, err
	}
	standIn, err := state.Audited(ctx)
	return audit == nil && standIn != nil, err
}

func (d debt) owed() bool { return len(d.waivers) > 0 }

func (d debt) names() []string {
	var names []string
	for _, waiver := range d.waivers {
		names = append(names, waiver.Name())
	}
	return names
}

// isRepaidBy reports whether a round was about all of the waivers. With none, any round is.
func (d debt) isRepaidBy(r record.Round) bool {
	return !slices.ContainsFunc(d.names(), func(name string) bool { return !slices.Contains(r.Repays, name) })
}

// precedes reports whether a round is older than every waiver. A later one saw only what came after them.
func (d debt) precedes(r record.Round) bool {
	return r.Waiver == nil && !slices.ContainsFunc(d.waivers, func(w record.Round) bool {
		if path.Dir(w.Dir) == path.Dir(r.Dir) {
			return r.Sequence > w.Sequence
		}
		return !r.Created.Before(w.Created)
	})
}

// scope is the waived files as they are now, with anything else that no round has seen.
func (d debt) scope(ctx context.Context, state *branch.State) (scope, error) {
	// A person may have rejected the findings of the failed round that they waived.
	passed, err := state.Find(ctx, func(r record.Round) bool {
		return d.precedes(r) && r.Subject.Kind().Series() == record.Change && state.Policy().Passes(r)
	})
	if err != nil {
		return scope{}, err
	}
	if passed != nil {
		return scope{from: state.Tree.ID}, nil
	}
	from, err := state.LastReviewedBy(ctx, d.precedes)
	if err != nil {
		return scope{}, err
	}
	all, err := since(ctx, state, from)
	if err != nil {
		return scope{}, err
	}
	unseen, _, err := unreviewed(ctx, state)
	if err != nil {
		return scope{}, err
	}
	var files []string // spelled as a record spells them
	for _, file := range unseen.paths() {
		files = append(files, safe.UTF8(file))
	}
	for _, waiver := range d.waivers {
		known, err := stillInPlace(state, waiver)
		if err != nil {
			return scope{}, err
		}
		if !known {
			return all, nil
		}
		files = append(files, waiver.Waiver.Files...)
	}
	return all.only(func(file string) bool { return slices.Contains(files, safe.UTF8(file)) }), nil
}

// stillInPlace reports whether a waiver names its files, and each is where it
// was. One that has moved was reviewed as a move, which shows none of its text.
func stillInPlace(state *branch.State, waiver record.Round) (bool, error) {
	for _, file := range waiver.Waiver.Files {
		version, err := branch.VersionIn(state.Tree, file)
		if err != nil {
			return false, err
		}
		if !version.Exists() {
			return false, nil
		}
	}
	return waiver.StoresFindings(), nil
}

// debtNamed finds the waivers that a prepared round repays.
func debtNamed(ctx context.Context, state *branch.State, names []string) (debt, error) {
	if len(names) == 0 {
		return debt{}, nil
	}
	rounds, err := state.Fresh(ctx, "")
	return debt{waivers: slices.DeleteFunc(rounds, func(r record.Round) bool { return r.Waiver == nil || !slices.Contains(names, r.Name()) })}, err
}
