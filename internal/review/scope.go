package review

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"parecer/internal/diff"
	"parecer/internal/record"
)

// findScope works out what the round is about, and whether a round is due.
func (j *job) findScope(ctx context.Context) (due bool, err error) {
	state := j.State
	switch j.Kind {
	case record.Plan:
		return true, nil
	case record.Final:
		j.from, j.scope = state.Base, state.Content.Changes
		return true, nil
	}
	if round, err := state.Reviewed(ctx); round != nil || err != nil {
		return false, err
	}
	if j.from, err = state.LastReviewed(ctx); err != nil {
		return false, err
	}
	content, err := state.Between(ctx, j.from, state.Tree.ID)
	j.scope = content.Changes
	if j.Kind == record.Tests {
		j.scope = slices.DeleteFunc(j.scope, func(c diff.Change) bool { return !diff.IsTest(c.Path) })
		return len(j.scope) > 0, err
	}
	// Even an empty scope needs its round here, since none matches the content.
	return true, err
}

func ignoreAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
