package calibrate

import (
	"strings"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
)

// nearby is how many lines away from a fault a finding may point and still have found it.
const nearby = 3

// Result is how a back end did on one case.
type Result string

// The results, as "calibrate --json" names them.
const (
	Found      Result = "found"
	Missed     Result = "missed"
	Passed     Result = "passed" // a clean change went through
	FalseBlock Result = "false-block"
	Unreadable Result = "unreadable" // no verdict, so neither found nor missed
)

// score compares a verdict with what is known of the case. Blocking a faulty change for something else finds nothing.
func (c Case) score(v verdict.Verdict) Result {
	switch {
	case c.Fault == nil && v.Passed:
		return Passed
	case c.Fault == nil:
		return FalseBlock
	}
	for _, m := range v.Blocking() {
		if c.Fault.isAt(m.Row) {
			return Found
		}
	}
	return Missed
}

// isAt also takes a path without its folders: no case has two files of one name.
func (f Fault) isAt(named record.Row) bool {
	sameFile := strings.HasSuffix("/"+f.File, "/"+named.File)
	return sameFile && named.Line >= max(1, f.First-nearby) && named.Line <= f.Last+nearby
}

// Scored is one case with its result.
type Scored struct {
	Case
	Result Result
}

// Tally is how one back end did.
type Tally struct {
	Backend string
	Scored  []Scored
	Stopped error // why it did not answer every case
}

// Count is how many cases ended so.
func (t Tally) Count(result Result) int {
	count := 0
	for _, s := range t.Scored {
		if s.Result == result {
			count++
		}
	}
	return count
}
