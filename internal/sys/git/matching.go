package git

import (
	"context"
	"strings"
)

// Matching lists the files, tracked or not, that match one of these glob patterns and that git does not ignore.
func (r *Repo) Matching(ctx context.Context, globs ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}
	for _, glob := range globs {
		args = append(args, ":(glob)"+glob)
	}
	out, err := r.output(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}
