package git

import (
	"context"
	"errors"
	"strings"

	"parecer/internal/text/diff"
)

// Starting a process is most of a hook's time, above all on Windows. So small questions
// about trees and commits are answered through the cat-file that is running already.
// Past a budget of objects, one git process is the faster way, and gets the question.
const (
	treeBudget   = 512
	commitBudget = 128
)

var errAskGit = errors.New("a git process answers this better")

// comparison finds what "git diff-tree -r --raw --no-renames" would, in the same order.
type comparison struct {
	repo    *Repo
	read    int
	changes []diff.Change
}

func (c *comparison) trees(ctx context.Context, dir string, from, to ID) error {
	before, err := c.list(ctx, from)
	if err != nil {
		return err
	}
	after, err := c.list(ctx, to)
	if err != nil {
		return err
	}
	c.readAhead(ctx, before, after)
	for len(before)+len(after) > 0 {
		var was, is Entry // the zero Entry is a name that one side lacks
		switch order := compareFirst(before, after); {
		case order < 0:
			was, before = before[0], before[1:]
		case order > 0:
			is, after = after[0], after[1:]
		default:
			was, is, before, after = before[0], after[0], before[1:], after[1:]
		}
		if err := c.entry(ctx, dir, was, is); err != nil {
			return err
		}
	}
	return nil
}

// readAhead asks at once for the folders that a tree has gained, such as a long branch's rounds.
func (c *comparison) readAhead(ctx context.Context, before, after []Entry) {
	const few = 4
	if gained := len(after) - len(before); gained <= few || gained > treeBudget {
		return
	}
	had := map[ID]bool{}
	for _, entry := range before {
		had[entry.ID] = true
	}
	var folders []ID
	for _, entry := range after {
		if entry.IsDir() && !had[entry.ID] {
			folders = append(folders, entry.ID)
		}
	}
	c.repo.keepObjects(ctx, folders)
}

func (c *comparison) entry(ctx context.Context, dir string, was, is Entry) error {
	if was == is {
		return nil
	}
	name := dir + max(was.Name, is.Name)
	if was.IsDir() || is.IsDir() {
		return c.trees(ctx, name+"/", was.ID, is.ID)
	}
	for _, side := range []Entry{was, is} {
		if !hasUsualMode(side) {
			return errAskGit // git maps the odd modes of old trees to the usual ones
		}
	}
	c.changes = append(c.changes, diff.Change{
		Path: name, Old: diff.Version{Mode: was.Mode, ID: string(was.ID)}, New: diff.Version{Mode: is.Mode, ID: string(is.ID)},
	})
	return nil
}

func hasUsualMode(e Entry) bool {
	return e.Mode == "" || e.Mode == "100644" || e.Mode == "100755" || e.Mode == "120000" || e.Mode == "160000"
}

func (c *comparison) list(ctx context.Context, tree ID) ([]Entry, error) {
	if tree == "" {
		return nil, nil
	}
	c.read++
	if c.read > treeBudget {
		return nil, errAskGit
	}
	return c.repo.entries(ctx, tree)
}

// compareFirst orders the heads of two trees' lists as git does: a folder sorts as its name with a slash.
func compareFirst(a, b []Entry) int {
	switch {
	case len(a) == 0:
		return 1
	case len(b) == 0:
		return -1
	case a[0] == b[0]:
		return 0
	}
	return strings.Compare(a[0].sortName(), b[0].sortName())
}

func (e Entry) sortName() string {
	if e.IsDir() {
		return e.Name + "/"
	}
	return e.Name
}
