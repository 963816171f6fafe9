package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/migrate"
	"parecer/internal/sys/git"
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
	for _, warning := range job.MinorWarnings() {
		results = append(results, graded(Warning, warning))
	}
	for _, open := range job.OpenLocks() {
		results = append(results, graded(Fault, open))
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

// checkLocks says what holds read-only roles in each of the project's tools.
func checkLocks(ctx context.Context, root string, cfg config.Config) []Result {
	var results []Result
	for _, t := range aitool.Among(cfg.Tools) {
		result := checkLock(ctx, root, t)
		// A caution is only a detail and keeps the grade, since it concerns a free tier that most users of the tool are not on.
		if caution, ok := t.Caution(); ok {
			result.Found.Details = append(result.Found.Details, caution)
		}
		results = append(results, result)
	}
	return results
}

func checkLock(ctx context.Context, root string, t aitool.Tool) Result {
	switch t.Lock.Strength {
	case aitool.ByTools:
		return graded(OK, msg.DoctorLockTools(t.Lock.Tested, t.Name))
	case aitool.ByFlag:
		return graded(Warning, msg.DoctorLockFlag(t.Lock.Tested, t.Name))
	}
	// These are warnings, since a team shares its list of tools and this user may never open this one.
	switch backend.HookTrust(ctx, t, root) {
	case backend.ProjectUntrusted:
		return graded(Warning, msg.DoctorProjectUntrusted(t.Lock.Approved, t.Name))
	case backend.HookUntrusted:
		return graded(Warning, msg.DoctorHookUntrusted(t.Lock.Approved, t.Name))
	case backend.ApprovedOnce:
		return graded(OK, msg.DoctorHookApproved(t.Lock.Approved, t.Name))
	case backend.Trusted:
		return graded(OK, msg.DoctorHookTrusted(t.Name))
	}
	return graded(Warning, msg.DoctorLockGuard(t.Lock.Tested, t.Name))
}

// checkSetup checks the files that AI tools read, where they are all on the disk.
func checkSetup(ctx context.Context, repo *git.Repo, cfg config.Config) []Result {
	leftOut, err := branch.SetupLeftOut(ctx, repo)
	if err != nil {
		return named("shells", failed(err))
	}
	if len(leftOut) > 0 {
		return named("shells", graded(Warning, msg.SparseUnseen(branch.WidenCommand(leftOut), leftOut[0])))
	}
	return slices.Concat(
		named("config", checkRoles(repo.Root, cfg)...),
		named("shells", checkShells(repo.Root, cfg)...),
		named("locks", checkLocks(ctx, repo.Root, cfg)...),
	)
}
