package git

import (
	"strings"
)

// Paths lists every file, link and submodule of the tree, with one process.
func (t Tree) Paths() ([]string, error) {
	result, err := t.repo.run(t.ctx, call{args: []string{"ls-tree", "-r", "-z", "--name-only", "--full-tree", string(t.ID)}})
	return strings.FieldsFunc(string(result.Stdout), func(c rune) bool { return c == 0 }), err
}
