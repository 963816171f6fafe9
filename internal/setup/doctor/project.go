package doctor

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/migrate"
	"parecer/internal/text/msg"
	"parecer/scaffold"
)

// checkRoles looks for the text of every reviewer that the settings name, and for a course's texts that need migrating.
func checkRoles(root string, cfg config.Config) []Result {
	var results []Result
	for _, fault := range migrate.Faults(os.DirFS(root)) {
		results = append(results, graded(Fault, fault))
	}
	for _, name := range cfg.NamedReviewers() {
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
	stale, isOld, err := scaffold.Stale(root, cfg)
	if err != nil {
		return []Result{failed(err)}
	}
	var results []Result
	if len(stale) > 0 {
		results = append(results, graded(Fault, msg.DoctorStale(stale[0], len(stale))))
	}
	if isOld {
		results = append(results, graded(Warning, msg.SyncRenewable()))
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
		results = []Result{graded(OK, msg.DoctorShells())}
	}
	return append(results, checkToolsWithoutShell(cfg)...)
}

// checkToolsWithoutShell notices, for instance, that a partner's switch has taken this person's tool away.
func checkToolsWithoutShell(cfg config.Config) []Result {
	var ids, names []string
	for _, t := range aitool.All() {
		if !slices.Contains(cfg.Tools, t.ID) && t.Installed() {
			ids, names = append(ids, t.ID), append(names, t.Name)
		}
	}
	if ids == nil {
		return nil
	}
	return []Result{graded(Warning, msg.ToolsNoShell(ids[0], strings.Join(names, ", ")))}
}
