package verdict_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
)

const blocker = "High | a.go:4 | skips an item | start at zero"

// round builds a change round from "role/family", reply pairs.
func round(pairs ...string) record.Round {
	r := record.Round{Subject: "change", Number: 1, Fingerprint: "abcdef01"}
	for pair := range slices.Chunk(pairs, 2) {
		role, family, _ := strings.Cut(pair[0], "/")
		r.Replies = append(r.Replies, record.Reply{Role: role, Family: family, Text: pair[1]})
	}
	verdict.Read(&r)
	return r
}

func decided(r record.Round, index int, a record.Action, reason string) record.Round {
	d := verdict.Decide(verdict.Judge(r, record.High).Findings[index], a, reason)
	r.Decisions = append(slices.Clone(r.Decisions), d)
	return r
}

func summary(v verdict.Verdict) []string {
	var lines []string
	for _, m := range v.Findings {
		lines = append(lines, fmt.Sprint(m.ID, " ", m.Severity, " ", m.Bucket, " ", m.Place(), " ", m.Problem, " / ", m.Fix, " ", m.Reviewers, m.Blocking))
	}
	return lines
}

func TestMergeAndOrder(t *testing.T) {
	r := round(
		"logic/openai", "Critical | a.go:4 | crashes | guard it\nCritical | a.go:4 | Crashes. | guard it\nLow | z.go:1 | name | rename\nLow | m.go:1 | dead | delete\nLow | b.go:10 | x | y\nLow | b.go:9 | x | y",
		"security/google", "## Note\nLow | a.go:4 | leaks the token | drop the log\nLow | z.go:1 | name | rename",
		"types/openai", "Low | m.go:1 | dead | delete\nMedium | c.go | one | \nMedium | c.go | two | ",
	)
	r.Ungrounded = []string{"z.go:1"}
	v := verdict.Judge(r, record.High)
	want := []string{
		"F1 critical fix a.go:4 leaks the token; Crashes. / drop the log; guard it [logic security] true",
		"F2 medium fix c.go one /  [types] false",
		"F3 medium fix c.go two /  [types] false",
		"F4 low fix z.go:1 name / rename [logic security] false",
		"F5 low fix m.go:1 dead / delete [logic types] false",
		"F6 low fix b.go:9 x / y [logic] false",
		"F7 low fix b.go:10 x / y [logic] false",
	}
	if diff := cmp.Diff(want, summary(v)); diff != "" {
		t.Error(diff)
	}
	if !v.Findings[0].Grounded || v.Findings[3].Grounded {
		t.Error("only z.go:1 is ungrounded")
	}
}

func TestResult(t *testing.T) {
	failing, noted := round("logic", blocker), round("logic", "## Note\n"+blocker)
	rejected := decided(failing, 0, record.Reject, "it is meant to")
	lineless := round("logic", "High | a.go | one | x\nHigh | a.go | two | y")
	with := func(r record.Round, d record.Decision) record.Round {
		r.Decisions = append(slices.Clone(r.Decisions), d)
		return r
	}
	own := record.Decision{Action: record.Add, Place: "a.go:4", Problem: "my own doubt"}
	for name, c := range map[string]struct {
		round  record.Round
		passes bool
	}{
		"clean":                        {round("logic", "LGTM"), true},
		"below block_on":               {round("logic", "Medium | a.go:4 | x | y"), true},
		"a note":                       {noted, true},
		"waived":                       {record.Round{Waiver: &record.Waiver{Reason: "outage"}}, true},
		"nothing to send":              {record.Round{NoCall: true}, true},
		"rejected":                     {rejected, true},
		"the place decides":            {with(failing, record.Decision{Finding: "F9", Place: "a.go:4", Action: record.Reject, Reason: "no"}), true},
		"own finding rejected":         {decided(with(rejected, own), 1, record.Reject, "I was wrong"), true},
		"no reply":                     {record.Round{}, false},
		"one reply unreadable":         {round("logic", "LGTM", "types", "hello"), false},
		"all-clear after a finding":    {round("logic", blocker+"\nNo findings beyond that.\nLGTM"), false},
		"accepted":                     {decided(failing, 0, record.Accept, ""), false},
		"rejected with no reason":      {decided(failing, 0, record.Reject, " "), false},
		"rejected, then accepted":      {decided(rejected, 0, record.Accept, ""), false},
		"promoted, then accepted":      {decided(decided(noted, 0, record.Promote, ""), 0, record.Accept, ""), false},
		"the id does not decide":       {with(failing, record.Decision{Finding: "F1", Place: "b.go:4", Action: record.Reject, Reason: "no"}), false},
		"one of two with no line":      {decided(lineless, 0, record.Reject, "no"), false},
		"own finding on the same line": {decided(with(failing, own), 0, record.Reject, "no"), false},
		"another round allowed":        {with(failing, record.Decision{Action: record.AnotherRound, Reason: "once more"}), false},
	} {
		if got := verdict.Judge(c.round, record.High).Passed; got != c.passes {
			t.Errorf("%s: passed = %v", name, got)
		}
	}
}

func TestCarry(t *testing.T) {
	first := decided(round("logic", blocker), 0, record.Reject, "it is meant to")
	const moved = "High | a.go:9 | Skips an item. | loop from zero"
	for name, c := range map[string]struct {
		earlier []record.Round
		next    record.Round
		passes  bool
	}{
		"same problem on another line": {[]record.Round{first}, round("types", moved), true},
		"another file":                 {[]record.Round{first}, round("logic", "High | b.go:4 | skips an item | x"), false},
		"new problem on that line":     {[]record.Round{first}, round("logic", blocker, "types", "High | a.go:4 | leaks | x"), false},
		"accepted since":               {[]record.Round{first, decided(round("logic", blocker), 0, record.Accept, "")}, round("logic", moved), false},
	} {
		c.next.Decisions = verdict.Carry(c.earlier, c.next)
		if got := verdict.Judge(c.next, record.High).Passed; got != c.passes {
			t.Errorf("%s: passed = %v", name, got)
		}
		if c.passes && (c.next.Decisions[0].From != first.Name() || c.next.Decisions[0].Reason != "it is meant to") {
			t.Errorf("%s: carried %+v", name, c.next.Decisions)
		}
	}
}

func TestStreak(t *testing.T) {
	of := func(subject record.Subject, reply string) record.Round {
		r := round("logic", reply)
		r.Subject = subject
		return r
	}
	rounds := []record.Round{of("task-01", blocker), of("task-01", "LGTM"), of("task-02", blocker), of("final", blocker), of("plan", "LGTM"), of("change", blocker)}
	for kind, want := range map[record.Kind]int{record.Task: 2, record.Change: 2, record.Final: 1, record.Plan: 0, record.Tests: 0} {
		if got := verdict.Streak(rounds, kind, record.High); got != want {
			t.Errorf("%s: %d, want %d", kind, got, want)
		}
	}
	waived := append(rounds, record.Round{Subject: "change", Waiver: &record.Waiver{Reason: "deadline"}})
	if got := verdict.Streak(waived, record.Final, record.High); got != 0 {
		t.Errorf("after a waiver: %d", got)
	}
}

func TestIndependenceMustBeKnown(t *testing.T) {
	for _, c := range []struct {
		author, reviewer string
		want             bool
	}{{"anthropic", "openai", true}, {"anthropic", "Anthropic", false}, {"", "openai", false}, {"anthropic", "", false}} {
		r := round("logic/"+c.reviewer, "LGTM")
		if r.Author = c.author; r.Independent() != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestExitCodes(t *testing.T) {
	for exit, class := range map[int]record.Class{10: "login", 11: "quota", 12: "rate-limit", 13: "network", 14: "timeout", 15: "unreadable", 16: "too-large", 17: "other"} {
		if record.ClassOf(exit) != class || class.Exit() != msg.Exit(exit) {
			t.Errorf("%d and %s do not correspond", exit, class)
		}
	}
	if record.ClassOf(1) != record.Other || record.ClassOf(18) != record.Other {
		t.Error("any other code is Other")
	}
}

func drawRound(t *rapid.T) record.Round {
	pick := func(t *rapid.T, from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
	line := rapid.Custom(func(t *rapid.T) string {
		found := pick(t, "Low", "Medium", "High") + " | " + pick(t, "a.go:1", "a.go:2", "b.go", "-") + " | " + pick(t, "one", "One.", "two") + " | " + pick(t, "x", "y")
		return pick(t, found, found, found, "## Fix", "## Note", "LGTM", "None", "```", "## Summary")
	})
	var pairs []string
	for range rapid.IntRange(1, 4).Draw(t, "replies") {
		pairs = append(pairs, pick(t, "logic/a", "logic/b", "security/b", "types/"), strings.Join(rapid.SliceOfN(line, 1, 5).Draw(t, "lines"), "\n"))
	}
	return round(pairs...)
}

func TestOrderOfArrivalNeverChangesAResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := drawRound(t)
		want := verdict.Judge(r, record.High)
		r.Replies = rapid.Permutation(r.Replies).Draw(t, "order")
		verdict.Read(&r)
		got := verdict.Judge(r, record.High)
		if diff := cmp.Diff(summary(want), summary(got)); diff != "" || got.Passed != want.Passed {
			t.Fatal(diff, got.Passed)
		}
	})
}

func TestABlockingLineNeverPasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := drawRound(t)
		reply := &r.Replies[rapid.IntRange(0, len(r.Replies)-1).Draw(t, "reply")]
		lines := strings.Split(reply.Text, "\n")
		at := rapid.IntRange(0, len(lines)).Draw(t, "at")
		added := "High | a.go:1 | one | x"
		if slices.Contains(lines[:at], "## Note") {
			added = "## Fix\n" + added
		}
		reply.Text = strings.Join(slices.Insert(lines, at, added), "\n")
		verdict.Read(&r)
		if verdict.Judge(r, record.High).Passed {
			t.Fatalf("passed:\n%s", reply.Text)
		}
	})
}
