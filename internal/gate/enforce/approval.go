package enforce

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"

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
func checkApprovals(ctx context.Context, state branch.State, changes []diff.Change) error {
	caller, isAgent := aitool.CallerOf(ctx)()
	if !isAgent {
		return nil
	}
	// These hold, for each wording of an approved spec, the files that have it.
	approvedBefore, approvedAfter := map[string][]string{}, map[string][]string{}
	note := func(approved map[string][]string, file string, version diff.Version) error {
		if !version.IsFile() {
			return nil
		}
		data, err := state.Repo.Blob(ctx, git.ID(version.ID), disk.MaxText)
		if s := spec.Parse(disk.Text(data)); s.Approved {
			approved[s.Wording] = append(approved[s.Wording], file)
		}
		return err
	}
	for _, change := range changes {
		if isSpec, _ := path.Match(path.Join(gate.Specs, "*", gate.SpecFile), change.Path); !isSpec {
			continue
		}
		if err := errors.Join(note(approvedBefore, change.Path, change.Old), note(approvedAfter, change.Path, change.New)); err != nil {
			return err
		}
	}
	for _, approved := range []map[string][]string{approvedBefore, approvedAfter} {
		for _, wording := range slices.Sorted(maps.Keys(approved)) {
			if len(approvedBefore[wording]) != len(approvedAfter[wording]) {
				return msg.Person(msg.GateAgentSpec(approved[wording][0], caller.Name))
			}
		}
	}
	return nil
}
