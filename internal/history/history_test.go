package history

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"parecer/internal/diff"
	"parecer/internal/git"
	"parecer/internal/journal"
	"parecer/internal/record"
	"parecer/internal/render"
	"parecer/internal/verdict"
)

// The audit compares commits in memory. The gate asks git, and the two must agree.
func TestBetweenAgreesWithGit(t *testing.T) {
	c, random := newClone(t), rand.New(rand.NewPCG(1, 2))
	tips := []git.ID{git.ID(c.git("rev-parse", "HEAD"))}
	for range 24 {
		args := []string{"commit-tree", "-m", fmt.Sprint(len(tips))}
		for _, i := range random.Perm(len(tips))[:min(len(tips), random.IntN(7)%4)] {
			args = append(args, "-p", string(tips[i]))
		}
		file := []string{"a", "a/b", "c", "ç d"}[random.IntN(4)]
		_ = os.RemoveAll(filepath.Join(c.dir, strings.TrimSuffix(file, "/b")))
		if version := random.IntN(3); version > 0 {
			c.write(file, fmt.Sprint(version))
		}
		c.git("add", "-A")
		tips = append(tips, git.ID(c.git(append(args, c.git("write-tree"))...)))
	}
	repo, err := isolate(t.Context(), c.dir)
	c.check(err)
	defer repo.Close()
	g, err := readGraph(t.Context(), repo, tips)
	c.check(err)
	byPath := func(a, b diff.Change) int { return strings.Compare(a.Path, b.Path) }
	for range 100 {
		pair := git.Pair{From: tips[random.IntN(len(tips))], To: tips[random.IntN(len(tips))]}
		want, err := repo.Changes(t.Context(), pair.From, pair.To)
		c.check(err)
		got := between(g.byID[pair.From], g.byID[pair.To]).changes()
		slices.SortFunc(want, byPath)
		slices.SortFunc(got, byPath)
		if !slices.Equal(got, want) {
			t.Fatalf("%v:\n got %v\nwant %v", pair, got, want)
		}
	}
}

func TestStats(t *testing.T) {
	replied := []journal.Reviewer{{Backend: "codex", Findings: 2, Ungrounded: 1}}
	quota := []record.Failure{{Backend: "claude", Class: record.Quota}}
	entries := []journal.Entry{
		{Subject: "task-01", Round: 1, Result: "changes", Seconds: 10, Dir: "first", Reviewers: replied, Failures: quota},
		{Subject: "task-01", Round: 2, Result: "approved", Seconds: 40, Dir: "second", Reviewers: replied},
		{Subject: "final", Round: 1, Result: "needs-person", Seconds: 20, Dir: "third", Reviewers: replied},
		{Subject: "change", Round: 1, Result: "approved", Dir: "no call"},
		{Subject: "change", Round: 1, Result: "waived", Dir: "waiver"},
		{Subject: "change", Result: "failed", Seconds: 540, Failures: quota},
	}
	got := summarise(entries, func(dir string) []verdict.Merged {
		if dir != "first" {
			return nil
		}
		return []verdict.Merged{{Backends: []string{"codex"}, Decision: &record.Decision{Action: record.Reject}}, {Backends: []string{"codex"}}}
	})
	want := render.Stats{
		Reviews: 3, Failed: 1, Waived: 1, MedianSeconds: 20, P90Seconds: 36,
		Kinds:    []render.KindRate{{Kind: "final", Rate: render.Rate{Reviews: 1}}, {Kind: "task", Rate: render.Rate{Reviews: 2, Approved: 1, Rate: 0.5}}},
		Rounds:   []render.RoundRate{{Round: 1, Rate: render.Rate{Reviews: 2}}, {Round: 2, Rate: render.Rate{Reviews: 1, Approved: 1, Rate: 1}}},
		Failures: []render.FailureCount{{Class: "quota", Count: 2}},
		Backends: []render.BackendStats{
			{Backend: "claude", Failures: 2},
			{Backend: "codex", Replies: 3, Findings: 6, Rejected: 1, Ungrounded: 3, RejectedShare: 1.0 / 6, UngroundedShare: 0.5},
		},
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}
