package enforce

import (
	"context"
	"errors"

	"parecer/internal/branch"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/store"
	"parecer/internal/verdict"
)

// Verified is the gate's answer on a range.
type Verified struct {
	Branch        string
	Base, Head    git.ID
	Review, Audit *record.Round    // the passing rounds that cover the content
	Refusals      []*msg.Error     // none when the range passes
	Open          []verdict.Merged // what blocks, where a round on this content failed
}

// Verify judges a range from its commits alone. It reads through an isolated
// view, so nothing in the repository or in its git settings can run.
func Verify(ctx context.Context, repo *git.Repo, r Range) (Verified, error) {
	view, err := repo.Isolated(ctx)
	if err != nil {
		return Verified{}, err
	}
	defer view.Close()
	state, err := r.view(ctx, repo, view)
	if err != nil {
		return Verified{}, err
	}
	result := Verified{Branch: state.Branch, Base: state.Base, Head: state.Head}
	if state.Base == state.Head {
		return result, nil
	}
	if fits, err := state.FitsShared(ctx, state.Changes); fits || err != nil {
		return result, err
	}
	if state.IsProtected(state.Branch) {
		result.Refusals = append(result.Refusals, msg.Blocked(msg.VerifyProtected(state.Branch)))
	}
	for _, check := range []func(context.Context, *branch.State) error{result.checkRecords, result.checkRounds} {
		err := check(ctx, state)
		if refusal, ok := errors.AsType[*msg.Error](err); ok && refusal.Exit == msg.ExitBlocked {
			result.Refusals = append(result.Refusals, refusal)
			break
		} else if err != nil {
			return result, err
		}
	}
	if len(result.Refusals) > 0 && repo.Shallow {
		return result, msg.Usage(msg.GateShallow())
	}
	return result, nil
}

func (r *Verified) checkRecords(ctx context.Context, state *branch.State) error {
	damage, err := state.Damage(ctx)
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
	if err := damage.Refusal(); err != nil {
		return err
	}
	return state.CheckRecords(state.Changes)
}

func (r *Verified) checkRounds(ctx context.Context, state *branch.State) error {
	a, err := assess(ctx, state, func(s branch.Story) bool { return s.Spec != nil && state.Content.HasCode })
	r.Review, r.Audit = a.review, a.audit
	switch {
	case err != nil || a.Decision == gate.Allowed:
		return err
	case a.Decision == gate.NoSpec:
		return noSpec(state)
	}
	kind, refusal := record.Change, msg.Blocked(msg.VerifyUnreviewed())
	if a.Decision == gate.Unaudited {
		kind, refusal = record.Final, msg.Blocked(msg.VerifyUnaudited())
	}
	round, err := state.Find(ctx, func(r record.Round) bool { return r.Subject.Kind().Series() == kind })
	switch {
	case err != nil:
		return err
	case round == nil:
		return refusal
	case !state.Policy().Admits(*round):
		return refusal.With(msg.VerifyNotAdmitted(round.Dir))
	}
	if r.Open = verdict.Judge(*round, state.Config.Gate.BlockOn).Blocking(); len(r.Open) > 0 {
		return refusal.With(msg.VerifyFailedRound(round.Dir, len(r.Open)))
	}
	return refusal
}

// Rounds lists the rounds that cover the content. A waiver stands for both, and is listed once.
func (r Verified) Rounds() []record.Round {
	var rounds []record.Round
	for _, round := range []*record.Round{r.Review, r.Audit} {
		if round != nil && (len(rounds) == 0 || rounds[0].Dir != round.Dir) {
			rounds = append(rounds, *round)
		}
	}
	return rounds
}
