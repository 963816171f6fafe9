package config

import (
	"errors"
	"slices"

	"parecer/internal/record"
)

// PathRule is a [[paths]] table: the further test and reviewers that a change needs when it touches some files.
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
// [[paths]] take part only in the round of a change or a task, since that is the one which reads each line.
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
