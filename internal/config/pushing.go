package config

import (
	"regexp"
	"strconv"
	"strings"

	"parecer/internal/msg"
	"parecer/internal/spec"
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
	name := Gate{Branch: pattern}.BranchName(issue, "slug")
	found, _ := spec.Issue(name)
	if found != issue {
		return false
	}
	refused := regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\{}]|\.\.|//|^[-./]|/\.|[./]$|\.lock(/|$)`)
	return !refused.MatchString(name)
}
