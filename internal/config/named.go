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

// NamedBackends lists where code may be sent: review.backends, then those that a reviewer is pinned to.
func (c Config) NamedBackends() []string {
	names := slices.Clone(c.Review.Backends)
	for _, reviewer := range slices.Sorted(maps.Keys(c.Reviewers)) {
		for _, name := range c.Reviewers[reviewer].Backends {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Setting is a key with a value, written in TOML.
type Setting struct{ Key, Value string }
