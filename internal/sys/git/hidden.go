package git

import (
	"context"
	"os"
	"slices"
	"strings"
)

// Hidden is a path that git ignores, with the line that says so and the file that has it.
type Hidden struct{ Path, Line, File string }

// Ignored asks git which paths of the work tree at root it would never add. That
// takes in the user's global ignore file. Outside a repository there are none.
func Ignored(ctx context.Context, root string, paths []string) []Hidden {
	r := &Repo{Root: root, env: slices.DeleteFunc(os.Environ(), locatesRepository)}
	ask := func(paths []string, flags ...string) []Hidden {
		args := append([]string{"check-ignore", "--verbose", "-z", "--stdin"}, flags...)
		result, _ := r.run(ctx, call{args: args, stdin: strings.NewReader(strings.Join(paths, "\x00"))})
		var all []Hidden
		for fields := range slices.Chunk(strings.Split(string(result.Stdout), "\x00"), 4) {
			// git also names the line that brings a path back.
			if len(fields) == 4 && !strings.HasPrefix(fields[2], "!") {
				all = append(all, Hidden{File: fields[0], Line: fields[2], Path: fields[3]})
			}
		}
		return all
	}
	// Reading a large index is slow, so it is asked only whether the matches are tracked already.
	var matches []string
	for _, hidden := range ask(paths, "--no-index") {
		matches = append(matches, hidden.Path)
	}
	if len(matches) == 0 {
		return nil
	}
	return ask(matches)
}

// IgnoredFiles is [Repo.IgnoredEntries] for the work tree at root.
func IgnoredFiles(ctx context.Context, root string) ([]string, error) {
	return (&Repo{Root: root, env: slices.DeleteFunc(os.Environ(), locatesRepository)}).IgnoredEntries(ctx)
}
