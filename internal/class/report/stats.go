package report

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/ui/render"
)

// Stats sums up the log. Findings are rejected after their line is written,
// so those are counted from the rounds, on whichever branch they now lie.
func Stats(ctx context.Context, p *branch.Project, entries []store.LogEntry) render.Stats {
	places := []fs.FS{os.DirFS(p.Repo.Root)}
	for _, ref := range p.Refs {
		places = append(places, p.Repo.Tree(ctx, ref.ID))
	}
	return summarise(entries, func(dir string) []verdict.Merged {
		for _, place := range places {
			if round, err := store.Read(place, dir); err == nil {
				return verdict.Judge(round, p.Config.Gate.BlockOn).Findings
			}
		}
		return nil
	})
}

// tallies holds one row for each key, made on first use.
type tallies[K cmp.Ordered, Row any] map[K]*Row

func (t tallies[K, Row]) at(key K) *Row {
	if t[key] == nil {
		t[key] = new(Row)
	}
	return t[key]
}

func rows[K cmp.Ordered, Row, Out any](t tallies[K, Row], finish func(K, Row) Out) []Out {
	out := []Out{}
	for _, key := range slices.Sorted(maps.Keys(t)) {
		out = append(out, finish(key, *t[key]))
	}
	return out
}

func summarise(entries []store.LogEntry, findingsOf func(dir string) []verdict.Merged) render.Stats {
	var s render.Stats
	var seconds []float64
	kinds, rounds, failures := tallies[record.Kind, render.Rate]{}, tallies[int, render.Rate]{}, tallies[record.Class, int]{}
	for _, e := range entries {
		for _, f := range e.Failures {
			*failures.at(f.Class)++
		}
		switch {
		case e.Result == "failed":
			s.Failed++
		case e.Result == string(Waived):
			s.Waived++
		case isVerdict(e):
			s.Reviews++
			seconds = append(seconds, e.Seconds)
			count(kinds.at(e.Subject.Kind()), e)
			count(rounds.at(e.Round), e)
		}
	}
	slices.Sort(seconds)
	s.MedianSeconds, s.P90Seconds = percentile(seconds, 0.5), percentile(seconds, 0.9)
	s.Kinds = rows(kinds, func(k record.Kind, r render.Rate) render.KindRate { return render.KindRate{Kind: k, Rate: r} })
	s.Rounds = rows(rounds, func(n int, r render.Rate) render.RoundRate { return render.RoundRate{Round: n, Rate: r} })
	s.Failures = rows(failures, func(c record.Class, n int) render.FailureCount { return render.FailureCount{Class: c, Count: n} })
	s.Backends = backendStats(entries, findingsOf)
	return s
}

// isVerdict leaves out the rounds that needed no reviewer, which would flatter the rates.
func isVerdict(e store.LogEntry) bool { return e.Dir != "" && len(e.Reviewers) > 0 }

func count(rate *render.Rate, e store.LogEntry) {
	rate.Reviews++
	if e.Result == string(Approved) {
		rate.Approved++
	}
	rate.Rate = share(rate.Approved, rate.Reviews)
}

func backendStats(entries []store.LogEntry, findingsOf func(dir string) []verdict.Merged) []render.BackendStats {
	backends := tallies[string, render.BackendStats]{}
	for _, e := range entries {
		for _, f := range e.Failures {
			backends.at(f.Backend).Failures++
		}
		if !isVerdict(e) {
			continue
		}
		for _, r := range e.Reviewers {
			b := backends.at(r.Backend)
			b.Replies, b.Findings, b.Ungrounded = b.Replies+1, b.Findings+r.Findings, b.Ungrounded+r.Ungrounded
		}
		for _, m := range slices.DeleteFunc(findingsOf(e.Dir), func(m verdict.Merged) bool { return !m.Rejected() }) {
			for _, backend := range m.Backends {
				backends.at(backend).Rejected++
			}
		}
	}
	return rows(backends, func(name string, b render.BackendStats) render.BackendStats {
		b.Backend, b.RejectedShare, b.UngroundedShare = name, share(b.Rejected, b.Findings), share(b.Ungrounded, b.Findings)
		return b
	})
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, part, 1)) }

// percentile interpolates between the two nearest of the sorted values.
func percentile(sorted []float64, p float64) float64 {
	if len(sorted) == 0 {
		return 0
	}
	rank, fraction := math.Modf(p * float64(len(sorted)-1))
	low, high := sorted[int(rank)], sorted[min(int(rank)+1, len(sorted)-1)]
	return math.Round(1000*(low+fraction*(high-low))) / 1000
}
