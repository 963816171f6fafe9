package report

import (
	"cmp"
	"slices"
	"time"

	"parecer/internal/text/msg"
)

// FlagKind is a sort of reason to talk to a student.
type FlagKind string

// The kinds of flag.
const (
	NoRepository        FlagKind = "no-repository"
	NotSetUp            FlagKind = "not-set-up"
	LateStart           FlagKind = "late-start"
	UnreviewedWork      FlagKind = "unreviewed"
	AlteredRecord       FlagKind = "altered"
	GateLoosened        FlagKind = "gate-loosened"
	ReviewerTextChanged FlagKind = "reviewer-text-changed"
	UnconfirmedReviewer FlagKind = "unconfirmed-reviewer"
	OpenWaiver          FlagKind = "open-waiver"
	RejectedCritical    FlagKind = "rejected-critical"
	MissingAudit        FlagKind = "missing-audit"
	SpecEdited          FlagKind = "spec-edited"
	RecheckDisagrees    FlagKind = "recheck-disagrees"
)

// Flag is a reason to talk, never proof.
type Flag struct {
	Kind    FlagKind  `json:"kind"`
	Message string    `json:"message"`
	Commit  string    `json:"commit"` // empty where there is no history to point at
	Who     string    `json:"who"`
	Time    time.Time `json:"time,omitzero"` // the commit's
}

type flagKind struct {
	Kind   FlagKind
	Weight int
	Label  func() msg.Message
}

// FlagKinds are in order of weight. Heaviest is what leaves nothing to read, then
// what makes the records doubtful, then what they lack, then what they openly admit.
var FlagKinds = []flagKind{
	{NoRepository, 50, msg.FlagNoRepository},
	{NotSetUp, 50, msg.FlagNotSetUp},
	{AlteredRecord, 40, msg.FlagAltered},
	{RecheckDisagrees, 40, msg.FlagRecheckDisagrees},
	{GateLoosened, 30, msg.FlagGateLoosened},
	{ReviewerTextChanged, 30, msg.FlagReviewerTextChanged},
	{UnconfirmedReviewer, 20, msg.FlagUnconfirmedReviewer},
	{UnreviewedWork, 15, msg.FlagUnreviewed},
	{LateStart, 10, msg.FlagLateStart},
	{MissingAudit, 10, msg.FlagMissingAudit},
	{RejectedCritical, 10, msg.FlagRejectedCritical},
	{OpenWaiver, 5, msg.FlagOpenWaiver},
	{SpecEdited, 5, msg.FlagSpecEdited},
}

// Concern is all of a repository's flags of one kind.
type Concern struct {
	flagKind
	Flags []Flag
}

func (r Repo) Concerns() []Concern {
	var reasons []Concern
	for _, k := range FlagKinds {
		flags := slices.DeleteFunc(slices.Clone(r.Flags), func(f Flag) bool { return f.Kind != k.Kind })
		if len(flags) > 0 {
			reasons = append(reasons, Concern{k, flags})
		}
	}
	return reasons
}

// weigh puts the flags in order of weight, and adds up the attention. Each repeat
// of a kind adds one, up to twice its weight, so that one habit cannot bury all else.
func (r *Repo) weigh() {
	reasons := r.Concerns()
	r.Attention, r.Flags = 0, []Flag{}
	for _, reason := range reasons {
		r.Attention += reason.Weight + min(len(reason.Flags)-1, reason.Weight)
		r.Flags = append(r.Flags, reason.Flags...)
	}
}

// ByAttention orders repositories as the table and the page do. Equals keep their order under a stable sort.
func ByAttention(a, b Repo) int { return cmp.Compare(b.Attention, a.Attention) }

func (c Class) Ranked() []Repo { return slices.SortedStableFunc(slices.Values(c.Repos), ByAttention) }

func (c Class) Flagged() (count int) {
	for _, r := range c.Repos {
		count += one(r.Attention > 0)
	}
	return count
}

// Author is one person's share of a repository.
type Author struct {
	Name       string `json:"name"`
	Email      string `json:"email"`
	Commits    int    `json:"commits"` // those that needed a review
	Unreviewed int    `json:"unreviewed"`
}

// Recheck is a round beside what the instructor's own reviewer said of the same work.
type Recheck struct {
	Dir       string     `json:"dir"` // the student's round
	Commit    string     `json:"commit"`
	Reviewers []Reviewer `json:"reviewers"`
	Findings  []Finding  `json:"findings"`
	Lacking   []string   `json:"lacking"` // the ids of the blocking findings that the student's round does not have
	Student   Review     `json:"student_round"`
}
