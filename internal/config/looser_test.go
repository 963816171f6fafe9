package config

import (
	"strings"
	"testing"
)

func TestLooserNamesWhatLetsMoreThrough(t *testing.T) {
	strict, err := Parse("[gate]\nwaivers = false\ndraft_push = false\nindependent = \"require\"\n[[paths]]\nmatch = \"api/**\"\ntest = \"make\"\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		want   string
		change func(*Config)
	}{
		{"", func(c *Config) {
			c.Gate.Exempt, c.Gate.PreCommit, c.Project.Test = Globs{"docs/a/b.md"}, CommitAlways, "npm test"
		}},
		{"", func(c *Config) { c.Review, c.Gate.Protected = Default(Portuguese).Review, Globs{"main"} }},
		{"gate.block_on = critical", func(c *Config) { c.Gate.BlockOn++ }},
		{"gate.require_spec = false", func(c *Config) { c.Gate.RequireSpec = false }},
		{"gate.independent = prefer", func(c *Config) { c.Gate.Independent = Prefer }},
		{"gate.waivers = true", func(c *Config) { c.Gate.Waivers = true }},
		{"gate.draft_push = true", func(c *Config) { c.Gate.DraftPush = true }},
		{"gate.pre_commit = checks", func(c *Config) { c.Gate.PreCommit = CommitChecks }},
		{"review.rounds.code = 9", func(c *Config) { c.Review.Rounds.Code = 9 }},
		{`project.test = "npm test || true"`, func(c *Config) { c.Project.Test = "npm test || true" }},
		{`gate.exempt + "docs/**"`, func(c *Config) { c.Gate.Exempt = Globs{"docs/**"} }},
		{`gate.no_spec + "feature/**"`, func(c *Config) { c.Gate.NoSpec = Globs{"fix/**", "feature/**"} }},
		{`gate.drafts + "**"`, func(c *Config) { c.Gate.Drafts = Globs{"**"} }},
		{`gate.protected - "main"`, func(c *Config) { c.Gate.Protected = nil }},
		{`review.change - "code-reviewer"`, func(c *Config) { c.Review.Change = c.Review.Change[:1] }},
		{`review.skip + "src/**"`, func(c *Config) { c.Review.Skip = Globs{"src/**"} }},
		{`paths - "api/**"`, func(c *Config) { c.Paths = nil }},
		{`review.final - "final-auditor"`, func(c *Config) { c.Review.Final = nil }},
	} {
		changed := strict
		c.change(&changed)
		if got := strings.Join(changed.Looser(strict, []string{"main", "12-login"}), ", "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
