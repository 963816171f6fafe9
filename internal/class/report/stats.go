package report

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"time"

	"parecer/internal/backend/usage"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/ui/render"
)

// history is what the statistics are worked out from.
type history struct {
	log      []store.LogEntry
	rounds   []record.Round // those of the log that can still be found
	findings []verdict.Open // of those rounds, each once, with what became of it
	requests []usage.Entry
	blockOn  record.Severity
}

// Stats sums up this clone's log of reviews and its requests. A finding is rejected or fixed after its round was logged, so
// those are counted from the records, on whichever branch they now lie.
func Stats(ctx context.Context, p *branch.Project, entries []store.LogEntry) (render.Stats, error) {
	h := history{log: entries, blockOn: p.Config.Gate.BlockOn}
	places := []fs.FS{os.DirFS(p.Repo.Root), p.Kept().FS()}
	for _, ref := range p.Refs {
		places = append(places, p.Repo.Tree(ctx, ref.ID))
	}
	byBranch := map[string][]record.Round{}
	for _, e := range filter(entries, isVerdict) {
		for _, place := range places {
			if round, err := store.Read(place, e.Dir); err == nil {
				h.rounds, byBranch[e.Branch] = append(h.rounds, round), append(byBranch[e.Branch], round)
				break
			}
		}
	}
	for _, rounds := range byBranch {
		h.findings = append(h.findings, verdict.Raised(rounds, h.blockOn)...)
	}
	if err := markFixed(ctx, p, h.findings); err != nil {
		return render.Stats{}, err
	}
	workTrees, err := p.Repo.WorkTrees(ctx)
	h.requests = slices.DeleteFunc(usage.Since(time.Time{}), func(e usage.Entry) bool {
		return e.Project != p.Repo.Root && !slices.Contains(workTrees, e.Project)
	})
	return h.summarise(), err
}

// markFixed checks the findings against the checked-out code, to see which of them have been fixed.
func markFixed(ctx context.Context, p *branch.Project, findings []verdict.Open) error {
	name, head, err := p.Head(ctx)
	if err != nil || len(findings) == 0 {
		return err
	}
	state, err := p.At(ctx, name, head)
	if err != nil {
		return err
	}
	return state.Follow(ctx, findings)
}

// tallies holds one row for each key, made on first use.
type tallies[K cmp.Ordered, Row any] map[K]*Row

func (t tallies[K, Row]) at(key K) *Row {
	if t[key] == nil {
		t[key] = new(Row)
	}
	return t[key]
}

// rows lists a table's rows in the order of their keys.
func rows[K cmp.Ordered, Row, Out any](t tallies[K, Row], finish func(K, Row) Out) []Out {
	out := []Out{}
	for _, key := range slices.Sorted(maps.Keys(t)) {
		out = append(out, finish(key, *t[key]))
	}
	return out
}

func (h history) summarise() render.Stats {
	var s render.Stats
	var seconds []float64
	kinds, rounds, failures := tallies[record.Kind, render.Rate]{}, tallies[int, render.Rate]{}, tallies[record.Class, int]{}
	for _, e := range h.log {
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
			addToRate(kinds.at(e.Subject.Kind()), e)
			addToRate(rounds.at(e.Round), e)
		}
	}
	slices.Sort(seconds)
	s.MedianSeconds, s.P90Seconds = percentile(seconds, 0.5), percentile(seconds, 0.9)
	s.Kinds = rows(kinds, func(k record.Kind, r render.Rate) render.KindRate { return render.KindRate{Kind: k, Rate: r} })
	s.Rounds = rows(rounds, func(n int, r render.Rate) render.RoundRate { return render.RoundRate{Round: n, Rate: r} })
	s.Failures = rows(failures, func(c record.Class, n int) render.FailureCount { return render.FailureCount{Class: c, Count: n} })
	s.Backends = h.byBackend()
	return s
}

// isVerdict reports whether reviewers answered in a logged round. A round that needed none always passes, and would raise
// the approval rates.
func isVerdict(e store.LogEntry) bool { return e.Dir != "" && len(e.Reviewers) > 0 }

func addToRate(rate *render.Rate, e store.LogEntry) {
	rate.Reviews++
	if e.Result == string(Approved) {
		rate.Approved++
	}
	rate.Rate = share(rate.Approved, rate.Reviews)
}

func (h history) byBackend() []render.BackendStats {
	backends, distinct, spent := tallies[string, render.BackendStats]{}, map[string]int{}, tallies[string, usage.Spent]{}
	for _, e := range h.log {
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
	}
	for _, round := range h.rounds {
		for _, reply := range round.Replies {
			if reply.Original != nil {
				backends.at(reply.Backend).Restated++
			}
		}
		for _, f := range verdict.Judge(round, h.blockOn).Findings {
			for _, name := range f.Backends {
				if f.Rejected() {
					backends.at(name).Rejected++
				}
			}
		}
	}
	for _, f := range h.findings {
		for _, name := range f.Backends {
			distinct[name]++
			if f.Fixed {
				backends.at(name).Fixed++
			}
		}
	}
	for _, e := range h.requests {
		spent.at(e.Backend).Add(e.Spent)
		backends.at(e.Backend) // A back end that only gave lessons or previews gets a row too.
	}
	return rows(backends, func(name string, b render.BackendStats) render.BackendStats {
		b.Backend, b.RejectedShare, b.UngroundedShare = name, share(b.Rejected, b.Findings), share(b.Ungrounded, b.Findings)
		b.FixedShare = share(b.Fixed, distinct[name])
		s := spent.at(name)
		b.Requests, b.InputTokens, b.OutputTokens, b.Cost = s.Requests, s.InputTokens, s.OutputTokens, s.Cost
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
