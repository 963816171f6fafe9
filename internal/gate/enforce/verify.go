package enforce

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/integrity"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// Verified is the gate's answer on a range.
type Verified struct {
	Branch     string
	Base, Head git.ID
	Rounds     []record.Round   // the passing ones that cover the content, then the audits
	Unread     []record.Unread  // the files that pass with no round
	Consulted  []record.Subject // the rounds that were run for this answer, and not stored
	Refusals   []*msg.Error     // none when the range passes
	Open       []verdict.Merged // what blocks, where a round on this content failed
}

// Verify judges a range from its commits alone. It reads through an isolated
// view, so nothing in the repository or in its git settings can run.
// With an observer, it runs the rounds that the range lacks.
func Verify(ctx context.Context, repo *git.Repo, r Range, reviewing Observer) (Verified, error) {
	view, err := repo.Isolated(ctx)
	if err != nil {
		return Verified{}, err
	}
	defer view.Close()
	state, tip, err := r.view(ctx, repo, view)
	if err != nil {
		return Verified{}, err
	}
	result := Verified{Branch: state.Branch, Base: cmp.Or(state.Earlier.Since, state.Base), Head: state.Head, Rounds: state.Earlier.Rounds}
	var c *ciReviewer
	// In a shallow clone, a round that seems to be missing may only be in older history. So no model is asked for a new one.
	if reviewing != nil && !repo.Shallow {
		c = &ciReviewer{reviewing, view.Tree(ctx, tip)}
	}
	err = result.check(ctx, state, c)
	if refusal, ok := errors.AsType[*msg.Error](err); ok && refusal.Exit == msg.ExitBlocked {
		result.Refusals, err = append(result.Refusals, refusal), nil
	}
	if err != nil {
		return result, err
	}
	if name := state.Config.Gate.RecordsBranch; name != "" && len(result.Refusals) > 0 && len(state.RecordTrees(ctx)) == 0 {
		result.Refusals[0] = result.Refusals[0].With(msg.RecordsNotFetched(name))
	}
	// What is missing may only lie beyond the clone's depth.
	if len(result.Refusals) > 0 && repo.Shallow {
		return result, msg.Usage(msg.GateShallow())
	}
	return result, nil
}

// check notes the refusals that leave more to say, and returns the first that does not.
func (r *Verified) check(ctx context.Context, state branch.State, c *ciReviewer) error {
	a, assessErr := state.Assess(ctx, gate.Verify)
	if a.Free {
		return nil
	}
	if a.Decision == gate.Protected {
		r.Refusals = append(r.Refusals, msg.Blocked(msg.VerifyProtected(state.Branch)))
		// The work is to move to a branch, so what it would lack there is said too.
		a = a.OffProtected()
	}
	// An altered record fails the assessment too, and is better explained here.
	if err := cmp.Or(r.checkRecords(ctx, state), assessErr); err != nil {
		return err
	}
	if c != nil && len(r.Refusals) == 0 {
		var err error
		a, err = c.runMissing(ctx, state, a, r)
		if err != nil {
			return err
		}
	}
	r.Unread = a.Unread
	for _, round := range slices.Concat(a.Rounds, a.Audits) {
		// One waiver can count as both the round and the audit. It is listed once.
		if !slices.ContainsFunc(r.Rounds, func(listed record.Round) bool { return listed.Dir == round.Dir }) {
			r.Rounds = append(r.Rounds, round)
		}
	}
	switch {
	case a.Decision == gate.Allowed:
		return nil
	case a.Decision == gate.NoSpec:
		return noSpec(state, a)
	case a.Decision == gate.Unaudited && a.OtherBranch != "":
		return msg.Blocked(msg.VerifyUnaudited()).With(msg.VerifyOtherStory(a.OtherBranch, a.Story.Folder))
	case a.Decision == gate.Unaudited:
		return r.explain(ctx, state, record.Final, msg.Blocked(msg.VerifyUnaudited()))
	}
	return r.explain(ctx, state, record.Change, msg.Blocked(msg.VerifyUnreviewed()))
}

func (r *Verified) checkRecords(ctx context.Context, state branch.State) error {
	// One check reads the history and the other reads the records, so they can run at the same time.
	disagree := proc.Ahead(func() (struct{}, error) { return struct{}{}, integrity.CheckRounds(state.Tree, state.Changes) })
	damage, err := state.Damage(ctx)
	_, recordsErr := disagree()
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, lost := range damage.Lost {
		if name, _ := store.Owner(lost.Path); !seen[name.Dir] {
			seen[name.Dir] = true
			r.Refusals = append(r.Refusals, msg.Blocked(msg.VerifyLost(lost.Commit.Short(), lost.Path)))
		}
	}
	return cmp.Or(damage.Refusal(), recordsErr)
}

// explain adds to a refusal why the round on this content, if there is one, does not count.
func (r *Verified) explain(ctx context.Context, state branch.State, kind record.Kind, refusal *msg.Error) error {
	round, err := state.Find(ctx, func(r record.Round) bool { return r.Subject.Kind().Series() == kind })
	switch {
	case err != nil:
		return err
	case round == nil:
		return explainReviewers(ctx, state, kind, refusal)
	case !state.Policy().Admits(*round):
		return refusal.With(msg.VerifyNotAdmitted(round.Dir))
	}
	r.Open = verdict.Judge(*round, state.Config.Gate.BlockOn).Blocking()
	if len(r.Open) > 0 {
		return refusal.With(msg.VerifyFailedRound(round.Dir, len(r.Open)))
	}
	return refusal
}

// explainReviewers adds to a refusal the reviewers that a passing round has not asked, for which it does not count.
func explainReviewers(ctx context.Context, state branch.State, kind record.Kind, refusal *msg.Error) error {
	rounds, err := state.Rounds().Fresh(ctx, "")
	if err != nil {
		return err
	}
	for _, round := range slices.Backward(rounds) {
		if round.Subject.Kind().Series() != kind || !state.Passes(round) {
			continue
		}
		lacks, err := state.MissingReviewers(ctx, &round)
		if err != nil {
			return err
		}
		for _, lack := range lacks {
			why := msg.VerifyJudgeChanged(round.Dir, lack.Role)
			if lack.Missing {
				why = msg.VerifyJudgeMissing(round.Dir, lack.Role)
			}
			refusal = refusal.With(why)
		}
		if len(lacks) > 0 {
			break
		}
	}
	return refusal
}
