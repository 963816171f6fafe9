package spec

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/text/msg"
)

// Folder is one entry of specs/.
type Folder struct {
	Name    string
	HasSpec bool
}

// FolderOf names a branch's folder under specs/, which may not exist yet.
// noSpec says that the branch is of a kind that has no spec.
func FolderOf(branch string, noSpec bool, folders []Folder) (string, error) {
	if branch == "" {
		return "", msg.Usage(msg.FolderNoBranch())
	}
	segment := path.Base(branch)
	if slices.ContainsFunc(folders, func(f Folder) bool { return f.Name == segment }) {
		return segment, nil
	}
	var stories []string
	if issue, ok := Issue(segment); ok && !noSpec {
		for _, f := range folders {
			if n, _ := Issue(f.Name); f.HasSpec && n == issue {
				stories = append(stories, f.Name)
			}
		}
	}
	switch len(stories) {
	case 0:
		digits, rest := cutIssue(segment)
		return cmp.Or(digits, "000") + "-" + Slug(rest), nil
	case 1:
		return stories[0], nil
	}
	slices.Sort(stories)
	return "", msg.Usage(msg.FolderAmbiguous(branch, stories[0], "specs/"+strings.Join(stories, ", specs/")))
}

// Issue reads the issue number that starts a folder's name or a branch's last segment.
func Issue(branchOrFolder string) (int, bool) {
	digits, _ := cutIssue(path.Base(branchOrFolder))
	n, err := strconv.Atoi(digits)
	if err != nil {
		return 0, false
	}
	return n, n > 0 // "000" is the folder of work with no issue
}

// cutIssue splits "12-login", "issue-12-login" or "#12_login" after the number.
func cutIssue(name string) (digits, rest string) {
	numbered := strings.TrimLeft(strings.TrimPrefix(strings.ToLower(name), "issue"), "#-_")
	rest = strings.TrimLeft(numbered, "0123456789")
	if rest == numbered || rest != "" && rest[0] != '-' && rest[0] != '_' {
		return "", name
	}
	return strings.TrimSuffix(numbered, rest), rest
}
