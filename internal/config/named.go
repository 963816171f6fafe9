package config

import (
	"maps"
	"slices"
)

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

// Setting is a key with a value, written in TOML.
type Setting struct{ Key, Value string }
