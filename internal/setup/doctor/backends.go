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
	"parecer/internal/text/msg"
)

const backendTimeout = 30 * time.Second

// checkBackends checks, all at once, every back end that may be sent code. One
// that is not installed is no fault while another works: a team shares the list.
func checkBackends(ctx context.Context, root string, cfg config.Config) []Result {
	names := cfg.BackendNames()
	if len(names) == 0 {
		return []Result{graded(Warning, msg.DoctorNoBackends())}
	}
	results := make([]Result, len(names))
	var wg sync.WaitGroup
	for i, name := range names {
		wg.Go(func() { results[i] = checkBackend(ctx, root, name, cfg.Backends[name]) })
	}
	wg.Wait()

	works := func(name string) bool {
		result := results[slices.Index(names, name)]
		// A service may answer to a name that it does not list.
		return result.Grade == OK || result.Found.Is(msg.DoctorModelUnlistedID)
	}
	if len(cfg.Review.Backends) > 0 && !slices.ContainsFunc(cfg.Review.Backends, works) {
		results = append(results, graded(Fault, msg.DoctorNoneWorks()))
	}
	for _, role := range slices.Sorted(maps.Keys(cfg.Reviewers)) {
		if pinned := cfg.Reviewers[role].Backends; len(pinned) > 0 && !slices.ContainsFunc(pinned, works) {
			results = append(results, graded(Fault, msg.DoctorNoneWorksFor(role)))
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
	if !broken && b.Unlisted() {
		return graded(Warning, msg.DoctorModelUnlisted(b.Host, b.Model, name))
	}
	if !broken {
		return graded(OK, msg.DoctorBackend(b.Destination(), name))
	}
	result := graded(Fault, msg.DoctorBackendFailed(string(failure.Class), name))
	if !b.Installed() {
		result = graded(Warning, msg.DoctorBackendAbsent(name))
	}
	if failure.Detail != "" {
		result.Found.Cause = errors.New(failure.Detail)
	}
	if failure.Advice.ID != "" {
		result.Found.Details = []msg.Message{failure.Advice}
	}
	return result
}
