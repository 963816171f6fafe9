package review

import (
	"context"
	"errors"
	"strings"
	"testing"

	"parecer/internal/backend"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
)

// exchange plays a list of calls. Each is "MODEL asked: TEXT" or "MODEL restates: TEXT", and must come in that order.
// The text "down" is an outage, and one that ends in "…" is cut off.
type exchange struct {
	t     *testing.T
	calls []string
}

func (e *exchange) model(name string) model {
	return model{name, func(_ context.Context, q question) (record.Reply, error) {
		call := name + map[bool]string{false: " asked: ", true: " restates: "}[q.restating]
		if len(e.calls) == 0 || !strings.HasPrefix(e.calls[0], call) {
			e.t.Fatalf("got the call %q, and %q are to come", call, e.calls)
		}
		text, cut := strings.CutSuffix(strings.TrimPrefix(e.calls[0], call), "…")
		e.calls = e.calls[1:]
		switch said := (record.Reply{Role: "logic", Backend: name, Text: text}); {
		case text == "down":
			return record.Reply{}, &backend.Failure{Class: record.Quota}
		case cut:
			return said, &backend.Failure{Class: record.Unreadable}
		default:
			return said, nil
		}
	}}
}

// run asks one reviewer as a round does, with the back ends a and b, and says how it ended.
func (e *exchange) run(a *acceptor) string {
	first, second := e.model("a"), e.model("b")
	err := a.restateWaiting(e.t.Context(), func(string) bool { return true }, []model{first, second})
	for _, models := range [][]model{{first, second}, {second, first}} {
		if _, stuck := errors.AsType[*notRestated](err); stuck {
			break
		}
		var said record.Reply
		if said, err = a.accept(e.t.Context(), question{Role: "logic", Key: "k"}, models); err != nil {
			continue
		}
		round := record.Round{Replies: a.kept.withLeftovers([]record.Reply{said})}
		_ = a.readFindings(&round)
		judged := verdict.Judge(round, a.blockOn)
		result := map[bool]string{true: "passes", false: "blocks"}[judged.Passed]
		for _, f := range judged.Findings {
			result += " " + f.Problem
		}
		return result
	}
	if _, stuck := errors.AsType[*notRestated](err); stuck {
		return "waits"
	}
	return "no verdict"
}

func TestAccept(t *testing.T) {
	const (
		high, low = "High | a.go:1 | leak | x", "Low | a.go:2 | terse | x"
		rejected  = "High | a.go:3 | known | x"
		leak      = `{"bucket":"fix","severity":"high","file":"a.go","line":1,"problem":"leak","fix":"x"}`
		approve   = `{"verdict":"approve","findings":[]}`
		changes   = `{"verdict":"changes","findings":[` + leak + `]}`
		cannot    = `{"verdict":"cannot-review","findings":[]}`
	)
	earlier := record.Round{Replies: []record.Reply{{Role: "logic", Text: rejected}}}
	verdict.Read(&earlier)
	earlier.Decisions = []record.Decision{{Place: "a.go:3", Problem: "known", Action: record.Reject, Reason: "it is meant"}}

	for _, c := range []struct {
		rule  string
		calls []string
		runs  []string // how each run ends
	}{
		{"a verdict is asked for once", []string{"a asked: LGTM"}, []string{"passes", "passes"}},
		{"JSON decides", []string{"a asked: " + changes}, []string{"blocks leak"}},
		{"a blocking row among prose blocks at once", []string{"a asked: Hello.\n" + high + "\n" + low}, []string{"blocks leak terse"}},
		{"prose is restated by its author", []string{"a asked: Fine.", "a restates: Sure: " + approve}, []string{"passes", "passes"}},
		{"a restatement can block", []string{"a asked: It leaks.", "a restates: " + changes}, []string{"blocks leak"}},
		{"the original's rows are kept", []string{"a asked: Hello.\n" + low, "a restates: " + approve}, []string{"passes terse"}},
		{"the others restate next", []string{"a asked: It leaks.", "a restates: down", "b restates: " + changes}, []string{"blocks leak"}},
		{"an all-clear restates nothing", []string{"a asked: It leaks.", "a restates: LGTM", "b restates: " + low}, []string{"waits"}},
		{"a restatement that is cut off cannot pass", []string{"a asked: Hm.", "a restates: " + approve + "…", "b restates: down"}, []string{"waits"}},
		{
			"no fresh opinion replaces a reply that waits",
			[]string{"a asked: It leaks.", "a restates: down", "b restates: down", "a restates: " + changes}, []string{"waits", "blocks leak"},
		},
		{"an empty reply goes to the next", []string{"a asked: ", "b asked: LGTM"}, []string{"passes"}},
		{"cannot-review goes to the next", []string{"a asked: " + cannot, "b asked: " + cannot, "a asked: LGTM"}, []string{"no verdict", "passes"}},
		{
			"prose that judges nothing goes to the next, and its rows stay",
			[]string{"a asked: I saw no diff.\n" + low, "a restates: " + cannot, "b asked: LGTM"}, []string{"passes terse"},
		},
		{"cannot-review does not drop a finding", []string{`a asked: {"verdict":"cannot-review","findings":[` + leak + `]}`}, []string{"blocks leak"}},
		{"a look-up is no verdict", []string{"a asked: READ a.go", "b asked: down"}, []string{"no verdict"}},
		{"half an all-clear is no verdict", []string{"a asked: LGTM…", "b asked: down"}, []string{"no verdict"}},
		{"a cut-off finding outlasts an outage", []string{"a asked: " + high + "…", "b asked: down", "a asked: LGTM"}, []string{"no verdict", "blocks leak"}},
		{"cut-off prose is searched for findings", []string{"a asked: It leaks and…", "a restates: " + changes, "b asked: LGTM"}, []string{"blocks leak"}},
		{"a row that a person rejected does not spare the rest", []string{"a asked: It leaks.\n" + rejected, "a restates: " + changes}, []string{"blocks leak known"}},
	} {
		t.Run(c.rule, func(t *testing.T) {
			e := &exchange{t, c.calls}
			a := &acceptor{kept: readKept(""), blockOn: record.High, readFindings: func(round *record.Round) error {
				verdict.Read(round)
				round.Decisions = verdict.Carry([]record.Round{earlier}, *round)
				return nil
			}}
			for i, want := range c.runs {
				if got := e.run(a); got != want {
					t.Errorf("run %d: got %q, want %q", i+1, got, want)
				}
			}
			if len(e.calls) > 0 {
				t.Errorf("never asked for %q", e.calls)
			}
		})
	}
}
