package report

import (
	"cmp"
	"slices"
	"time"

	"parecer/internal/class/roster"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/ui/render"
)

// Class is the report on one or many repositories. Other programs read its JSON, so its fields must stay.
type Class struct {
	Repos  []Repo `json:"repos"`
	Policy string `json:"policy,omitempty"` // the folder of the instructor's repository, where one was given
	// The next two fields name that repository for a reader who lacks the folder.
	PolicyRepository string `json:"policy_repository,omitempty"`
	PolicyCommit     string `json:"policy_commit,omitempty"`

	Others []string `json:"-"`               // the headings of the roster's other columns
	Until  string   `json:"until,omitempty"` // the last day that counts, as 2006-01-02
}

// Repo is the report on one repository. If it has an Error or no Path, it has only a name, its students and one flag.
type Repo struct {
	Path  string `json:"path"`
	Error string `json:"error"`
	Tally
	Commits   int      `json:"commits"` // those that needed a review
	SetUp     bool     `json:"set_up"`  // some branch has parecer's settings
	Shallow   bool     `json:"shallow"` // older history is missing
	Uncovered []Commit `json:"unreviewed_commits"`
	Stories   []Story  `json:"stories"`

	Name      string    `json:"name"` // the roster's, else the folder's
	Address   string    `json:"-"`    // of its origin
	Attention int       `json:"attention"`
	Flags     []Flag    `json:"flags"`
	Authors   []Author  `json:"authors"`
	Rechecks  []Recheck `json:"rechecks"`
	Doubts

	Lines          Lines    `json:"lines"`
	Progress       Progress `json:"progress"`
	TemplateBehind int      `json:"template_behind"`     // how many versions of the policy it lacks
	Unavailable    []Commit `json:"unavailable_commits"` // commits whose records are in another repository, such as a fork

	InRoster bool `json:"-"`
}

// Progress is how far a repository, or one person, has come.
type Progress struct {
	StoriesDone  int       `json:"stories_done"`
	Stories      int       `json:"stories"`
	TasksDone    int       `json:"tasks_done"`
	Tasks        int       `json:"tasks"`
	LastActivity time.Time `json:"last_activity,omitzero"`
}

// Author is one person's share of a repository.
type Author struct {
	Name         string    `json:"name"`
	Email        string    `json:"email"`
	Commits      int       `json:"commits"` // those that needed a review
	Unreviewed   int       `json:"unreviewed"`
	Lines        Lines     `json:"lines"`
	LastActivity time.Time `json:"last_activity,omitzero"`

	Student *roster.Student `json:"-"` // nil for someone whom the roster lacks
	Work    []Commit        `json:"-"` // their commits with code, oldest first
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

// newRepo is an empty report. Its lists are not nil, so that JSON has no null for them.
func newRepo(r row) Repo {
	return Repo{
		Path: r.dir, Name: r.name(), Uncovered: []Commit{}, Unavailable: []Commit{}, Stories: []Story{}, Flags: []Flag{},
		Authors: []Author{}, Rechecks: []Recheck{},
	}
}

// Read reports whether there was a history to read.
func (r Repo) Read() bool { return r.Path != "" && r.Error == "" }

// Doubts count the rounds and waivers that deserve a second look. They are apart from Tally because JSON and CSV have them
// after the other columns.
type Doubts struct {
	OpenWaivers int `json:"open_waivers"`
	Unconfirmed int `json:"unconfirmed"` // rounds
}

// Tally holds the counts that a story and a repository both have.
type Tally struct {
	Rounds        int `json:"rounds"`
	Waivers       int `json:"waivers"`
	Rejected      int `json:"rejected"`
	Unreviewed    int `json:"unreviewed"`
	Independent   int `json:"independent"`
	Relayed       int `json:"relayed"`
	MissingAudits int `json:"missing_audits"`
	SpecEdits     int `json:"spec_edits"`
	Altered       int `json:"altered"`
	Unverified    int `json:"unverified"`
}

// Story is one folder of specs/.
type Story struct {
	Folder string `json:"folder"`
	Title  string `json:"title"`
	Tally
	Spec      SpecState    `json:"spec"`
	Audit     AuditState   `json:"audit"`
	Tasks     []Task       `json:"tasks"`
	Reviews   []Review     `json:"reviews"` // oldest first
	Approval  *Commit      `json:"approval"`
	Edits     []Commit     `json:"spec_edit_commits"`
	Uncovered []Commit     `json:"unreviewed_commits"`
	Damage    []Alteration `json:"altered_records"`
	Older     []string     `json:"unverified_files"` // verdict files that parecer did not write
	Doubts

	Lines    Lines    `json:"lines"`
	Criteria []string `json:"criteria"`
	Authors  []string `json:"authors"` // who wrote its code or its spec

	handedOut bool // it came with the course's template
}

// SpecState says where a story's spec stands.
type SpecState string

// The states of a spec.
const (
	NoSpec       SpecState = "none"
	DraftSpec    SpecState = "draft"
	ApprovedSpec SpecState = "approved"
)

// AuditState says where a story's final audit stands.
type AuditState string

// The states of a final audit. It is due once the plan is finished or the story is merged.
const (
	AuditNotDue     AuditState = "not-due"
	AuditPassed     AuditState = "passed"
	AuditWaived     AuditState = "waived"
	AuditUnverified AuditState = "unverified"
	AuditMissing    AuditState = "missing"
)

// Task is a task of the plan, with the rounds that it took.
type Task struct {
	Number string `json:"number"`
	Title  string `json:"title"`
	Done   bool   `json:"done"`
	Rounds int    `json:"rounds"`
}

// Commit is a commit that the report points at.
type Commit struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Author  string    `json:"author"`
	Subject string    `json:"subject"`
	Draft   bool      `json:"draft,omitempty"` // it has no review, and is not merged yet

	Lines Lines  `json:"-"`
	File  string `json:"-"` // the file that holds most of its lines
}

// Alteration is a round that is not as it was stored.
type Alteration struct {
	Dir     string `json:"dir"`
	Removed bool   `json:"removed"`
}

// Result is how a round ended.
type Result string

// The results. An altered round has none that can be trusted.
const (
	Approved Result = "approved"
	Changes  Result = "changes"
	Waived   Result = "waived"
	Altered  Result = "altered"
)

// Review is a round with its result.
type Review struct {
	Dir         string         `json:"dir"`
	Subject     record.Subject `json:"subject"`
	Round       int            `json:"round"`
	Time        time.Time      `json:"time"`
	Result      Result         `json:"result"`
	Independent bool           `json:"independent"`
	Relayed     bool           `json:"relayed"`
	Waiver      *Reason        `json:"waiver"`
	Reviewers   []Reviewer     `json:"reviewers"`
	Findings    []Finding      `json:"findings"`
	Repaid      bool           `json:"repaid"`      // a waiver that a later review settled
	Unconfirmed bool           `json:"unconfirmed"` // only commands, local endpoints or relayed replies reviewed

	Who        string   `json:"who"`            // who ran it
	Looser     bool     `json:"passed_looser"`  // it passed only because the student's settings were looser than the course's
	MoreRounds []Reason `json:"another_rounds"` // the decisions to go on past the cap
}

// Involves reports whether a person ran the round, or decided something in it.
func (r Review) Involves(name string) bool {
	return r.Who == name || slices.ContainsFunc(r.MoreRounds, func(more Reason) bool { return more.Who == name }) ||
		slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Who == name && !f.Carried })
}

// Reason is why a person decided as they did.
type Reason struct {
	Who    string `json:"who"`
	Reason string `json:"reason"`
}

// Reviewer is who answered in a round.
type Reviewer struct {
	Role    string `json:"role"`
	Backend string `json:"backend"`
	Family  string `json:"family"`
	Model   string `json:"model"`

	Kind record.ReviewerKind `json:"kind"`
	Host string              `json:"host"`
}

// unknownKind is the kind of a reviewer in a format 1 round, which does not record it.
const unknownKind record.ReviewerKind = "unknown"

// unconfirmed reports whether the student's own machine could have made the reply up.
func (r Reviewer) unconfirmed() bool {
	return r.Kind == record.ByCommand || r.Kind == record.ByLocalEndpoint || r.Kind == record.ByRelay
}

// Finding is a finding of a round, with what was decided about it.
type Finding struct {
	ID       string          `json:"id"`
	Severity record.Severity `json:"severity"`
	Place    string          `json:"place"`
	Problem  string          `json:"problem"`
	Blocking bool            `json:"blocking"`
	Decision record.Action   `json:"decision"` // empty when nobody decided
	Carried  bool            `json:"carried"`  // the decision repeats an earlier round's
	Reason

	Outcome   Outcome               `json:"outcome,omitempty"`
	Challenge *render.ChallengeJSON `json:"challenge,omitempty"`
}

// Outcome is what became of a finding.
type Outcome string

// The outcomes.
const (
	Fixed      Outcome = "fixed"    // it blocked, and the next round no longer raised it
	Accepted   Outcome = "accepted" // a person accepted, promoted or added it
	Rejected   Outcome = "rejected"
	Refuted    Outcome = "refuted"   // by the challenger
	WaivedPast Outcome = "waived"    // it blocked, and a waiver let the work through
	Undecided  Outcome = "undecided" // it still blocks
	Noted      Outcome = "noted"     // it never blocked
	Repeated   Outcome = "repeated"  // a later round raised it again, and it is counted there
)

// ReviewOf describes a judged round.
func ReviewOf(r record.Round, v verdict.Verdict) Review {
	review := Review{
		Dir: r.Dir, Subject: r.Subject, Round: r.Number, Time: r.Created, Result: Changes,
		Independent: r.Independent(), Relayed: r.Relayed(), Reviewers: []Reviewer{}, Findings: []Finding{}, MoreRounds: []Reason{},
	}
	for _, d := range r.Decisions {
		if d.Action == record.AnotherRound {
			review.MoreRounds = append(review.MoreRounds, Reason{d.Who, d.Reason})
		}
	}
	switch {
	case r.Waiver != nil:
		review.Result, review.Waiver = Waived, &Reason{r.Waiver.Who, r.Waiver.Reason}
	case v.Passed:
		review.Result = Approved
	}
	review.Unconfirmed = len(r.Replies) > 0
	for _, reply := range r.Replies {
		who := Reviewer{reply.Role, reply.Backend, reply.Family, reply.Model, cmp.Or(reply.Kind, unknownKind), reply.Host}
		review.Unconfirmed = review.Unconfirmed && who.unconfirmed()
		if !slices.Contains(review.Reviewers, who) {
			review.Reviewers = append(review.Reviewers, who)
		}
	}
	for _, merged := range v.Findings {
		for _, m := range merged.Apart() {
			review.Findings = append(review.Findings, findingOf(m))
		}
	}
	return review
}

func findingOf(m verdict.Merged) Finding {
	f := Finding{ID: m.ID, Severity: m.Severity, Place: m.Place(), Problem: m.Problem, Blocking: m.Blocking}
	if d := m.Decision; d != nil {
		f.Decision, f.Carried, f.Reason = d.Action, d.From != "", Reason{d.Who, d.Reason}
	}
	if c := m.Challenge; c != nil {
		f.Challenge = &render.ChallengeJSON{Answer: c.Ruling, Reason: c.Reason, Backend: c.Backend}
	}
	return f
}

// FindingsWith lists the round's findings with one outcome, less those that only repeat an earlier decision.
func (r Review) FindingsWith(outcome Outcome) []Finding {
	return filter(r.Findings, func(f Finding) bool { return f.Outcome == outcome && !f.Carried })
}

// Lacks reports whether a finding of the recheck is one that the student's round does not have.
func (r Recheck) Lacks(f Finding) bool { return slices.Contains(r.Lacking, f.ID) }
