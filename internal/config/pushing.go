package config

import (
	"regexp"
	"strconv"
	"strings"

	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
)

// AfterReview says what a plain "git push" does once its hook has committed a round's records.
type AfterReview string

// The values of gate.after_review.
const (
	AfterPush AfterReview = "push" // the same push sends them
	AfterStop AfterReview = "stop" // the user pushes again
)

// DefaultBranch is gate.branch where the key is absent.
const DefaultBranch = "{issue}-{slug}"

// BranchName is the name that gate.branch gives a story's branch.
func (g Gate) BranchName(issue int, slug string) string {
	return strings.NewReplacer("{issue}", strconv.Itoa(issue), "{slug}", slug).Replace(g.Branch)
}

// StoryName reads a name that gate.branch gave as "ISSUE-SLUG", by which its folder is found. Any other name stays as it is.
func (g Gate) StoryName(branchName string) string {
	if g.Branch == DefaultBranch || !strings.Contains(g.Branch, "{issue}") {
		return branchName
	}
	groups := strings.NewReplacer(`\{issue\}`, `(?P<issue>[0-9]+)`, `\{slug\}`, `(?P<slug>[^/]+)`)
	pattern, err := regexp.Compile("^" + groups.Replace(regexp.QuoteMeta(g.Branch)) + "$")
	if err != nil {
		return branchName
	}
	match := pattern.FindStringSubmatchIndex(branchName)
	if match == nil {
		return branchName
	}
	return strings.TrimSuffix(string(pattern.ExpandString(nil, "${issue}-${slug}", branchName, match)), "-")
}

// Issue reads the number of the issue that a branch is for.
func (g Gate) Issue(branchName string) (int, bool) { return spec.Issue(g.StoryName(branchName)) }

// CheckBranch refuses a value that gate.branch may not have.
func CheckBranch(pattern string) error {
	if namesBranches(pattern) {
		return nil
	}
	return msg.Usage(msg.ConfigBadBranch(pattern, "--branch"))
}

// namesBranches reports whether a pattern gives names that git takes, and from which a story's folder is found again.
func namesBranches(pattern string) bool {
	if pattern == DefaultBranch {
		return true // every hook checks the settings, and need not compile the expression below
	}
	const issue = 1234
	g := Gate{Branch: pattern}
	name := g.BranchName(issue, "2-factors-or-3") // a slug may start or end with digits
	found, _ := g.Issue(name)
	if found != issue {
		return false
	}
	refused := regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\{}]|\.\.|//|^[-./]|/\.|[./]$|\.lock(/|$)`)
	return !refused.MatchString(name)
}
