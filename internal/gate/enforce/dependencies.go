package enforce

import (
	"context"
	"path"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// newDependencyFolders lists the dependency folders that some files lie in. A folder that the commit head already has, or that
// review.skip names, is in the project on purpose and is not listed.
func newDependencyFolders(ctx context.Context, p *branch.Project, head git.ID, files []string) (folders []string) {
	seen := map[string]bool{"": true}
	for _, file := range files {
		folder := gate.DependencyFolder(file)
		if seen[folder] {
			continue
		}
		seen[folder] = true
		if _, err := p.Repo.Tree(ctx, head).Find(folder); err != nil && !p.Config.Review.Skip.Match(file) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func pathsOf(changes []diff.Change) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// checkDependencies refuses a commit that brings a dependency folder.
func checkDependencies(ctx context.Context, state branch.State, changes []diff.Change) error {
	folders := newDependencyFolders(ctx, state.Project, state.Head, pathsOf(changes))
	if len(folders) == 0 {
		return nil
	}
	unstage := proc.CommandLine(slices.Concat([]string{"git", "rm", "-r", "-q", "-f", "--cached", "--"}, folders))
	return msg.Blocked(msg.SaveDependencies(unstage, folders[0], path.Base(folders[0])))
}
