package doctor

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"parecer/internal/agents"
	"parecer/internal/config"
	"parecer/internal/msg"
	"parecer/scaffold"
)

// checkRoles looks for the text of every reviewer that the settings name.
func checkRoles(root string, cfg config.Config) []Result {
	r := cfg.Review
	names := slices.Concat(r.Change, r.Final, r.Plan, r.Tests, slices.Collect(maps.Keys(cfg.Reviewers)))
	slices.Sort(names)
	var results []Result
	for _, name := range slices.Compact(names) {
		_, err := agents.Reviewer(os.DirFS(root), name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			results = append(results, graded(Fault, msg.DoctorNoRole(name)))
		case err != nil:
			results = append(results, failed(err))
		}
	}
	if results == nil {
		return []Result{graded(OK, msg.DoctorConfig())}
	}
	return results
}

func checkShells(root string, cfg config.Config) []Result {
	job, err := scaffold.Sync(root, cfg, false)
	if err != nil {
		return []Result{failed(err)}
	}
	stale, err := scaffold.Stale(root, cfg)
	if err != nil {
		return []Result{failed(err)}
	}
	var results []Result
	if len(stale) > 0 {
		results = append(results, graded(Fault, msg.DoctorStale(stale[0], len(stale))))
	}
	open := job.OpenLocks()
	for _, warning := range job.Warnings() {
		// A lock that is open lets a read-only role write; the other warnings lose nothing.
		grade := Warning
		if slices.ContainsFunc(open, func(m msg.Message) bool { return m.ID == warning.ID && slices.Equal(m.Args, warning.Args) }) {
			grade = Fault
		}
		results = append(results, graded(grade, warning))
	}
	if results == nil {
		return []Result{graded(OK, msg.DoctorShells())}
	}
	return results
}
