package review

import (
	"context"
	"errors"
	"math"
	"slices"

	"parecer/internal/gate/due"
	"parecer/internal/gate/unread"
	"parecer/internal/review/panel"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
)

// smallerScope gives the whole branch where that is less to read than what is new since
// the last round, as it is after a commit that removes a cache which an earlier one added.
func (b *Brief) smallerScope(ctx context.Context, recent due.Scope, marks *panel.Marks) (due.Scope, error) {
	whole := due.WholeBranch(b.state)
	onlyRecent := without(recent, whole)
	if len(onlyRecent.Changes) == 0 {
		return recent, nil // the whole branch has all of it, and perhaps more
	}
	recentSize, byHand, err := b.sizeToRead(ctx, onlyRecent, marks)
	if err != nil || byHand {
		// Beside the branch's earlier work, that edit would pass unread.
		return recent, err
	}
	wholeSize, _, err := b.sizeToRead(ctx, without(whole, recent), marks)
	if err != nil || wholeSize >= recentSize {
		return recent, err
	}
	return whole, nil
}

// without leaves out of a scope the changes that another has too.
func without(scope, other due.Scope) due.Scope {
	shared := map[diff.Change]bool{}
	for _, change := range other.Changes {
		shared[change] = true
	}
	scope.Changes = slices.DeleteFunc(slices.Clone(scope.Changes), func(c diff.Change) bool { return shared[c] })
	return scope
}

// sizeToRead is the size of the patch that reviewers would get for a scope, in bytes.
// byHand says that generated files were edited, with no change to a source to explain it.
func (b *Brief) sizeToRead(ctx context.Context, scope due.Scope, marks *panel.Marks) (size int, byHand bool, err error) {
	selected, err := unread.Select(ctx, b.state.Repo, b.state.Paths, scope.Changes, marks)
	if err != nil {
		return 0, false, err
	}
	byHand = selected.OnlyGenerated && slices.ContainsFunc(selected.Sent, func(c diff.Change) bool { return c.New.Exists() })
	files, err := patchOf(ctx, b.state, scope.From, selected.Sent)
	if errors.Is(err, proc.ErrOutputLimit) {
		return math.MaxInt, byHand, nil
	}
	for _, file := range files {
		size += file.Size()
	}
	return size, byHand, err
}
