package git

import (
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
