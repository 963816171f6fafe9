package render

import (
	"fmt"
	"strings"

	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
)

// Action is what the agent that coordinates a task does next.
type Action string

// The actions, in the order of a task.
const (
	ActionNone    Action = "none" // the branch is not at a task
	ActionExplain Action = "explain"
	ActionBuild   Action = "build"
	ActionReview  Action = "review"
	ActionTriage  Action = "triage"
	ActionFix     Action = "fix"
	ActionCommit  Action = "commit"
)

// Task is all that an agent needs for a task's next step.
type Task struct {
	Status         Status
	Action         Action
	Prefix         string     // of the workflows' names
	Task           *spec.Task // nil where there is none to do
	Criteria       []spec.Link
	Background     string // the rest of the spec and the plan
	Role, RoleText string // the implementer's
	Rules          []Rule
	Test           string
}

// Rule is one of the project's rules.
type Rule struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// TaskJSON is the object of "task --json".
type TaskJSON struct {
	Step         Step          `json:"step"`
	Action       Action        `json:"action"`
	Next         string        `json:"next"`
	Instructions []string      `json:"instructions"`
	Folder       string        `json:"folder"`
	Task         *taskJSON     `json:"task"`
	Criteria     []spec.Link   `json:"criteria"`
	Rules        []Rule        `json:"rules"`
	Test         string        `json:"test"`
	Findings     []FindingJSON `json:"findings"`
	Brief        string        `json:"brief"`
}

type taskJSON struct {
	Number string `json:"number"`
	Title  string `json:"title"`
	Text   string `json:"text"`
	Done   bool   `json:"done"`
}

// JSON is the task for programs.
func (k Task) JSON(t msg.Translator) TaskJSON {
	return TaskJSON{
		Step: k.Status.Step, Action: k.Action, Next: k.Status.Next, Instructions: k.instructions(t), Folder: k.Status.Folder,
		Task: (*taskJSON)(k.Task), Criteria: append([]spec.Link{}, k.Criteria...), Rules: append([]Rule{}, k.Rules...), Test: k.Test,
		Findings: FindingsJSON(k.Status.Findings), Brief: k.brief(t),
	}
}

// Text is the task for an agent to follow.
func (k Task) Text(t msg.Translator) string {
	var b strings.Builder
	if k.Task != nil {
		fmt.Fprintf(&b, "%s\n\n", t(msg.TaskTitle(k.Status.Folder, k.Task.Number, k.Task.Title)))
	}
	fmt.Fprintf(&b, "%s\n", t(msg.TaskNow(string(k.Action))))
	for i, instruction := range k.instructions(t) {
		fmt.Fprintf(&b, "%d. %s\n", i+1, instruction)
	}
	if k.Action == ActionTriage {
		fmt.Fprintf(&b, "\n%s", Findings(k.Status.Findings, t))
	}
	if brief := k.brief(t); brief != "" {
		fmt.Fprintf(&b, "\n<brief>\n%s\n</brief>\n", brief)
		for _, rule := range k.Rules {
			fmt.Fprintf(&b, "\n<rule path=%q>\n%s\n</rule>\n", rule.Path, rule.Text)
		}
	}
	return strings.TrimSpace(b.String())
}

// instructions lists the agent's steps up to the person's next decision, so that the agent need not run "task" again in
// between.
func (k Task) instructions(t msg.Translator) []string {
	if k.Action == ActionNone {
		return []string{t(msg.TaskDoNothing(k.Status.Next, t(k.Status.Why)))}
	}
	n := k.Task.Number
	build, review := msg.TaskDoBuild(k.Role), []msg.Message{msg.TaskDoReview(n), msg.TaskDoFindings(k.Prefix), msg.TaskDoCommit(n)}
	var steps []msg.Message
	switch k.Action {
	case ActionExplain:
		steps = append([]msg.Message{msg.TaskDoExplain(n), build}, review...)
	case ActionReview:
		steps = append([]msg.Message{msg.TaskDoResume(k.Role)}, review...)
		if k.Task.Done {
			steps = []msg.Message{msg.TaskDoOwed(n, k.Prefix), msg.TaskDoFindings(k.Prefix)}
		}
	case ActionTriage:
		steps = []msg.Message{msg.TaskDoFindings(k.Prefix)}
	case ActionCommit:
		steps = []msg.Message{msg.TaskDoAfter(n), msg.TaskDoCommit(n)}
	default:
		steps = append([]msg.Message{build}, review...)
	}
	return each(steps, t)
}

// brief is the implementer's whole prompt, so that it has no role, spec or plan to read.
func (k Task) brief(t msg.Translator) string {
	if k.Action == ActionNone || k.Action == ActionTriage || k.Action == ActionCommit {
		return ""
	}
	parts := []string{k.RoleText}
	add := func(title msg.Message, text string) {
		if text = strings.TrimSpace(text); text != "" {
			parts = append(parts, "# "+t(title)+"\n\n"+text)
		}
	}
	add(msg.TaskBriefFindings(), Findings(k.Status.Findings, t))
	add(msg.TaskBriefTask(), k.Task.Text)
	add(msg.TaskBriefCriteria(), Criteria(k.Criteria))
	add(msg.TaskBriefTest(), k.Test)
	add(msg.TaskBriefBackground(), k.Background)
	return strings.Join(parts, "\n\n")
}

// Criteria lists criteria with their ids, one a line.
func Criteria(links []spec.Link) string {
	return strings.Join(each(links, func(l spec.Link) string { return "- " + l.ID + ": " + l.Text }), "\n")
}
