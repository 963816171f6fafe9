// Package record holds a stored review round as a value.
package record

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// Format is the version of round.toml that this release writes.
const Format = 2

// Kind is what a round reviews.
type Kind string

// The kinds of round.
const (
	Change Kind = "change"
	Task   Kind = "task"
	Final  Kind = "final"
	Plan   Kind = "plan"
	Tests  Kind = "tests"
)

// Series is the kind under which rounds are counted: tasks count as changes.
func (k Kind) Series() Kind {
	if k == Task {
		return Change
	}
	return k
}

// Subject is a kind, or "task-03" for a task ("task-04.1" for task 4.1).
type Subject string

// Kind is the subject without its task number.
func (s Subject) Kind() Kind {
	kind, _, _ := strings.Cut(string(s), "-")
	return Kind(kind)
}

// TestRun says what the project's test command did before the reviewers ran.
type TestRun string

// The outcomes of the test command. "Elsewhere" means that the tests
// may have loaded code other than the reviewed content.
const (
	TestsNotRun          TestRun = "not-run"
	TestsPassed          TestRun = "passed"
	TestsFailed          TestRun = "failed"
	TestsPassedElsewhere TestRun = "passed-on-other-content"
	TestsFailedElsewhere TestRun = "failed-on-other-content"
)

// Via says how a reply reached the record.
type Via string

// The two ways in.
const (
	Direct  Via = "direct"
	Relayed Via = "relayed"
)

// ReviewerKind is the sort of back end that gave a reply; empty in format 1.
type ReviewerKind string

// The sorts of back end.
const (
	ByTool          ReviewerKind = "tool"
	ByEndpoint      ReviewerKind = "endpoint"
	ByLocalEndpoint ReviewerKind = "local-endpoint"
	ByCommand       ReviewerKind = "command"
	ByRelay         ReviewerKind = "relayed"
)

// Round is one folder of reviews/: round.toml with the replies and decisions beside it.
type Round struct {
	Format      int       `toml:"format"`
	Version     string    `toml:"version"` // of the parecer that ran it
	Subject     Subject   `toml:"subject"`
	Number      int       `toml:"round"`
	Sequence    int       `toml:"sequence"` // position among all rounds of the folder
	Created     time.Time `toml:"created"`
	Who         string    `toml:"who"` // git's user
	Branch      string    `toml:"branch"`
	Base        string    `toml:"base"`
	Head        string    `toml:"head,omitempty"` // HEAD at review time; it may be rewritten since
	Tree        string    `toml:"tree,omitempty"` // the reviewed content; other clones may lack the object
	Fingerprint string    `toml:"fingerprint"`
	Changed     int       `toml:"changed"` // how many paths the fingerprint covers
	Spec        string    `toml:"spec_digest,omitempty"`
	Inputs      string    `toml:"inputs_digest,omitempty"` // plan rounds: the plan and its evidence
	NoEvidence  bool      `toml:"no_evidence,omitempty"`
	Author      string    `toml:"author"` // model family; empty when unknown
	Tests       TestRun   `toml:"tests"`
	TestsBefore TestRun   `toml:"tests_before,omitempty"` // task rounds: its new tests, on the code as it was before
	TestCommand string    `toml:"test_command"`
	Files       []string  `toml:"files"`                // sent to the reviewers
	Ungrounded  []string  `toml:"ungrounded,omitempty"` // places that the reviewed content lacks
	NoCall      bool      `toml:"no_call,omitempty"`    // there was nothing to send to a model

	// CoversInstructions says that the fingerprint holds every file that an AI tool loads.
	// Earlier releases left out those under an exempt path.
	CoversInstructions bool `toml:"covers_instructions,omitempty"`
	// FormattedFrom is the round that this one carries over to a formatter's rewrite of its content.
	FormattedFrom string `toml:"formatted_from,omitempty"`
	// JudgeChanged names the rules and texts that the branch changed, and that reviewers got from the base.
	JudgeChanged []string `toml:"judge_changed,omitempty"`
	// Repays names the waivers whose content this round reviews. With
	// AuditFollows, a final audit has to pass before they are settled.
	Repays       []string `toml:"repays,omitempty"`
	AuditFollows bool     `toml:"audit_follows,omitempty"`

	Unreadable     bool   `toml:"unreadable,omitempty"` // some reply was no verdict, so the round never passes
	FindingsDigest string `toml:"findings_digest"`

	// BuildsOn is absent from the rounds of earlier releases, and where no earlier round had passed.
	BuildsOn *Leniency `toml:"builds_on,omitempty"`

	Waiver   *Waiver   `toml:"waiver,omitempty"`
	Unread   []Unread  `toml:"unread,omitempty"`
	Replies  []Reply   `toml:"reviewers,omitempty"`
	Failures []Failure `toml:"failures,omitempty"` // back ends that were passed over
	Steps    []Step    `toml:"steps,omitempty"`    // format 1 has none
	Findings []Finding `toml:"findings,omitempty"` // in order of weight

	// Challenges are the second looks at the findings that block, one for each back end that raised some.
	Challenges []Challenge `toml:"challenges,omitempty"`
	// EarlierFindings blocked in replies that made no round, in the background or before an outage.
	// They are about earlier content, so they do not block here: the reviewers were asked to check them.
	EarlierFindings []Finding `toml:"earlier_findings,omitempty"`

	// TextsUnknown is set by the store for an old round, which does not say what its reviewers were told.
	TextsUnknown bool `toml:"-"`

	Dir       string     `toml:"-"` // slash path from the root
	Decisions []Decision `toml:"-"` // oldest first
}

// Name is the round's folder name.
func (r Round) Name() string {
	return fmt.Sprintf("%s-r%d-%s", r.Subject, r.Number, Short(r.Fingerprint))
}

// Folder is the story's folder that holds the round, such as specs/012-login.
func (r Round) Folder() string { return path.Dir(path.Dir(r.Dir)) }

// Paths lists the files that were new to the round: those that were sent, passed unread or were waived.
func (r Round) Paths() []string {
	files := slices.Clone(r.Files)
	for _, unread := range r.Unread {
		if unread.Why != CutContext {
			files = append(files, unread.File)
		}
	}
	if r.Waiver != nil {
		files = append(files, r.Waiver.Files...)
	}
	return files
}

// Settles reports whether a pass of this round settles a waiver.
func (r Round) Settles(waiver Round) bool {
	return len(r.Repays) > 0 && !r.AuditFollows && slices.Contains(r.Repays, waiver.Name())
}

// Short is the start of a fingerprint, as folder names carry it.
func Short(fingerprint string) string { return fingerprint[:min(6, len(fingerprint))] }

// Waiver lets content through unreviewed.
type Waiver struct {
	Reason string `toml:"reason"`
	Who    string `toml:"who"`
	// Files are those that no round had covered. The store sets FilesUnknown for an old waiver, which does not say.
	Files        []string `toml:"files,omitempty"`
	FilesUnknown bool     `toml:"-"`
}

// Leniency is what the settings must allow for some rounds to pass. A round is sent only what is new,
// yet vouches for all of its branch, so it stores the leniency that the earlier rounds needed.
type Leniency struct {
	Severity   Severity `toml:"severity,omitzero" json:",omitzero"` // of the worst finding that nobody rejected
	Waiver     bool     `toml:"waiver,omitempty"`                   // one is a waiver that has not been repaid
	SameFamily bool     `toml:"same_family,omitempty"`              // one had no reviewer of another family than the author's
}

// Join is the leniency that both need.
func (l Leniency) Join(other Leniency) Leniency {
	return Leniency{max(l.Severity, other.Severity), l.Waiver || other.Waiver, l.SameFamily || other.SameFamily}
}

// Omission is why a file was not sent.
type Omission string

// The reasons for leaving a file unread.
const (
	LockFile   Omission = "lock-file"
	Binary     Omission = "binary"
	Shell      Omission = "shell"
	Generated  Omission = "generated"   // the base says so
	CutContext Omission = "cut-context" // a supporting document was shortened to fit
)

// Unread is a file that no reviewer read whole.
type Unread struct {
	File string   `toml:"file"`
	Why  Omission `toml:"why"`
}

// Reply is one reviewer's answer to one part of the change.
type Reply struct {
	Role         string       `toml:"role"`
	Part         int          `toml:"part,omitzero"` // from 1, when the change was split
	Backend      string       `toml:"backend"`
	Model        string       `toml:"model"`
	Family       string       `toml:"family"`
	Via          Via          `toml:"via"`
	Kind         ReviewerKind `toml:"kind"`
	Host         string       `toml:"host,omitempty"` // of an endpoint
	TextDigest   string       `toml:"text_digest"`    // of the reviewer's text that was sent
	Seconds      float64      `toml:"seconds"`
	InputTokens  int          `toml:"input_tokens"`
	OutputTokens int          `toml:"output_tokens"`
	File         string       `toml:"file"`
	Digest       string       `toml:"digest"`
	PathCut      bool         `toml:"path_cut,omitempty"`
	Masked       bool         `toml:"secrets_masked,omitempty"`
	Read         []string     `toml:"read,omitempty"`  // the look-ups that were answered for it
	Wrote        []string     `toml:"wrote,omitempty"` // files it changed in its own copy

	// Leftover marks a reply that was no verdict, such as one that was cut off. It is in the round only for its findings.
	Leftover bool `toml:"leftover,omitempty"`

	// Original is the reviewer's own reply, where Text is a restatement of it.
	Original *Original `toml:"original,omitempty"`

	Text string `toml:"-"`
}

// Original is a reply that was outside the contract.
type Original struct {
	File        string `toml:"file"`
	Digest      string `toml:"digest"`
	RewrittenBy string `toml:"rewritten_by"` // the back end that restated it

	Text string `toml:"-"`
}

// Class is why a back end gave no verdict.
type Class string

// The failure classes.
const (
	Login      Class = "login"
	Quota      Class = "quota"
	RateLimit  Class = "rate-limit"
	Network    Class = "network"
	Timeout    Class = "timeout"
	Unreadable Class = "unreadable"
	TooLarge   Class = "too-large"
	Other      Class = "other"
)

// Failure is one back end's failure for one role.
type Failure struct {
	Role    string `toml:"role" json:"role"`
	Backend string `toml:"backend" json:"backend"`
	Class   Class  `toml:"class" json:"class"`
}

// Action is what a person decided.
type Action string

// The decisions of triage.
const (
	Accept       Action = "accept"
	Reject       Action = "reject"
	Promote      Action = "promote"
	Add          Action = "add"
	AnotherRound Action = "another-round"
)

// Decision is one line of decisions.toml. The place, not the id, says which finding it is about.
type Decision struct {
	Finding  string    `toml:"finding,omitempty"`
	Place    string    `toml:"place,omitempty"`
	Problem  string    `toml:"problem,omitempty"` // tells apart findings with no line; the text of an added one
	Action   Action    `toml:"decision"`
	Severity Severity  `toml:"severity,omitzero" json:",omitzero"` // of an added finding
	Reason   string    `toml:"reason,omitempty"`
	Who      string    `toml:"who"`
	When     time.Time `toml:"when"`
	From     string    `toml:"carried_from,omitempty"` // the earlier round whose rejection this repeats

	// Remembered marks a rejection that was carried from a round of the base, and not from one of this branch.
	Remembered bool `toml:"remembered,omitempty"`
}

// Independent reports whether a reviewer's family is known to differ from the author's.
func (r Round) Independent() bool {
	return r.Author != "" && slices.ContainsFunc(r.Replies, func(reply Reply) bool {
		return !reply.Leftover && reply.Family != "" && !strings.EqualFold(reply.Family, r.Author)
	})
}

// Relayed reports whether any reply was pasted in instead of fetched by the program.
func (r Round) Relayed() bool {
	return slices.ContainsFunc(r.Replies, func(reply Reply) bool { return reply.Via == Relayed })
}

// TaskNumber is a task's number as the plan has it ("3", "4.1"), or "" for another subject.
func (s Subject) TaskNumber() string {
	_, number, _ := strings.Cut(string(s), "-")
	if len(number) > 1 && '0' <= number[1] && number[1] <= '9' {
		return strings.TrimPrefix(number, "0")
	}
	return number
}
