package doctor

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/problem"
)

const backendTimeout = 30 * time.Second

// checkBackends checks, all at once, every back end that may be sent code. One
// that is not installed is no fault while another works: a team shares the list.
func checkBackends(ctx context.Context, root string, cfg config.Config) []Result {
	names := slices.Clone(cfg.Review.Backends)
	roles := slices.Sorted(maps.Keys(cfg.Reviewers))
	for _, role := range roles {
		for _, name := range cfg.Reviewers[role].Backends {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return []Result{graded(Warning, problem.Say("doctor.no-backends"))}
	}
	results := make([]Result, len(names))
	var wg sync.WaitGroup
	for i, name := range names {
		wg.Go(func() { results[i] = checkBackend(ctx, root, name, cfg.Backends[name]) })
	}
	wg.Wait()

	works := func(name string) bool { return results[slices.Index(names, name)].Grade == OK }
	if len(cfg.Review.Backends) > 0 && !slices.ContainsFunc(cfg.Review.Backends, works) {
		results = append(results, graded(Fault, problem.Say("doctor.none-works")))
	}
	for _, role := range roles {
		if pinned := cfg.Reviewers[role].Backends; len(pinned) > 0 && !slices.ContainsFunc(pinned, works) {
			results = append(results, graded(Fault, problem.Say("doctor.none-works-for", "Role", role)))
		}
	}
	return results
}

func checkBackend(ctx context.Context, root, name string, settings config.Backend) Result {
	b, err := backend.New(name, settings, root)
	if err != nil {
		return failed(err)
	}
	ctx, cancel := context.WithTimeout(ctx, backendTimeout)
	defer cancel()
	failure, broken := errors.AsType[*backend.Failure](b.Check(ctx))
	if !broken {
		return graded(OK, problem.Say("doctor.backend", "Name", name, "Destination", b.Destination()))
	}
	result := graded(Fault, problem.Say("doctor.backend-failed", "Name", name, "Class", string(failure.Class)))
	if !b.Installed() {
		result = graded(Warning, problem.Say("doctor.backend-absent", "Name", name))
	}
	if failure.Detail != "" {
		result.Found.Cause = errors.New(failure.Detail)
	}
	if failure.Advice.ID != "" {
		result.Found.Details = []problem.Message{failure.Advice}
	}
	return result
}
