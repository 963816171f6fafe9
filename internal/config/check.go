package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"parecer/internal/text/msg"
)

// check refuses values that the types let through, and settles letter case.
func (c *Config) check(file source) error {
	for i, id := range c.Tools {
		c.Tools[i] = strings.ToLower(id)
	}
	g, r := &c.Gate, c.Review
	return cmp.Or(
		oneOf(file, "language", &c.Language, English, Portuguese),
		oneOf(file, "gate.independent", &g.Independent, Prefer, Require),
		oneOf(file, "gate.pre_commit", &g.PreCommit, CommitTasks, CommitAlways, CommitChecks),
		oneOf(file, "gate.pre_push", &g.PrePush, PushReview, PushCheck),
		oneOf(file, "gate.after_review", &g.AfterReview, AfterPush, AfterStop),
		file.need("gate.branch", namesBranches(g.Branch), msg.ConfigBadBranch),
		file.need("gate.records_branch", g.canHoldRecords(), msg.ConfigBadRecordsBranch),
		oneOf(file, "gate.without_parecer", &g.WithoutParecer, BlockWithout, WarnWithout),
		file.need("format", c.Format >= 1, msg.ConfigNotPositive),
		file.need("gate.trunk", g.Trunk != "", msg.ConfigEmpty),
		file.need("gate.protected", g.Protected.valid(), msg.ConfigBadGlob),
		file.need("gate.no_spec", g.NoSpec.valid(), msg.ConfigBadGlob),
		file.need("gate.exempt", g.Exempt.valid(), msg.ConfigBadGlob),
		file.need("gate.drafts", g.Drafts.valid(), msg.ConfigBadGlob),
		file.need("review.timeout", r.Timeout >= 10*time.Millisecond, msg.ConfigBadTimeout),
		file.need("review.parallel", r.Parallel > 0, msg.ConfigNotPositive),
		file.need("review.rounds", min(r.Rounds.Code, r.Rounds.Tests, r.Rounds.Plan) > 0, msg.ConfigNotPositive),
		c.checkBackends(file),
		c.checkPaths(file),
		c.CI.check(file),
	)
}

func (c *Config) checkBackends(file source) error {
	for _, name := range slices.Sorted(maps.Keys(c.Backends)) {
		b, key := c.Backends[name], "backends."+name
		if err := cmp.Or(
			file.need(key, b.Command == nil || b.BaseURL == "", msg.ConfigTwoTransports),
			file.need(key+".command", b.Command == nil || len(b.Command) > 0 && b.Command[0] != "", msg.ConfigEmpty),
			file.need(key+".max_input", b.MaxInput >= 0, msg.ConfigNotPositive),
			file.need(key+".requests_per_minute", b.RequestsPerMinute >= 0, msg.ConfigNotPositive),
			file.need(key+".tokens_per_minute", b.TokensPerMinute >= 0, msg.ConfigNotPositive),
			file.need(key+".parallel", b.Parallel >= 0, msg.ConfigNotPositive),
			file.need(key+".max_output", b.MaxOutput >= 0, msg.ConfigNotPositive),
			file.need(key+".lookups", b.Lookups == nil || *b.Lookups >= 0, msg.ConfigNotPositive),
		); err != nil {
			return err
		}
	}
	return nil
}

func (g Globs) valid() bool {
	return !slices.ContainsFunc(g, func(pattern string) bool { return !doublestar.ValidatePattern(pattern) })
}

func (s source) need(key string, ok bool, complaint func(key, place string) msg.Message) error {
	if ok {
		return nil
	}
	return msg.Usage(complaint(key, s.place(strings.Split(key, ".")...)))
}

func oneOf[T ~string](file source, key string, value *T, allowed ...T) error {
	names := make([]string, len(allowed))
	for i, candidate := range allowed {
		if strings.EqualFold(string(*value), string(candidate)) {
			*value = candidate
			return nil
		}
		names[i] = string(candidate)
	}
	return msg.Usage(msg.ConfigNotOneOf(strings.Join(names, ", "), key, file.place(strings.Split(key, ".")...), string(*value)))
}
