package enforce

import (
	"context"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/story/spec"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// checkApprovals refuses an agent's commit that approves a spec or alters an approved one. Moving one whole does neither.
func checkApprovals(ctx context.Context, state *branch.State, changes []diff.Change) error {
	caller, isAgent := aitool.CallerOf(ctx)()
	if !isAgent {
		return nil
	}
	// Each approved wording that the commit takes away counts -1, and each that it brings +1.
	balance := map[string]int{}
	type approved struct{ path, digest string }
	var seen []approved
	for _, change := range changes {
		if !gate.InSpecFolder(change.Path) || strings.Count(change.Path, "/") != 2 || path.Base(change.Path) != gate.SpecFile {
			continue
		}
		for side, version := range []diff.Version{change.Old, change.New} {
			if !version.IsFile() {
				continue
			}
			data, err := state.Repo.Blob(ctx, git.ID(version.ID), disk.MaxText)
			if err != nil {
				return err
			}
			if s := spec.Parse(disk.Text(data)); s.Approved {
				balance[s.Wording] += 2*side - 1
				seen = append(seen, approved{change.Path, s.Wording})
			}
		}
	}
	if i := slices.IndexFunc(seen, func(a approved) bool { return balance[a.digest] != 0 }); i >= 0 {
		return msg.Person(msg.GateAgentSpec(seen[i].path, caller.Name))
	}
	return nil
}
