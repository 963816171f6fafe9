package doctor

import (
	"context"

	"parecer/internal/aitool"
	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/text/msg"
)

// checkLocks says what holds read-only roles in each of the project's tools.
func checkLocks(ctx context.Context, root string, cfg config.Config) []Result {
	var results []Result
	for _, t := range aitool.Among(cfg.Tools) {
		result := checkLock(ctx, root, t)
		// The lock holds, and a note is no warning: most users of the tool are not on its free tier.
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
