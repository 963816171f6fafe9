package render

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"parecer/internal/record/verdict"
	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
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
	Accepted       []verdict.Open   // not fixed yet, and not among those
	Unplanned      []spec.Link      // criteria that no task covers
	WaiversOpen    int
	Requests       []Requests
	Background     Background // of the checked-out commit
	Draft          bool       // the remote holds work of this branch that its records do not cover
	Refusal        string     // what the last push was told, while that still holds
	Loosened       []string   // the branch's own settings that verify will not go by
	Step           Step
	Why            msg.Message
	Next           string
	PersonRuns     string // see ForAgent
}

// ForAgent is the status as an AI agent should get it. Where the next command is one that only a person
// may run, the agent is told to ask for it, and gets one of its own. mayFix lets it fix findings unasked.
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
	p := phrases(t)
	var b strings.Builder
	width := max(9, utf8.RuneCountInString(p.say(msg.StatusSpec()))) // the longest label in Portuguese
	if s.Background.State != "" {
		width = max(width, utf8.RuneCountInString(p.say(msg.BackgroundLabel())))
	}
	row := func(label msg.Message, value string) { fmt.Fprintf(&b, "%-*s %s\n", width, p.say(label), value) }
	if s.Branch != "" {
		row(msg.StatusBranch(), s.Branch)
	}
	switch {
	case s.Spec == nil:
	case s.Spec.Approved:
		row(msg.StatusSpec(), p.say(msg.StatusApproved(s.Folder, len(s.Spec.Criteria))))
	default:
		row(msg.StatusSpec(), p.say(msg.StatusDraft(s.Folder, len(s.Spec.Criteria))))
	}
	if s.Plan != nil {
		row(msg.StatusTasks(), p.say(msg.StatusDone(s.Plan.Done(), len(s.Plan.Tasks))))
		for _, task := range s.Plan.Tasks {
			box := "[ ]"
			if task.Done {
				box = "[x]"
			}
			fmt.Fprintf(&b, "  %s %s %s\n", box, task.Number, oneLine(task.Title))
		}
		b.WriteString(p.unplanned(s.Unplanned))
	}
	if s.Step != StepSetup && s.Step != StepNewSpec {
		row(msg.StatusReview(), s.reviewLine(p))
		b.WriteString(Findings(s.Findings, t))
	}
	if s.Background.State != "" {
		row(msg.BackgroundLabel(), s.Background.line(p))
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
	fmt.Fprintf(&b, "\n%s\n%s", p.say(s.Why), p.say(msg.StatusNext(s.Next)))
	return b.String()
}

func (s Status) reviewLine(p phrases) string {
	state := p.say(msg.StatusUnreviewed())
	if len(s.Owed) > 0 {
		state = p.say(msg.StatusOwed(strings.Join(s.Owed, ", "), len(s.Owed)))
	}
	if s.Reviewed {
		state = p.say(msg.StatusReviewed())
	}
	return state + "; " + p.say(msg.StatusRounds(s.Used, s.Cap))
}
