package verdict_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"parecer/internal/record"
	"parecer/internal/record/format1"
	"parecer/internal/record/verdict"
)

func decidedByID(t *testing.T, r record.Round, id string, a record.Action) record.Round {
	unit, ok := verdict.Judge(r, record.High).Find(id)
	if !ok {
		t.Fatalf("no finding %s", id)
	}
	r.Decisions = append(r.Decisions[:len(r.Decisions):len(r.Decisions)], verdict.Decide(unit, a, "a reason"))
	return r
}

func TestProblemsOnOneLineAreDecidedApart(t *testing.T) {
	two := round("logic", "Critical | a.go:4 | crashes | x\nHigh | a.go:4 | leaks | y\nLow | a.go:4 | terse | z")
	first := decidedByID(t, two, "F1.1", record.Reject)
	both := decidedByID(t, first, "f1.2", record.Reject)
	whole := decidedByID(t, two, "1", record.Reject)
	for name, c := range map[string]struct {
		round            record.Round
		passes, rejected bool
	}{
		"one of two rejected":       {first, false, false},
		"only a mild one left":      {both, true, false},
		"the mild one promoted":     {decidedByID(t, both, "F1.3", record.Promote), false, false},
		"each rejected":             {decidedByID(t, both, "F1.3", record.Reject), true, true},
		"the entry rejected":        {whole, true, true},
		"then one problem accepted": {decidedByID(t, whole, "F1.2", record.Accept), false, false},
	} {
		v := verdict.Judge(c.round, record.High)
		if len(v.Findings) != 1 || v.Passed != c.passes || v.Findings[0].Rejected() != c.rejected {
			t.Errorf("%s: %+v", name, v)
		}
	}

	// The rejected problem stays rejected beside a new one, which blocks.
	next := round("logic", "Critical | a.go:9 | crashes | x\nHigh | a.go:9 | races | y")
	next.Decisions = verdict.Carry([]record.Round{first}, next)
	parts := verdict.Judge(next, record.High).Findings[0].Parts
	if !parts[0].Rejected() || !parts[1].Blocking {
		t.Errorf("carried %+v", next.Decisions)
	}
}

func TestARewriteNeverSoftensWhatWasRead(t *testing.T) {
	for rewrite, passes := range map[string]bool{`{"verdict":"approve","findings":[]}`: false, "Low | a.go:4 | skips | x": false, "## Note\n" + blocker: false} {
		r := record.Round{Replies: []record.Reply{{Role: "logic", Text: rewrite, Original: &record.Original{Text: "## Fix\n" + blocker + "\nand more"}}}}
		verdict.Read(&r)
		if verdict.Judge(r, record.High).Passed != passes {
			t.Errorf("%q passed", rewrite)
		}
	}
}

func TestStoredFindingsDecideNotTheReplies(t *testing.T) {
	r := round("logic", blocker)
	r.Replies[0].Text = "LGTM"
	if verdict.Judge(r, record.High).Passed {
		t.Error("the reply was read again")
	}
}

func TestBothFormatsMergeLinesAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "") }
		var pairs []string
		for range rapid.IntRange(1, 6).Draw(t, "replies") {
			line := pick("## Fix\n", "## Note\n") + pick("Low", "High") + " | " + pick("a.go:1", "a.go:2", "b.go") + " | " + pick("one", "One.", "two") + " | " + pick("x", "y")
			pairs = append(pairs, pick("logic/a", "logic/b", "security/b", "types/"), line)
		}
		now := round(pairs...)
		old := record.Round{Format: 1, Replies: now.Replies}
		format1.Upgrade(&old)
		if diff := cmp.Diff(summary(verdict.Judge(old, record.High)), summary(verdict.Judge(now, record.High))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestOnlyAPassSettlesAWaiver(t *testing.T) {
	waiver := record.Round{Subject: "change", Number: 1, Fingerprint: "123456", Waiver: &record.Waiver{Reason: "outage"}}
	repaying := func(reply string, auditFollows bool) record.Round {
		r := round("logic", reply)
		r.Repays, r.AuditFollows = []string{waiver.Name()}, auditFollows
		return r
	}
	for name, c := range map[string]struct {
		later record.Round
		open  int
	}{
		"an ordinary pass": {round("logic", "LGTM"), 1},
		"a failure":        {repaying(blocker, false), 1},
		"an audit is owed": {repaying("LGTM", true), 1},
		"a pass":           {repaying("LGTM", false), 0},
	} {
		if got := verdict.OpenWaivers([]record.Round{waiver, c.later}, record.High); len(got) != c.open {
			t.Errorf("%s: %d open", name, len(got))
		}
	}
}
