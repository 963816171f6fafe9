package record

// Step describes a change that a round vouches for, so that it is recognised on
// another base, and in a clone that never had the commits it was reviewed on.
type Step struct {
	Of          StepKind `toml:"of"`
	Changed     int      `toml:"changed"`     // how many paths
	Fingerprint string   `toml:"fingerprint"` // holds while the files that it changes start out the same

	// After is the folder of the round that covered the step's start, where that is an earlier one of the branch.
	After string `toml:"after,omitempty"`

	// The sums hold also where the base has changed those files elsewhere.
	Lines      string `toml:"lines"`                 // of the lines added, less those removed
	FromTop    string `toml:"from_top,omitempty"`    // of the edits, with alike places counted from the file's top
	FromBottom string `toml:"from_bottom,omitempty"` // and from its bottom
}

// StepKind says where a step starts. Each ends at the round's content.
type StepKind string

// The kinds of step. One that equals an earlier one of this list is not stored.
const (
	WholeStep StepKind = "whole" // at the base
	OwnStep   StepKind = "own"   // after the reviewed work of other branches
	CodeStep  StepKind = "code"  // the same, without the set-up files; only for telling whether an audit holds
	SentStep  StepKind = "sent"  // where the reviewers' diff started
)
