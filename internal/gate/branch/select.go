package branch

import (
	"context"

	"parecer/internal/gate/unread"
	"parecer/internal/review/panel"
	"parecer/internal/text/diff"
)

// Select sorts the changes of a round into those that are sent and those that pass unread.
func (state *State) Select(ctx context.Context, changes []diff.Change, marks *panel.Marks) (unread.Selection, error) {
	return unread.Select(ctx, state.Repo, state.Paths, changes, marks)
}
