package enforce

import (
	"strings"

	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// update is one ref of a push.
type update struct {
	local  string // as the user named it
	object git.ID // "" for a deletion
	ref    string // the remote's
	was    git.ID // what the remote has, where that is known
	forced bool
}

// branch is "" for a tag or any other ref.
func (u update) branch() string { return git.BranchOf(u.ref) }

// parseUpdates reads what git gives pre-push on its stdin.
func parseUpdates(stdin string) ([]update, error) {
	id := func(text string) git.ID {
		if strings.Trim(text, "0") == "" {
			return ""
		}
		return git.ID(text)
	}
	var updates []update
	for line := range strings.Lines(stdin) {
		// The local side is as typed, and "HEAD@{1 day ago}" has spaces.
		switch f := strings.Fields(line); {
		case len(f) >= 4:
			n := len(f) - 3
			updates = append(updates, update{local: strings.Join(f[:n], " "), object: id(f[n]), ref: f[n+1], was: id(f[n+2])})
		case len(f) > 0:
			return nil, msg.Usage(msg.HookBadInput())
		}
	}
	return updates, nil
}
