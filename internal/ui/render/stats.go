package render

import (
	"fmt"
	"strconv"

	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// Stats sums up the review log. Other programs read its JSON, so its fields must stay.
type Stats struct {
	Reviews       int            `json:"reviews"` // those that gave a verdict
	Failed        int            `json:"failed"`
	Waived        int            `json:"waived"`
	MedianSeconds float64        `json:"median_seconds"`
	P90Seconds    float64        `json:"p90_seconds"`
	Kinds         []KindRate     `json:"by_kind"`
	Rounds        []RoundRate    `json:"by_round"`
	Failures      []FailureCount `json:"failures"`
	Backends      []BackendStats `json:"backends"`
}

// Rate is how often reviews approved.
type Rate struct {
	Reviews  int     `json:"reviews"`
	Approved int     `json:"approved"`
	Rate     float64 `json:"rate"` // from 0 to 1
}

// KindRate is the approval rate of one kind of round.
type KindRate struct {
	Kind record.Kind `json:"kind"`
	Rate
}

// RoundRate is the approval rate of all first rounds, or all second ones, and so on.
type RoundRate struct {
	Round int `json:"round"`
	Rate
}

// FailureCount is how often back ends failed in one way.
type FailureCount struct {
	Class record.Class `json:"class"`
	Count int          `json:"count"`
}

// BackendStats is what one back end cost, and how its findings fared.
type BackendStats struct {
	Backend         string  `json:"backend"`
	Replies         int     `json:"replies"`
	Failures        int     `json:"failures"`
	Findings        int     `json:"findings"`
	Rejected        int     `json:"rejected"`
	Ungrounded      int     `json:"ungrounded"`
	RejectedShare   float64 `json:"rejected_share"`
	UngroundedShare float64 `json:"ungrounded_share"`

	Fixed      int     `json:"fixed"`
	FixedShare float64 `json:"fixed_share"` // here a finding that later rounds repeated counts once
	Restated   int     `json:"restated"`    // replies that a model had to restate

	// These count every request from this clone, also one that made no round.
	Requests     int      `json:"requests"`
	InputTokens  int      `json:"input_tokens"`
	OutputTokens int      `json:"output_tokens"`
	Cost         *float64 `json:"cost,omitempty"` // in US dollars, where the back end reports it
}

// StatsTable renders the statistics for a terminal.
func StatsTable(s Stats, t msg.Translator) string {
	summary := t(msg.StatsSummary(s.Failed, s.Reviews, s.Waived))
	if s.Reviews > 0 {
		summary += "\n" + t(msg.StatsTime(fmt.Sprintf("%.1f", s.MedianSeconds), fmt.Sprintf("%.1f", s.P90Seconds)))
	}
	reviews, approved := t(msg.StatsReviews()), t(msg.StatsApproved())
	backendHead := []string{
		t(msg.StatsBackend()), t(msg.StatsReplies()), t(msg.StatsFailures()), t(msg.StatsFindings()),
		t(msg.StatsRejected()), t(msg.StatsUngrounded()), t(msg.StatsFixed()),
	}
	costHead := []string{
		t(msg.StatsBackend()), t(msg.StatsRequests()), t(msg.StatsRestated()), t(msg.StatsTokensIn()), t(msg.StatsTokensOut()), t(msg.StatsCost()),
	}
	return Paragraphs(summary,
		table([]string{t(msg.StatsKind()), reviews, approved}, s.Kinds, func(k KindRate) []string { return k.cells(string(k.Kind)) }),
		table([]string{t(msg.StatsRound()), reviews, approved}, s.Rounds, func(r RoundRate) []string { return r.cells(strconv.Itoa(r.Round)) }),
		table([]string{t(msg.StatsClass()), t(msg.StatsFailures())}, s.Failures, func(f FailureCount) []string {
			return []string{string(f.Class), strconv.Itoa(f.Count)}
		}),
		table(backendHead, s.Backends, BackendStats.cells),
		table(costHead, s.Backends, BackendStats.costCells),
	)
}

func table[T any](head []string, values []T, cells func(T) []string) string {
	if len(values) == 0 {
		return ""
	}
	return Grid(append([][]string{head}, each(values, cells)...))
}

func (r Rate) cells(name string) []string {
	return []string{name, strconv.Itoa(r.Reviews), withShare(r.Approved, r.Rate)}
}

func (b BackendStats) cells() []string {
	return []string{
		b.Backend, strconv.Itoa(b.Replies), strconv.Itoa(b.Failures), strconv.Itoa(b.Findings),
		withShare(b.Rejected, b.RejectedShare), withShare(b.Ungrounded, b.UngroundedShare), withShare(b.Fixed, b.FixedShare),
	}
}

// costCells shows a dash for what the back end does not report, since a zero would say that it cost nothing.
func (b BackendStats) costCells() []string {
	tokensIn, tokensOut, cost := "-", "-", "-"
	if b.InputTokens+b.OutputTokens > 0 {
		tokensIn, tokensOut = strconv.Itoa(b.InputTokens), strconv.Itoa(b.OutputTokens)
	}
	if b.Cost != nil {
		cost = fmt.Sprintf("%.4f", *b.Cost)
	}
	return []string{b.Backend, strconv.Itoa(b.Requests), strconv.Itoa(b.Restated), tokensIn, tokensOut, cost}
}

func withShare(count int, share float64) string { return fmt.Sprintf("%d (%.0f%%)", count, 100*share) }
