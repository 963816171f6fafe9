package report

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/ui/render"
)

func TestStats(t *testing.T) {
	replied := []store.LogReviewer{{Backend: "codex", Findings: 2, Ungrounded: 1}}
	quota := []record.Failure{{Backend: "claude", Class: record.Quota}}
	entries := []store.LogEntry{
		{Subject: "task-01", Round: 1, Result: "changes", Seconds: 10, Dir: "first", Reviewers: replied, Failures: quota},
		{Subject: "task-01", Round: 2, Result: "approved", Seconds: 40, Dir: "second", Reviewers: replied},
		{Subject: "final", Round: 1, Result: "needs-person", Seconds: 20, Dir: "third", Reviewers: replied},
		{Subject: "change", Round: 1, Result: "approved", Dir: "no call"},
		{Subject: "change", Round: 1, Result: "waived", Dir: "waiver"},
		{Subject: "change", Result: "failed", Seconds: 540, Failures: quota},
	}
	got := history{log: entries}.summarise()
	want := render.Stats{
		Reviews: 3, Failed: 1, Waived: 1, MedianSeconds: 20, P90Seconds: 36,
		Kinds:    []render.KindRate{{Kind: "final", Rate: render.Rate{Reviews: 1}}, {Kind: "task", Rate: render.Rate{Reviews: 2, Approved: 1, Rate: 0.5}}},
		Rounds:   []render.RoundRate{{Round: 1, Rate: render.Rate{Reviews: 2}}, {Round: 2, Rate: render.Rate{Reviews: 1, Approved: 1, Rate: 1}}},
		Failures: []render.FailureCount{{Class: "quota", Count: 2}},
		Backends: []render.BackendStats{
			{Backend: "claude", Failures: 2},
			{Backend: "codex", Replies: 3, Findings: 6, Ungrounded: 3, UngroundedShare: 0.5},
		},
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}
