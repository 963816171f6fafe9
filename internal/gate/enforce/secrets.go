package enforce

import (
	"context"
	"strings"

	"parecer/internal/gate/leak"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
)

// checkSecrets scans all that the push would give the remote, whatever its refs are and whatever else excuses them.
func (s *push) checkSecrets(ctx context.Context, updates []update) error {
	s.startScan(ctx, updates)
	return s.awaitScan()
}

// awaitScan gives the refusal of the scan that was started, if any. No model is asked and nothing is sent before it has passed.
func (s *push) awaitScan() error {
	if s.scan == nil {
		return nil
	}
	_, err := s.scan()
	return err
}

// startScan lets the scan run while the facts about the push are read.
func (s *push) startScan(ctx context.Context, updates []update) {
	remote := s.remoteName()
	p := leak.Push{Remote: s.remoteAddress(), Tracked: map[string]git.ID{}, Upstream: s.here.Upstreams(), Head: s.at, Learned: s.here.LearnOnDisk}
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
		return
	}
	go s.here.LearnOnDisk()
	s.scan = proc.Ahead(func() (struct{}, error) { return struct{}{}, leak.CheckPush(ctx, s.Repo, p) })
}
