package branch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/text/diff"
)

// isAsSynced reports whether a file is just as sync wrote it. It is false on any doubt.
func isAsSynced(tree fs.FS, file string) bool {
	data, readErr := disk.Read(tree, reconcile.ManifestPath)
	record, parseErr := reconcile.ParseManifest(data)
	content, err := disk.Read(tree, file)
	return errors.Join(readErr, parseErr, err) == nil && record.Untouched(file, content)
}

// ShellsLeftOut lists the shells that sync wrote for the staged changes to .agents/, and that are not staged with them.
func (state *State) ShellsLeftOut(ctx context.Context, staged []diff.Change) ([]string, error) {
	isSource := func(c diff.Change) bool {
		// The user's own skills stand among the shells of .agents/skills/.
		isOwnSkill := strings.HasPrefix(c.Path, agents.SkillsDir+"/") && c.New.Exists() && !isAsSynced(os.DirFS(state.Repo.Root), c.Path)
		return isOwnSkill || strings.HasPrefix(c.Path, ".agents/") && c.Path != reconcile.ManifestPath && !aitool.IsSynced(c.Path)
	}
	if !slices.ContainsFunc(staged, isSource) {
		return nil, nil
	}
	work, err := state.Repo.WorkTree(ctx)
	if err != nil {
		return nil, err
	}
	unstaged, err := state.Repo.Changes(ctx, state.Tree.ID, work)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(unstaged, isSource) {
		return nil, nil // the shells on disk are for other texts than the staged ones
	}
	var paths []string
	for _, change := range unstaged {
		if aitool.IsSynced(change.Path) && isAsSynced(state.Repo.Tree(ctx, work), change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths, nil
}
