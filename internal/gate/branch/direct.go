package branch

import (
	"context"

	"parecer/internal/text/diff"
)

// Refuses reports whether the checked-out branch is protected, and would take no direct commit of these files.
func (p *Project) Refuses(ctx context.Context, files []string) (bool, error) {
	branchName, head, err := p.Head(ctx)
	if err != nil {
		return false, err
	}
	if head == "" || !p.IsProtected(branchName) { // a repository's first commit may hold anything
		return false, nil
	}
	starting, err := p.Starting(ctx)
	if err != nil {
		return false, err
	}
	paths, err := p.PathsAt(ctx, head)
	if err != nil {
		return false, err
	}
	changes := make([]diff.Change, len(files))
	for i, file := range files {
		changes[i].Path = file
	}
	return !paths.FitsProtected(changes, starting), nil
}
