package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"parecer/internal/text/msg"
)

// check refuses wrong values that have the right type. It also puts words such as "Prefer" in the letter case of their constants.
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
		file.need("review.skip", r.Skip.valid(), msg.ConfigBadGlob),
		c.checkPaths(file),
		c.checkCI(file),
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

func (c *Config) checkPaths(file source) error {
	for _, rule := range c.Paths {
		if err := cmp.Or(
			file.need("paths.match", len(rule.Match) > 0 && !slices.Contains(rule.Match, ""), msg.ConfigEmpty),
			file.need("paths.match", Globs(rule.Match).valid(), msg.ConfigBadGlob),
		); err != nil {
			return err
		}
	}
	return nil
}

func (c *Config) checkCI(file source) error {
	if c.CI.Binary == "" {
		return nil
	}
	return cmp.Or(
		file.need("ci.binary", regexp.MustCompile(`^https?://\S+$`).MatchString(c.CI.Binary), msg.CiBadBinary),
		file.need("ci.sha256", regexp.MustCompile(`^[0-9a-fA-F]{64}$`).MatchString(c.CI.SHA256), msg.CiBadChecksum),
	)
}

func (g Globs) valid() bool {
	return !slices.ContainsFunc(g, func(pattern string) bool { return !doublestar.ValidatePattern(pattern) })
}

// need gives an error that names the key and its line, unless ok is true.
func (s source) need(key string, ok bool, message func(key, place string) msg.Message) error {
	if ok {
		return nil
	}
	return msg.Usage(message(key, s.place(strings.Split(key, ".")...)))
}

// oneOf refuses a value that is not among the allowed ones in some letter case, and gives it the allowed one's case.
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
