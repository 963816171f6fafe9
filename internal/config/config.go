// Package config reads a project's settings, and edits them without disturbing their layout.
//
// [Load] reads .agents/config.toml over the defaults, checks it, and applies the person's config.local.toml. [Set] and [Merge]
// change the text of such a file. [ParseDocument] reads the header of a Markdown file in .agents/.
package config

import (
	"maps"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"parecer/internal/record"
)

// Where the settings live, from the project's root.
const (
	Path      = ".agents/config.toml"
	LocalPath = ".agents/config.local.toml"
)

// Format is the newest version of config.toml that this release reads.
const Format = 1

// Language is the language of templates, messages and verdicts.
type Language string

// The languages.
const (
	English    Language = "en"
	Portuguese Language = "pt-BR"
)

// Config is config.toml, with defaults filled in.
type Config struct {
	Format    int                 `toml:"format"`
	Language  Language            `toml:"language"`
	Tools     []string            `toml:"tools"`
	Writers   []string            `toml:"writers"`
	Author    string              `toml:"author"`
	Project   Project             `toml:"project"`
	Gate      Gate                `toml:"gate"`
	Review    Review              `toml:"review"`
	Reviewers map[string]Reviewer `toml:"reviewers"`
	Backends  map[string]Backend  `toml:"backends"`
	Paths     []PathRule          `toml:"paths"`
	CI        CI                  `toml:"ci"`

	// Uninitialised marks the settings of a clone where init never ran. None of their commands may run.
	Uninitialised bool `toml:"-"`
}

// Project is the [project] table.
type Project struct {
	Test string `toml:"test"`
}

// Globs is a list of patterns over slash paths or branch names.
type Globs []string

// Match reports whether any pattern matches.
func (g Globs) Match(name string) bool {
	return slices.ContainsFunc(g, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}

// Review is the [review] table.
type Review struct {
	Backends []string      `toml:"backends"`
	Change   []string      `toml:"change"`
	Final    []string      `toml:"final"`
	Plan     []string      `toml:"plan"`
	Tests    []string      `toml:"tests"`
	Timeout  time.Duration `toml:"timeout"`
	Parallel int           `toml:"parallel"`
	Spread   bool          `toml:"spread"`
	Skip     Globs         `toml:"skip"` // generated files, whose text is not sent
	Rounds   Rounds        `toml:"rounds"`

	Background bool `toml:"background"` // ask the reviewers after each commit, in a detached process
	Challenge  bool `toml:"challenge"`  // have new blocking findings checked by a second call; only the base's value counts
}

// Rounds says how many rounds of each kind may fail in a row before a person must decide.
type Rounds struct {
	Code  int `toml:"code"`
	Tests int `toml:"tests"`
	Plan  int `toml:"plan"`
}

// For gives the reviewers of a kind of round and its cap.
func (r Review) For(kind record.Kind) (roles []string, limit int) {
	switch kind {
	case record.Final:
		return r.Final, r.Rounds.Code
	case record.Plan:
		return r.Plan, r.Rounds.Plan
	case record.Tests:
		return r.Tests, r.Rounds.Tests
	default:
		return r.Change, r.Rounds.Code
	}
}

// Reviewer is a [reviewers.NAME] table.
type Reviewer struct {
	Backends []string `toml:"backends"`
}

// Backend is a [backends.NAME] table.
type Backend struct {
	Command  []string `toml:"command"`
	BaseURL  string   `toml:"base_url"`
	Model    string   `toml:"model"`
	KeyEnv   string   `toml:"key_env"`
	Family   string   `toml:"family"`
	MaxInput int      `toml:"max_input"`

	// An endpoint's limits. Zero leaves the default of a known service, else no limit.
	RequestsPerMinute int `toml:"requests_per_minute"`
	TokensPerMinute   int `toml:"tokens_per_minute"`
	Parallel          int `toml:"parallel"`
	MaxOutput         int `toml:"max_output"` // in tokens

	// Lookups is the most further requests in which an endpoint may ask for files, for one reviewer. nil leaves the default.
	Lookups *int `toml:"lookups"`

	// What the person has not agreed to in this clone. Package consent sets these.
	Withheld       bool `toml:"-"` // its command or address is not to be used
	KeyEnvWithheld bool `toml:"-"` // its variable is not to be sent
}

// RoleNames are the names of the five roles in one language.
type RoleNames struct{ Implementer, Conformance, Code, Auditor, Tutor string }

// Roles gives the role names of a language.
func Roles(language Language) RoleNames {
	if language == Portuguese {
		return RoleNames{"implementador", "revisor-conformidade", "revisor-codigo", "auditor-final", "tutor"}
	}
	return RoleNames{"implementer", "conformance-reviewer", "code-reviewer", "final-auditor", "tutor"}
}

// Default is the course preset, which is also the value of every key left out.
func Default(language Language) Config {
	roles := Roles(language)
	return Config{
		Format:   Format,
		Language: language,
		Tools:    []string{"claude", "opencode"},
		Writers:  []string{roles.Implementer},
		Gate: Gate{
			Trunk:       "main",
			Protected:   Globs{"main", "develop"},
			RequireSpec: true,
			NoSpec:      Globs{"fix/**", "chore/**", "docs/**"},
			Exempt:      Globs{"docs/**/*.md"},
			BlockOn:     record.High,
			Independent: Prefer,
			Waivers:     true,
			PreCommit:   CommitTasks,
			PrePush:     PushReview,

			WithoutParecer: BlockWithout,
			AfterReview:    AfterPush,
			DraftPush:      true,
			Branch:         DefaultBranch,
		},
		Review: Review{
			Backends: []string{"claude", "codex"},
			Change:   []string{roles.Conformance, roles.Code},
			Final:    []string{roles.Auditor},
			Plan:     []string{"plan"},
			Tests:    []string{"tests"},
			Timeout:  540 * time.Second,
			Parallel: 8,
			Rounds:   Rounds{Code: 3, Tests: 1, Plan: 3},
		},
	}
}

// Initial is what init writes for a new project. It exempts more files than Default. Default cannot do the same,
// since that would let more through in every project whose settings leave the key out.
func Initial(language Language) Config {
	cfg := Default(language)
	cfg.Gate.Exempt = append(cfg.Gate.Exempt, "README.md", "docs/**/*.{png,jpg,jpeg,gif,webp,svg}")
	return cfg
}

// NamedReviewers lists, in order, every reviewer that the settings name.
func (c Config) NamedReviewers() []string {
	r := c.Review
	names := slices.Concat(r.Change, r.Final, r.Plan, r.Tests, slices.Collect(maps.Keys(c.Reviewers)))
	for _, rule := range c.Paths {
		names = append(names, rule.Reviewers...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// CI is the [ci] table.
type CI struct {
	Source string `toml:"source"` // the git URL that CI builds parecer from
	Binary string `toml:"binary"` // the URL of a Linux archive, which CI downloads instead
	SHA256 string `toml:"sha256"` // of that archive
	Review bool   `toml:"review"` // whether CI runs the round that a branch lacks
}
