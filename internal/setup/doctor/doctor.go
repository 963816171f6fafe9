// Package doctor checks a project's set-up. It changes nothing, calls no model
// and runs none of the project's tests or hook jobs.
package doctor

import (
	"context"
	"errors"
	"slices"

	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Grade is how a check came out.
type Grade string

// The grades. Scripts read them from doctor --json, so they must not change.
const (
	OK      Grade = "ok"
	Warning Grade = "warning" // parecer works, less well than it could
	Fault   Grade = "fault"
)

// Result is one thing that a check found. The hints of its message are the fix.
type Result struct {
	Check string
	Grade Grade
	Found *msg.Error
}

// Healthy reports whether no result is a fault.
func Healthy(results []Result) bool {
	return !slices.ContainsFunc(results, func(r Result) bool { return r.Grade == Fault })
}

// Run checks the project around the working directory. It stops early only where nothing more can be checked.
func Run(ctx context.Context) []Result {
	results := named("git", checkGit(ctx))
	if !Healthy(results) {
		return results
	}
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return append(results, named("git", failed(err))...)
	}
	defer repo.Close()

	cfg, err := branch.Configured(ctx, repo)
	if config.IsMissing(err) {
		return append(results, named("config", failed(err))...)
	}
	// Settings that are there and wrong still leave the hooks to check.
	results = append(results, named("hooks", checkHooks(ctx, repo)...)...)
	if err != nil {
		return append(results, named("config", failed(err))...)
	}
	return slices.Concat(results,
		checkSetup(ctx, repo, cfg),
		named("records", checkRecords(ctx, repo)),
		named("backends", checkBackends(ctx, repo.Root, cfg)...),
		named("tests", checkTests(repo.Root, cfg)),
	)
}

func named(check string, results ...Result) []Result {
	for i := range results {
		results[i].Check = check
	}
	return results
}

func graded(grade Grade, m msg.Message) Result {
	return Result{Grade: grade, Found: &msg.Error{Message: m}}
}

func failed(err error) Result {
	found, ours := errors.AsType[*msg.Error](err)
	if !ours {
		found = msg.Other(msg.DoctorUnchecked()).Because(err)
	}
	return Result{Grade: Fault, Found: found}
}

func checkGit(ctx context.Context) Result {
	oldest := git.Release{Major: 2, Minor: 38}
	release, err := git.InstalledRelease(ctx)
	switch {
	case err != nil:
		return failed(err)
	case !release.AtLeast(oldest):
		return graded(Fault, msg.DoctorGitOld(oldest.String(), release.String()))
	}
	return graded(OK, msg.DoctorGit(release.String()))
}
