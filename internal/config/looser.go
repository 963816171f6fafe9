package config

import (
	"fmt"
	"slices"
	"strings"
)

// Looser lists, each as "key = value", the settings that let through more than strict's do.
// A branch that is no longer protected counts only if it is among branchNames.
func (c Config) Looser(strict Config, branchNames []string) []string {
	var found []string
	note := func(looser bool, key string, value any) {
		if looser {
			found = append(found, fmt.Sprintf("%s = %v", key, value))
		}
	}
	gained := func(key string, now, before Globs) {
		for _, pattern := range now.beyond(before) {
			found = append(found, fmt.Sprintf("%s + %q", key, pattern))
		}
	}
	lost := func(key string, now, before []string) {
		for _, name := range before {
			if !slices.ContainsFunc(now, func(other string) bool { return SameRole(name, other) }) {
				found = append(found, fmt.Sprintf("%s - %q", key, name))
			}
		}
	}
	g, s := c.Gate, strict.Gate
	note(g.BlockOn > s.BlockOn, "gate.block_on", strings.ToLower(g.BlockOn.String()))
	note(!g.RequireSpec && s.RequireSpec, "gate.require_spec", false)
	note(g.Independent != Require && s.Independent == Require, "gate.independent", g.Independent)
	note(g.Waivers && !s.Waivers, "gate.waivers", true)
	note(g.DraftPush && !s.DraftPush, "gate.draft_push", true)
	note(g.WithoutParecer == WarnWithout && s.WithoutParecer != WarnWithout, "gate.without_parecer", g.WithoutParecer)
	modes := []CommitMode{CommitAlways, CommitTasks, CommitChecks}
	note(slices.Index(modes, g.PreCommit) > slices.Index(modes, s.PreCommit), "gate.pre_commit", g.PreCommit)
	note(c.Review.Rounds.Code > strict.Review.Rounds.Code, "review.rounds.code", c.Review.Rounds.Code)
	note(c.Review.Challenge && !strict.Review.Challenge, "review.challenge", true)
	// Each project has a test command of its own, so only one that cannot fail is known to be looser.
	note(cannotFail(c.Project.Test) && !cannotFail(strict.Project.Test), "project.test", fmt.Sprintf("%q", c.Project.Test))

	gained("gate.exempt", g.Exempt, s.Exempt)
	gained("gate.drafts", g.Drafts, s.Drafts)
	if s.RequireSpec {
		gained("gate.no_spec", g.NoSpec, s.NoSpec)
	}
	gained("review.skip", c.Review.Skip, strict.Review.Skip)
	for _, rule := range strict.Paths {
		if !slices.ContainsFunc(c.Paths, rule.isKeptBy) {
			found = append(found, fmt.Sprintf("paths - %q", strings.Join(rule.Match, ", ")))
		}
	}
	protected := func(by Globs) []string {
		return slices.DeleteFunc(slices.Clone(branchNames), func(name string) bool { return !by.Match(name) })
	}
	lost("gate.protected", protected(g.Protected), protected(s.Protected))
	lost("review.change", c.Review.Change, strict.Review.Change)
	lost("review.final", c.Review.Final, strict.Review.Final)
	return found
}

// beyond lists the patterns that may match a name which the others do not.
func (g Globs) beyond(others Globs) Globs {
	return slices.DeleteFunc(slices.Clone(g), func(pattern string) bool {
		// A plain name adds nothing if another pattern matches it. We cannot tell whether one pattern with wildcards includes another.
		return slices.Contains(others, pattern) || !strings.ContainsAny(pattern, `*?[{\`) && others.Match(pattern)
	})
}

// Tightened is c with the stricter of its own and the base's value for each key that decides what may be pushed.
func (c Config) Tightened(base Config) Config {
	g, b := &c.Gate, base.Gate
	g.BlockOn, g.Waivers = min(g.BlockOn, b.BlockOn), g.Waivers && b.Waivers
	g.Protected = slices.Concat(g.Protected, b.Protected.beyond(g.Protected))
	if b.Independent == Require {
		g.Independent = Require
	}
	if b.RequireSpec && (!g.RequireSpec || len(g.NoSpec.beyond(b.NoSpec)) > 0) {
		g.RequireSpec, g.NoSpec = true, b.NoSpec
	}
	if len(g.Drafts.beyond(b.Drafts)) > 0 {
		g.Drafts = b.Drafts
	}
	if len(c.Review.Final) == 0 {
		c.Review.Final = base.Review.Final
	}
	return c
}

// isKeptBy reports whether another rule asks at least as much, of at least the same files.
func (r PathRule) isKeptBy(other PathRule) bool {
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
	}
	tests := r.Test == "" || other.Test != "" && !cannotFail(other.Test)
	return tests && within(r.Match, other.Match) && within(r.Reviewers, other.Reviewers)
}

// cannotFail recognises a test command that always succeeds, such as "true" or "npm test || true".
func cannotFail(command string) bool {
	command = strings.Join(strings.Fields(command), " ")
	onlyEchoes := strings.HasPrefix(command+" ", "echo ") && !strings.ContainsAny(command, "&|;")
	return onlyEchoes || slices.ContainsFunc([]string{"true", ":", "exit 0"}, func(success string) bool {
		return command == success || strings.HasSuffix(command, "|| "+success) || strings.HasSuffix(command, "; "+success)
	})
}

// SameRole reports whether two names are one role, perhaps in two languages.
func SameRole(a, b string) bool {
	en, pt := Roles(English), Roles(Portuguese)
	for _, pair := range [][]string{{en.Conformance, pt.Conformance}, {en.Code, pt.Code}, {en.Auditor, pt.Auditor}} {
		if slices.Contains(pair, a) && slices.Contains(pair, b) {
			return true
		}
	}
	return a == b
}
