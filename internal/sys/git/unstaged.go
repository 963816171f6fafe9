package git

import (
	"context"
	"strings"
)

// Unstaged lists the files whose edits the index lacks.
func (r *Repo) Unstaged(ctx context.Context) ([]string, error) {
	names, err := r.output(ctx, "diff-files", "--name-only", "--ignore-submodules", "-z")
	return strings.FieldsFunc(names, func(r rune) bool { return r == 0 }), err
}
