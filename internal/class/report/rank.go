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
	NoWork              FlagKind = "no-work"
	CopiedRecords       FlagKind = "copied-records"
	LateStart           FlagKind = "late-start"
	UnreviewedWork      FlagKind = "unreviewed"
	UnreadCode          FlagKind = "unread-code"
	CodeOutsideStories  FlagKind = "code-outside-stories"
	AlteredRecord       FlagKind = "altered"
	GateLoosened        FlagKind = "gate-loosened"
	ReviewerTextChanged FlagKind = "reviewer-text-changed"
	UnconfirmedReviewer FlagKind = "unconfirmed-reviewer"
	OpenWaiver          FlagKind = "open-waiver"
	WaivedCritical      FlagKind = "waived-critical"
	RejectedCritical    FlagKind = "rejected-critical"
	MissingAudit        FlagKind = "missing-audit"
	SpecAfterCode       FlagKind = "spec-after-code"
	SpecEdited          FlagKind = "spec-edited"
	RecheckDisagrees    FlagKind = "recheck-disagrees"
)

// Flag is a reason to talk to a student. It is never proof of anything.
type Flag struct {
	Kind    FlagKind  `json:"kind"`
	Message string    `json:"message"`
	Commit  string    `json:"commit"` // empty where there is no history to point at
	Who     string    `json:"who"`
	Time    time.Time `json:"time,omitzero"` // the commit's
	Lines   int       `json:"lines"`         // how many lines of code it concerns

	Compared []Comparison `json:"compared,omitempty"`
	// With names the other teams that it involves. They are kept out of Message, which a student's own page shows.
	With []string `json:"with,omitempty"`
}

// Comparison sets the course's version of a setting or a text beside the student's.
type Comparison struct {
	What    string `json:"what"` // a key or a path
	Course  string `json:"course"`
	Student string `json:"student"`
}

// flagWeight is the weight of a kind of flag. It grows from least, where the flags concern no code, to most, where they
// concern all of it.
type flagWeight struct {
	kind        FlagKind
	least, most int
	label       func() msg.Message
}

// The heaviest flags are those that leave nothing to grade. Next come those that make the records doubtful or leave code
// unread, then the steps of the method that were skipped, and last what the records openly admit.
var flagWeights = []flagWeight{
	{NoRepository, 100, 100, msg.FlagNoRepository},
	{NotSetUp, 100, 100, msg.FlagNotSetUp},
	{NoWork, 50, 100, msg.FlagNoWork},
	{CopiedRecords, 60, 90, msg.FlagCopiedRecords},
	{RecheckDisagrees, 40, 70, msg.FlagRecheckDisagrees},
	{AlteredRecord, 40, 40, msg.FlagAltered},
	{GateLoosened, 30, 30, msg.FlagGateLoosened},
	{ReviewerTextChanged, 30, 30, msg.FlagReviewerTextChanged},
	{WaivedCritical, 30, 30, msg.FlagWaivedCritical},
	{UnreviewedWork, 5, 90, msg.FlagUnreviewed},
	{LateStart, 5, 80, msg.FlagLateStart},
	{UnreadCode, 5, 80, msg.FlagUnreadCode},
	{UnconfirmedReviewer, 5, 70, msg.FlagUnconfirmedReviewer},
	{OpenWaiver, 3, 50, msg.FlagOpenWaiver},
	{CodeOutsideStories, 3, 50, msg.FlagCodeOutsideStories},
	{SpecAfterCode, 5, 25, msg.FlagSpecAfterCode},
	{MissingAudit, 5, 20, msg.FlagMissingAudit},
	{RejectedCritical, 10, 10, msg.FlagRejectedCritical},
	{SpecEdited, 5, 5, msg.FlagSpecEdited},
}

// Concern is all of a repository's flags of one kind.
type Concern struct {
	Kind   FlagKind
	Label  msg.Message
	Weight int
	Flags  []Flag // the one about most code comes first
}

// Concerns groups the flags by kind, heaviest first.
func (r Repo) Concerns() []Concern {
	var concerns []Concern
	for _, w := range flagWeights {
		if flags := filter(r.Flags, func(f Flag) bool { return f.Kind == w.kind }); len(flags) > 0 {
			slices.SortStableFunc(flags, func(a, b Flag) int { return b.Lines - a.Lines })
			concerns = append(concerns, Concern{w.kind, w.label(), w.weigh(flags, r.Lines.Total()), flags})
		}
	}
	slices.SortStableFunc(concerns, func(a, b Concern) int { return b.Weight - a.Weight })
	return concerns
}

// weigh gives the weight of all flags of the kind together. Each flag after the first adds one, but no more than the kind's
// least weight in all, so that one habit cannot outweigh everything else.
func (w flagWeight) weigh(flags []Flag, allLines int) int {
	if allLines == 0 && w.kind == NoWork {
		return w.most
	}
	lines := 0
	for _, f := range flags {
		lines += f.Lines
	}
	return w.least + (w.most-w.least)*min(lines, allLines)/max(allLines, 1) + min(len(flags)-1, w.least)
}

// rank puts the flags in order of weight, and adds up the attention.
func (r *Repo) rank() {
	concerns := r.Concerns()
	r.Attention, r.Flags = 0, []Flag{}
	for _, concern := range concerns {
		r.Attention += concern.Weight
		r.Flags = append(r.Flags, concern.Flags...)
	}
}

// ByAttention orders repositories as the table and the page do. Equals keep their order under a stable sort.
func ByAttention(a, b Repo) int { return cmp.Compare(b.Attention, a.Attention) }

// Doubtful reports whether a flag questions the rounds themselves, so that what they passed cannot be shown as plainly reviewed.
func (r Repo) Doubtful() bool {
	return slices.ContainsFunc(r.Flags, func(f Flag) bool {
		return slices.Contains([]FlagKind{CopiedRecords, RecheckDisagrees, AlteredRecord, GateLoosened, ReviewerTextChanged}, f.Kind)
	})
}
