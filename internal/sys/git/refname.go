package git

import "strings"

// Git has two names for a branch. These functions are the one place that turns either into the other.
const (
	localRefs    = "refs/heads/"
	trackingRefs = "refs/remotes/"
)

// BranchRef is the full name of a branch, in this clone or on a server.
func BranchRef(branch string) string { return localRefs + branch }

// TrackingRef is the full name of this clone's copy of a remote's branch.
func TrackingRef(remote, branch string) string { return trackingRefs + remote + "/" + branch }

// BranchOf undoes BranchRef. It gives "" for any other ref, such as a tag.
func BranchOf(ref string) string {
	if branch, ok := strings.CutPrefix(ref, localRefs); ok {
		return branch
	}
	return ""
}

// Branch is the ref's name without its prefix or its remote.
func (r Ref) Branch() string {
	if remote := r.OfRemote(); remote != "" {
		return strings.TrimPrefix(r.Name, TrackingRef(remote, ""))
	}
	return strings.TrimPrefix(r.Name, localRefs)
}

// OfRemote names the remote whose branch this ref is a copy of; "" for a local branch.
func (r Ref) OfRemote() string {
	name, tracks := strings.CutPrefix(r.Name, trackingRefs)
	if !tracks {
		return ""
	}
	remote, _, _ := strings.Cut(name, "/")
	return remote
}
