package enforce

import (
	"context"
	"strings"

	"parecer/internal/gate/leak"
	"parecer/internal/sys/git"
)

// checkSecrets scans all that the push would give the remote, whatever its refs are and whatever else excuses them.
func (s *push) checkSecrets(ctx context.Context, updates []update) error {
	remote := s.remoteName()
	p := leak.Push{Remote: s.remoteAddress(), Tracked: map[string]git.ID{}, Upstream: s.here.Upstreams(), Head: s.at}
	for _, ref := range s.here.Refs {
		if name, tracked := strings.CutPrefix(ref.Name, git.TrackingRef(remote, "")); tracked && name != "HEAD" {
			p.Tracked[git.BranchRef(name)] = ref.ID
		}
	}
	for _, u := range updates {
		if u.object != "" {
			p.Refs = append(p.Refs, leak.Ref{Local: u.local, Object: u.object})
		}
		// Git tells the hook where the remote has the pushed branches.
		if s.inHook && u.branch() != "" && u.was != p.Tracked[u.ref] {
			delete(p.Tracked, u.ref)
			p.Stale, s.stale = true, true
		}
	}
	if len(p.Refs) == 0 {
		return nil
	}
	go s.here.LearnOnDisk()
	p.Ready = s.here.LearnOnDisk
	return leak.CheckPush(ctx, s.Repo, p)
}
