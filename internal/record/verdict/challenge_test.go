package verdict_test

import (
	"slices"
	"strings"
	"testing"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
)

// raised is round, with each reviewer on a back end of its own name.
func raised(pairs ...string) record.Round {
	r := round(pairs...)
	for i := range r.Replies {
		r.Replies[i].Backend = r.Replies[i].Role
	}
	verdict.Read(&r)
	return r
}

func answered(r record.Round, ruling record.Ruling, problem string) record.Round {
	r.Challenges = []record.Challenge{{Answers: []record.Answer{{Place: "a.go:4", Problem: problem, Ruling: ruling}}}}
	return r
}

func TestWhichFindingsAreChallenged(t *testing.T) {
	one := raised("logic", blocker)
	byProgram := raised()
	byProgram.Findings = []record.Finding{{Severity: record.High, Bucket: record.Fix, Reviewers: []string{record.Program}}}
	for _, c := range []struct {
		rule          string
		now, earlier  record.Round
		wantChallenge string
	}{
		{"one reviewer's blocking finding is", one, record.Round{}, "F1"},
		{"one that does not block is not", raised("logic", "Medium | a.go:4 | slow | x"), record.Round{}, ""},
		{"a Critical part is not, and the part beside it is", raised("logic", blocker+"\nCritical | a.go:4 | leaks | x"), record.Round{}, "F1.2"},
		{"two reviewers in any words are not", raised("logic", blocker, "types", "High | a.go:4 | off by one | x"), record.Round{}, ""},
		{"another's remark on the line is no agreement", raised("logic", blocker, "types", "Low | a.go:4 | terse | x"), record.Round{}, "F1.1"},
		{"the program's is not", byProgram, record.Round{}, ""},
		{"a row among prose is not", raised("logic", "It also leaks.\n"+blocker), record.Round{}, ""},
		{"a repeat of a confirmed one is not", one, answered(one, record.Confirmed, "skips an item"), ""},
		{"a repeat of an accepted one is not", one, decided(one, 0, record.Accept, ""), ""},
		{"a repeat of an unsure one is", one, answered(one, record.Unsure, "skips an item"), "F1"},
	} {
		var ids []string
		for _, f := range verdict.Challengeable(c.now, []record.Round{c.earlier}, record.High) {
			ids = append(ids, f.ID)
		}
		if got := strings.Join(ids, " "); got != c.wantChallenge {
			t.Errorf("%s: got %q", c.rule, got)
		}
	}
}

func TestARefutationClearsOnlyItsOwnPartUntilPromoted(t *testing.T) {
	alone := answered(raised("logic", blocker), record.Refuted, "skips an item")
	if !verdict.Judge(alone, record.High).Passed || verdict.Judge(decided(alone, 0, record.Promote, ""), record.High).Passed {
		t.Error("a refuted finding must pass, and block again once it is promoted")
	}
	parts := verdict.Judge(answered(raised("logic", blocker+"\nHigh | a.go:4 | races | x"), record.Refuted, "races"), record.High).Findings[0]
	if !parts.Blocking || parts.Challenge != nil || parts.Parts[0].Blocking || !parts.Parts[1].Blocking {
		t.Errorf("got %+v", parts)
	}
}

func TestEachPartNamesOnlyItsOwnReviewer(t *testing.T) {
	merged := verdict.Judge(raised("logic", blocker, "types", "Low | a.go:4 | terse | x"), record.High).Findings[0]
	parts := merged.Apart()
	if len(merged.Reviewers) != 2 || !slices.Equal(parts[0].Reviewers, []string{"logic"}) || !slices.Equal(parts[1].Reviewers, []string{"types"}) {
		t.Errorf("got %+v", parts)
	}
}

func TestAnAcceptanceEndsARememberedRejection(t *testing.T) {
	first := raised("logic", blocker)
	first.Findings[0].Seen.Line = "abcd"
	landed := []record.Round{decided(first, 0, record.Reject, "it is meant")}
	if len(verdict.Recall(verdict.Rejections(landed, nil), first)) != 1 {
		t.Fatal("the rejection is not remembered")
	}
	if got := verdict.Rejections(landed, []record.Round{decided(first, 0, record.Promote, "")}); len(got) > 0 {
		t.Errorf("it outlasts a promotion: %+v", got)
	}
}
