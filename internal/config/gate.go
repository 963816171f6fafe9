package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/record"
	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
)

// Gate is the [gate] table.
type Gate struct {
	Trunk       string          `toml:"trunk"`
	Remote      string          `toml:"remote"` // whose trunk is the base
	Protected   Globs           `toml:"protected"`
	RequireSpec bool            `toml:"require_spec"`
	NoSpec      Globs           `toml:"no_spec"`
	Exempt      Globs           `toml:"exempt"`
	Drafts      Globs           `toml:"drafts"`
	BlockOn     record.Severity `toml:"block_on"`
	Independent Independence    `toml:"independent"`
	Waivers     bool            `toml:"waivers"`
	PreCommit   CommitMode      `toml:"pre_commit"`
	PrePush     PushMode        `toml:"pre_push"`

	WithoutParecer WithoutParecer `toml:"without_parecer"`
	AfterReview    AfterReview    `toml:"after_review"`
	RecordsBranch  string         `toml:"records_branch"` // "" where records are committed with the code
	RecordMessage  string         `toml:"record_message"` // "" for the one of the project's language
	DraftPush      bool           `toml:"draft_push"`
	Branch         string         `toml:"branch"`
}

// Independence says how much a reviewer of another family matters.
type Independence string

// The values of gate.independent.
const (
	Prefer  Independence = "prefer"
	Require Independence = "require"
)

// CommitMode says which commits are reviewed.
type CommitMode string

// The values of gate.pre_commit.
const (
	CommitTasks  CommitMode = "tasks"
	CommitAlways CommitMode = "always"
	CommitChecks CommitMode = "checks"
)

// PushMode says whether pre-push may call a model.
type PushMode string

// The values of gate.pre_push.
const (
	PushReview PushMode = "review"
	PushCheck  PushMode = "check"
)

// WithoutParecer says what the committed hook lines do in a clone where init never ran.
type WithoutParecer string

// The values of gate.without_parecer.
const (
	BlockWithout WithoutParecer = "block"
	WarnWithout  WithoutParecer = "warn"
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

// DefaultRecordsBranch is the gate.records_branch that the review preset writes.
const DefaultRecordsBranch = "parecer/reviews"

// CheckRecordsBranch refuses a name that "init --records-branch" may not give.
func (g Gate) CheckRecordsBranch() error {
	if g.canHoldRecords() {
		return nil
	}
	return msg.Usage(msg.ConfigBadRecordsBranch(g.RecordsBranch, "--records-branch"))
}

// canHoldRecords reports whether gate.records_branch is empty, or a plain name that git takes and that is no branch for work.
func (g Gate) canHoldRecords() bool {
	name := g.RecordsBranch
	isBadPart := func(part string) bool {
		const plain = "abcdefghijklmnopqrstuvwxyz0123456789._-"
		return part == "" || strings.Trim(strings.ToLower(part), plain) != "" || strings.ContainsAny(part[:1], ".-") ||
			strings.Contains(part, "..") || strings.HasSuffix(part, ".") || strings.HasSuffix(part, ".lock")
	}
	isWorkBranch := name == "HEAD" || strings.EqualFold(name, g.Trunk) || g.Protected.Match(name)
	return name == "" || !isWorkBranch && !slices.ContainsFunc(strings.Split(name, "/"), isBadPart)
}

// CommitMessage is the message of a commit that parecer makes. Where the project
// sets gate.record_message, that is the subject, and the usual one says below it what the commit is.
func (g Gate) CommitMessage(usual string) string {
	if subject := strings.TrimSpace(g.RecordMessage); subject != "" && subject != usual {
		return subject + "\n\n" + usual
	}
	return usual
}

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
