package git

import (
	"context"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Ignore is the lines of a root .gitignore.
type Ignore []ignoreRule

type ignoreRule struct {
	line    string
	pattern gitignore.Pattern
}

// ParseIgnore reads the decoded text of a root .gitignore.
func ParseIgnore(text string) Ignore { return parseIgnore(text, nil) }

func parseIgnore(text string, folder []string) Ignore {
	var rules Ignore
	for line := range strings.SplitSeq(text, "\n") {
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			rules = append(rules, ignoreRule{line, gitignore.ParsePattern(line, folder)})
		}
	}
	return rules
}

// Hides gives the line that ignores a file, which need not exist. As in git,
// nothing brings back a file whose folder is ignored.
func (rules Ignore) Hides(file string) (line string, hidden bool) {
	parts := strings.Split(file, "/")
	for n := 1; n <= len(parts); n++ {
		for _, rule := range slices.Backward(rules) {
			result := rule.pattern.Match(parts[:n], n < len(parts))
			if result == gitignore.Exclude {
				return rule.line, true
			}
			if result == gitignore.Include {
				break
			}
		}
	}
	return "", false
}

// Hidden is a path that git ignores, with the line that says so and the file that has it.
type Hidden struct{ Path, Line, File string }

// Ignored asks git which paths of the work tree at root it would never add. That
// takes in the user's global ignore file. Outside a repository there are none.
func Ignored(ctx context.Context, root string, paths []string) []Hidden {
	r := inFolder(root)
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
	return inFolder(root).IgnoredEntries(ctx)
}
