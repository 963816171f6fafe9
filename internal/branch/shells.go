package branch

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/manifest"
	"parecer/internal/tool"
)

// IsUntouchedShell reports whether a file is just as sync wrote it. It is false on any doubt.
func IsUntouchedShell(tree fs.FS, file string) bool {
	if !tool.IsShell(file) {
		return false
	}
	data, readErr := disk.Read(tree, manifest.Path)
	record, parseErr := manifest.Parse(data)
	content, err := disk.Read(tree, file)
	return errors.Join(readErr, parseErr, err) == nil && record.Untouched(file, content)
}

// ShellsLeftOut lists the shells that sync wrote for the staged changes to .agents/, and that are not staged with them.
func (state *State) ShellsLeftOut(ctx context.Context, staged []diff.Change) ([]string, error) {
	isSource := func(c diff.Change) bool {
		return strings.HasPrefix(c.Path, ".agents/") && c.Path != manifest.Path && !tool.IsShell(c.Path)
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
		if IsUntouchedShell(state.Repo.Tree(ctx, work), change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths, nil
}
