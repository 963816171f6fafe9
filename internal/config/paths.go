package config

import (
	"cmp"
	"errors"
	"slices"

	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// PathRule is a [[paths]] table: what a change needs besides, when it touches some files.
type PathRule struct {
	Match     Patterns `toml:"match"`
	Test      string   `toml:"test"`
	Reviewers []string `toml:"reviewers"`
}

// Patterns is a list of globs, or a single one.
type Patterns Globs

// UnmarshalTOML accepts both spellings.
func (p *Patterns) UnmarshalTOML(value any) error {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		pattern, isText := item.(string)
		if !isText {
			return errors.New(`expected a pattern such as "backend/**", or a list of them`)
		}
		*p = append(*p, pattern)
	}
	return nil
}

// Touched gives the [[paths]] tables that match any of the files.
func (c Config) Touched(files []string) []PathRule {
	return slices.DeleteFunc(slices.Clone(c.Paths), func(rule PathRule) bool {
		return !slices.ContainsFunc(files, Globs(rule.Match).Match)
	})
}

// Reviewing names the reviewers of a kind of round on these files. Those of
// [[paths]] join a change or a task, which is where each line is read.
func (c Config) Reviewing(kind record.Kind, files []string) []string {
	names, _ := c.Review.For(kind)
	names = slices.Clone(names)
	if kind.Series() == record.Change {
		for _, rule := range c.Touched(files) {
			names = append(names, rule.Reviewers...)
		}
	}
	return names
}

func (c *Config) checkPaths(file source) error {
	err := file.need("review.skip", c.Review.Skip.valid(), msg.ConfigBadGlob)
	for _, rule := range c.Paths {
		err = cmp.Or(err,
			file.need("paths.match", len(rule.Match) > 0 && !slices.Contains(rule.Match, ""), msg.ConfigEmpty),
			file.need("paths.match", Globs(rule.Match).valid(), msg.ConfigBadGlob),
		)
	}
	return err
}
