package branch

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"parecer/internal/gate/instructions"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// namedList is the files of one commit that a tool loads for their name. The last such list is kept in the git
// directory, since listing every file of a large repository would take longer than all the rest of a hook.
type namedList struct {
	Commit git.ID
	Files  []string
}

// namedInstructions lists the files of a commit that a tool loads for their name.
func namedInstructions(ctx context.Context, repo *git.Repo, commit git.ID) ([]string, error) {
	const file = "instruction-files"
	var kept namedList
	if data, err := os.ReadFile(filepath.Join(repo.StateDir(), file)); err != nil || json.Unmarshal(data, &kept) != nil {
		kept = namedList{}
	}
	if kept.Commit == commit {
		return kept.Files, nil
	}
	changes, err := repo.Changes(ctx, kept.Commit, commit)
	if err != nil { // Git may have removed the kept commit.
		kept = namedList{}
		if changes, err = repo.Changes(ctx, repo.EmptyTree(), commit); err != nil {
			return nil, err
		}
	}
	kept = namedList{Commit: commit, Files: withChanges(kept.Files, changes)}
	// JSON cannot hold a name that is not UTF-8.
	if data, err := json.Marshal(kept); err == nil && utf8.ValidString(strings.Join(kept.Files, "/")) {
		repo.Remember(file, data)
	}
	return kept.Files, nil
}

// withChanges is a list of such files after some changes.
func withChanges(named []string, changes []diff.Change) []string {
	present := map[string]bool{}
	for _, file := range named {
		present[file] = true
	}
	for _, change := range changes {
		if !change.New.Exists() {
			delete(present, change.Path)
		} else if instructions.IsNamed(change.Path) {
			present[change.Path] = true
		}
	}
	return slices.Sorted(maps.Keys(present))
}
