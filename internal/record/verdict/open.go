package verdict

import (
	"slices"

	"parecer/internal/record"
)

// Open is a finding of a branch, with the latest round that raised it.
type Open struct {
	Merged
	Round record.Round
	Seen  record.Seen // empty in format 1
	Fixed bool

	// Reread is the latest round since then that was sent its file and did not
	// repeat it. If the code had changed by then, the finding is fixed.
	Reread *record.Round

	since []*record.Round // the later rounds in which a reviewer answered, oldest first
}

// RereadAs is Reread for the name that the finding's file has been given since.
func (o Open) RereadAs(file string) *record.Round {
	for _, round := range slices.Backward(o.since) {
		if slices.Contains(round.Files, file) {
			return round
		}
	}
	return nil
}

// Stands reports whether nobody fixed or rejected the finding.
func (o Open) Stands() bool { return !o.Fixed && !o.Rejected() }

// Accepted reports whether a person accepted, promoted or added the finding.
func (o Open) Accepted() bool { return o.Decision != nil && !o.Rejected() }

// Raised follows findings through rounds, oldest first. It gives each once,
// with the latest round that raised it and what became of it since.
func Raised(rounds []record.Round, blockOn record.Severity) []Open {
	var all []Open
	for i := range rounds {
		round := &rounds[i]
		raised := raisedIn(*round, blockOn)
		again := map[fileProblem][]int{}
		for j, o := range raised {
			again[o.key()] = append(again[o.key()], j)
		}
		var kept []Open
		for _, earlier := range all {
			repeats := again[earlier.key()]
			for _, j := range repeats {
				raised[j].inherit(earlier)
			}
			if len(repeats) == 0 {
				kept = append(kept, earlier.after(round))
			}
		}
		all = append(kept, raised...)
	}
	return all
}

// after notes a later round that did not repeat the finding. Such a round sees only what is new. So its silence
// shows a fix only for a finding that blocked, because those are the ones that it was told to check.
func (o Open) after(round *record.Round) Open {
	if len(round.Replies) == 0 {
		return o // a waiver, or a round with nothing to send
	}
	o.since = append(o.since, round)
	if o.Blocking && round.Subject.Kind().Series() == o.Round.Subject.Kind().Series() {
		o.Fixed = true
	}
	if !o.Grounded || slices.Contains(round.Files, o.File) {
		o.Reread = round
	}
	return o
}

func raisedIn(round record.Round, blockOn record.Severity) (raised []Open) {
	for i, m := range Judge(round, blockOn).Findings {
		var seen record.Seen
		// Those that people added come after the stored ones.
		if i < len(round.Findings) {
			seen = round.Findings[i].Seen
		}
		for _, unit := range m.Apart() {
			raised = append(raised, Open{Merged: unit, Round: round, Seen: seen})
		}
	}
	return raised
}

func (o Open) key() fileProblem { return fileProblem{o.File, gist(o.Problem)} }

// inherit keeps an acceptance when a reviewer repeats the finding.
func (o *Open) inherit(earlier Open) {
	if o.Decision == nil && earlier.Accepted() {
		o.Decision = earlier.Decision
	}
}
