package git

import (
	"context"
	"os"
	"slices"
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

// Mentioning lists the text files of the work tree at root that hold one of these strings, and that git does not ignore.
// Outside a repository there are none.
func Mentioning(ctx context.Context, root string, texts []string) []string {
	r := &Repo{Root: root, env: slices.DeleteFunc(os.Environ(), locatesRepository)}
	args := []string{"grep", "--untracked", "--no-color", "-I", "-l", "-z", "-F"}
	for _, text := range texts {
		args = append(args, "-e", text)
	}
	out, _, _ := r.ask(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}
