package render

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"parecer/internal/record/verdict"
	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// Step is where a branch is in the method. The workflows resume from it.
type Step string

// The steps, in the order of a story.
const (
	StepSetup       Step = "setup"
	StepNewSpec     Step = "new-spec"
	StepApproveSpec Step = "approve-spec"
	StepPlan        Step = "plan"
	StepTask        Step = "task"
	StepWork        Step = "work" // a branch with no plan, and no change yet
	StepReview      Step = "review"
	StepTriage      Step = "triage"
	StepCommit      Step = "commit"
	StepFinal       Step = "final"
	StepPush        Step = "push"
	StepPR          Step = "pr"
	StepMerged      Step = "merged"
)

// Status is where a branch stands.
type Status struct {
	Branch, Folder string
	Spec           *spec.Spec
	Plan           *spec.Plan
	Task           string   // the number of the task that the next step is about
	Owed           []string // the tasks that were committed as done, and still need their review
	Repeated       []string // the numbers that the plan gives to more than one task
	Reviewed       bool
	Capped         bool             // no rounds are left
	Used, Cap      int              // failed rounds since the last pass
	Findings       []verdict.Merged // those that block
	Accepted       []verdict.Open   // the accepted findings that are not fixed yet, less those in Findings
	Unplanned      []spec.Link      // criteria that no task covers
	WaiversOpen    int
	Requests       []Requests
	Background     Background // of the checked-out commit
	Draft          bool       // the remote holds work of this branch that its records do not cover
	Refusal        string     // what the last push was told, while that still holds
	Loosened       []string   // the settings that the branch loosened, which verify will ignore
	Step           Step
	Why            msg.Message
	Next           string
	PersonRuns     string // a command that the agent must ask a person to run; see ForAgent
}

// ForAgent is the status as an AI agent should get it. Where the next command is one that only a person may run, the agent
// is told to ask for it, and gets another command for itself. With mayFix, it may fix findings without asking.
func (s Status) ForAgent(mayFix bool) Status {
	if s.Step != StepTriage && s.Step != StepApproveSpec {
		return s
	}
	s.PersonRuns = s.Next
	s.Why, s.Next = msg.StatusWhyAskPerson(s.PersonRuns), "parecer status"
	if s.Step == StepTriage && mayFix && !s.Capped {
		s.Why, s.Next = msg.StatusWhyFixOrAsk(s.PersonRuns), "parecer review"
	}
	return s
}

// Requests is how many requests parecer has sent to a back end today. Limit is 0 where it is not known.
type Requests struct {
	Backend string `json:"backend"`
	Used    int    `json:"used"`
	Limit   int    `json:"limit,omitempty"`
}

// StatusJSON is the object of "status --json".
type StatusJSON struct {
	Branch     string        `json:"branch"`
	Folder     string        `json:"folder"`
	Spec       *specJSON     `json:"spec"`
	Plan       *planJSON     `json:"plan"`
	Reviewed   bool          `json:"reviewed"`
	Rounds     roundsJSON    `json:"rounds"`
	Findings   []FindingJSON `json:"findings"`
	Step       Step          `json:"step"`
	Next       string        `json:"next"`
	PersonRuns string        `json:"person_runs,omitempty"`

	Accepted    []OpenFindingJSON `json:"accepted"`
	Unplanned   []string          `json:"criteria_without_task"`
	Owed        []string          `json:"review_owed"`
	Repeated    []string          `json:"repeated_tasks"`
	WaiversOpen int               `json:"waivers_open"`
	Draft       bool              `json:"draft"`
	Requests    []Requests        `json:"requests_today"`
	Refusal     string            `json:"refusal,omitempty"`

	backgroundJSON
}

type specJSON struct {
	Approved bool `json:"approved"`
	Criteria int  `json:"criteria"`
}

type planJSON struct {
	Tasks int     `json:"tasks"`
	Done  int     `json:"done"`
	Next  *string `json:"next"`
}

type roundsJSON struct {
	Used int `json:"used"`
	Cap  int `json:"cap"`
}

// JSON is the status for programs.
func (s Status) JSON() StatusJSON {
	out := StatusJSON{
		Branch: s.Branch, Folder: s.Folder, Reviewed: s.Reviewed, Rounds: roundsJSON{s.Used, s.Cap},
		Findings: FindingsJSON(s.Findings), Step: s.Step, Next: s.Next, PersonRuns: s.PersonRuns,
		Owed: append([]string{}, s.Owed...), Repeated: append([]string{}, s.Repeated...),
		Requests:       append([]Requests{}, s.Requests...),
		backgroundJSON: s.Background.json(),
		WaiversOpen:    s.WaiversOpen, Draft: s.Draft, Refusal: s.Refusal,
		Accepted: OpenFindingsJSON(s.Accepted), Unplanned: each(s.Unplanned, func(l spec.Link) string { return l.ID }),
	}
	if s.Spec != nil {
		out.Spec = &specJSON{s.Spec.Approved, len(s.Spec.Criteria)}
	}
	if s.Plan != nil {
		out.Plan = &planJSON{Tasks: len(s.Plan.Tasks), Done: s.Plan.Done()}
		if next := s.Plan.Next(); next != nil {
			out.Plan.Next = &next.Number
		}
	}
	return out
}

// Text is the status for a terminal.
func (s Status) Text(t msg.Translator) string {
	var b strings.Builder
	width := max(9, utf8.RuneCountInString(t(msg.StatusSpec()))) // the longest label in Portuguese
	if s.Background.State != "" {
		width = max(width, utf8.RuneCountInString(t(msg.BackgroundLabel())))
	}
	row := func(label msg.Message, value string) { fmt.Fprintf(&b, "%-*s %s\n", width, t(label), value) }
	if s.Branch != "" {
		row(msg.StatusBranch(), s.Branch)
	}
	switch {
	case s.Spec == nil:
	case s.Spec.Approved:
		row(msg.StatusSpec(), t(msg.StatusApproved(s.Folder, len(s.Spec.Criteria))))
	default:
		row(msg.StatusSpec(), t(msg.StatusDraft(s.Folder, len(s.Spec.Criteria))))
	}
	if s.Plan != nil {
		row(msg.StatusTasks(), t(msg.StatusDone(s.Plan.Done(), len(s.Plan.Tasks))))
		for _, task := range s.Plan.Tasks {
			box := "[ ]"
			if task.Done {
				box = "[x]"
			}
			fmt.Fprintf(&b, "  %s %s %s\n", box, task.Number, safe.Line(task.Title))
		}
		b.WriteString(unplanned(s.Unplanned, t))
	}
	if s.Step != StepSetup && s.Step != StepNewSpec {
		row(msg.StatusReview(), s.reviewLine(t))
		b.WriteString(Findings(s.Findings, t))
	}
	if s.Background.State != "" {
		row(msg.BackgroundLabel(), s.Background.line(t))
		b.WriteString(Findings(s.Background.Findings, t))
	}
	if len(s.Accepted) > 0 {
		row(msg.FindingsAcceptedRow(), t(msg.FindingsAccepted(len(s.Accepted))))
		fmt.Fprintf(&b, "  %s\n", strings.Join(FindingLines(s.Accepted, t), "\n  "))
	}
	if s.WaiversOpen > 0 {
		row(msg.StatusWaivers(), t(msg.StatusWaiversOpen(s.WaiversOpen)))
	}
	if s.Draft {
		row(msg.StatusRemote(), t(msg.StatusRemoteDraft()))
	}
	for _, sent := range s.Requests {
		switch {
		case sent.Used == 0:
		case sent.Limit == 0:
			row(msg.StatusToday(), t(msg.StatusRequests(sent.Backend, sent.Used)))
		default:
			row(msg.StatusToday(), t(msg.StatusRequestsOf(sent.Backend, sent.Used, sent.Limit)))
		}
	}
	if s.Refusal != "" {
		fmt.Fprintf(&b, "\n%s\n  %s\n", t(msg.StatusRefused()), strings.ReplaceAll(s.Refusal, "\n", "\n  "))
	}
	fmt.Fprintf(&b, "\n%s\n%s", t(s.Why), t(msg.StatusNext(s.Next)))
	return b.String()
}

func (s Status) reviewLine(t msg.Translator) string {
	state := t(msg.StatusUnreviewed())
	if len(s.Owed) > 0 {
		state = t(msg.StatusOwed(strings.Join(s.Owed, ", "), len(s.Owed)))
	}
	if s.Reviewed {
		state = t(msg.StatusReviewed())
	}
	return state + "; " + t(msg.StatusRounds(s.Used, s.Cap))
}

// BackgroundState is how far a background review has come.
type BackgroundState string

// The states.
const (
	BackgroundRunning BackgroundState = "running"
	BackgroundReady   BackgroundState = "ready"
	BackgroundFailed  BackgroundState = "failed"
	BackgroundPaused  BackgroundState = "paused" // it was not started, because too many before it blocked
)

// Background is the background review of a commit. The zero value is none.
type Background struct {
	State    BackgroundState
	Findings []verdict.Merged // once it is ready
	Failure  string           // why it failed; empty if its process was killed
}

// backgroundJSON is the part of "status --json" that is about the background review.
type backgroundJSON struct {
	State    BackgroundState `json:"background,omitempty"`
	Paused   bool            `json:"background_paused,omitempty"`
	Findings []FindingJSON   `json:"background_findings"`
}

func (b Background) json() backgroundJSON {
	if b.State == BackgroundPaused {
		return backgroundJSON{Paused: true, Findings: FindingsJSON(nil)}
	}
	return backgroundJSON{State: b.State, Findings: FindingsJSON(b.Findings)}
}

func (b Background) line(t msg.Translator) string {
	switch b.State {
	case BackgroundRunning:
		return t(msg.BackgroundRunning())
	case BackgroundReady:
		return t(msg.BackgroundReady())
	case BackgroundPaused:
		return t(msg.BackgroundPaused())
	}
	return t(msg.BackgroundFailed(cmp.Or(safe.Line(b.Failure), t(msg.BackgroundKilled()))))
}

// unplanned gives the lines on the criteria that no task covers.
func unplanned(links []spec.Link, t msg.Translator) string {
	if len(links) == 0 {
		return ""
	}
	lines := each(links, func(l spec.Link) string {
		const widest = 60
		return t(msg.TraceUnplanned(runewidth.Truncate(safe.Line(l.Text), widest, "..."), l.ID))
	})
	return "  " + strings.Join(append(lines, t(msg.TraceUnplannedHow(links[0].ID))), "\n  ") + "\n"
}
