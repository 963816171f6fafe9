package enforce

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/review"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// ciReviewer runs, for "verify --review", the rounds that a range lacks. The forge's key is
// at hand, so everything that could run or steer the reviewers comes from the base.
type ciReviewer struct {
	Observer
	base git.Tree
}

// runMissing gives the assessment with each round that passed here counted in.
func (c ciReviewer) runMissing(ctx context.Context, state branch.State, a branch.Assessment, result *Verified) (branch.Assessment, error) {
	for kind, missing := a.Missing(); missing; kind, missing = a.Missing() {
		// A stored round that failed still counts. Otherwise one could run the job again and again, until a model approved.
		failed, err := state.Failed(ctx, kind)
		if err != nil || failed != nil {
			return a, err
		}
		if err := c.consult(ctx, state, kind, result); err != nil {
			return a, err
		}
		a = a.With(record.Round{Subject: record.Subject(kind)})
	}
	return a, nil
}

// consult runs one round, and refuses unless it passes and counts.
func (c ciReviewer) consult(ctx context.Context, state branch.State, kind record.Kind, result *Verified) error {
	named := state.Named(cmp.Or(state.Branch, "HEAD"))
	outcome, err := review.Consult(ctx, review.Consultation{State: named, Kind: kind, Texts: c.base, Trusted: &c.base}, c)
	if err != nil {
		return noVerdict(err, state.Config)
	}
	result.Consulted = append(result.Consulted, outcome.Round.Subject)
	switch {
	case outcome.Result == review.NothingToReview:
		return nil
	case !outcome.Verdict.Passed:
		result.Open = outcome.Verdict.Blocking()
		return msg.Blocked(msg.VerifyRejected(len(result.Open)))
	case !state.Policy().Admits(outcome.Round):
		return msg.Blocked(msg.VerifyNotIndependent())
	}
	c.Show(outcome)
	return nil
}

// noVerdict words a failure for a forge's log, where the advice meant for a person's own clone does not apply.
func noVerdict(err error, cfg config.Config) error {
	failure, ours := errors.AsType[*msg.Error](err)
	unset := unsetKeys(cfg)
	switch {
	case !ours || failure.Exit < msg.ExitLogin:
		return err
	case failure.Is(msg.ReviewNobodyToAskID) && len(unset) > 0: // a service with no key counts as not installed
		return msg.Fail(msg.ExitLogin, msg.VerifyNoKey()).With(unset...)
	case failure.Exit == msg.ExitLogin:
		return msg.Fail(failure.Exit, msg.VerifyNoKey()).With(failure.Details...)
	}
	return msg.Fail(failure.Exit, msg.VerifyNoVerdict()).Because(failure).With(failure.Details...)
}

// unsetKeys names the variables that the back ends take their keys from, and that are empty.
func unsetKeys(cfg config.Config) []msg.Message {
	var unset []msg.Message
	for _, name := range slices.Sorted(maps.Keys(cfg.Backends)) {
		if variable := cfg.Backends[name].KeyEnv; variable != "" && os.Getenv(variable) == "" {
			unset = append(unset, msg.VerifyKeyUnset(name, variable))
		}
	}
	return unset
}
