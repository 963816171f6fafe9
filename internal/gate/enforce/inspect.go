package enforce

import (
	"context"

	"parecer/internal/gate/branch"
	"parecer/internal/sys/git"
)

// Inspect lets a caller read a range as Verify sees it. The state is valid only until read returns.
func Inspect(ctx context.Context, repo *git.Repo, r Range, read func(branch.State) error) error {
	view, err := repo.Isolated(ctx)
	if err != nil {
		return err
	}
	defer view.Close()
	state, _, err := r.view(ctx, repo, view)
	if err != nil {
		return err
	}
	return read(state)
}
