package render

import (
	"bytes"
	_ "embed"
	"html/template"
	"slices"
	"time"

	"parecer/internal/msg"
	"parecer/internal/record"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle template.CSS
)

// HTML renders the audit as one page that loads nothing and runs no script.
func HTML(class Class, now time.Time, t msg.Translator) ([]byte, error) {
	p := phrases(t)
	page, err := template.New("page").Funcs(template.FuncMap{
		"say":      func(id string) string { return p.say(msg.Message{ID: id}) },
		"made":     func(when string, repos int) string { return p.say(msg.ReportMade(when, repos)) },
		"older":    func(n int) string { return p.say(msg.ReportRemarkOlder(n)) },
		"severity": p.severity, "outcome": p.outcomeName, "outcomeTone": Outcome.tone,
		"labels": p.tallyLabels, "figures": p.figures, "coverage": p.coverage, "badges": p.badges, "alteration": p.alteration,
		"charts": p.charts, "tasksChart": p.tasksChart, "timeline": p.timeline, "short": shortID, "caveats": p.caveats,
		"when": func(at time.Time) string { return at.In(now.Location()).Format(p.say(msg.ReportTimeLayout())) },
	}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, struct {
		Class
		Now   time.Time
		Style template.CSS
	}{class, now, pageStyle})
	return out.Bytes(), err
}

// Covered is the percentage of the commits needing a review that have one, rounded down.
func (r Repo) Covered() int { return 100 * (r.Commits - r.Unreviewed) / max(r.Commits, 1) }

// Alone is the class that has only this repository.
func (r Repo) Alone() Class { return Class{Repos: []Repo{r}} }

func (p phrases) charts(class Class) []chart {
	var reviews []Review
	for _, r := range class.Repos {
		for _, s := range r.Stories {
			reviews = append(reviews, s.Reviews...)
		}
	}
	return []chart{p.attemptsChart(reviews), p.findingsChart(reviews)}
}

// figure is a count with its name, toned when it calls for a look.
type figure struct {
	series
	Value string
}

func (p phrases) figures(t Tally) []figure {
	tones := []tone{plain, plain, plain, human, human, bad, bad, warn, bad, plain}
	labels := p.tallyLabels()
	var figures []figure
	for i, value := range t.cells() {
		if value == "0" {
			tones[i] = "zero"
		}
		figures = append(figures, figure{series{labels[i], tones[i]}, value})
	}
	return figures
}

func (p phrases) badges(s Story) []series {
	var badges []series
	for _, label := range p.standing(s) {
		badges = append(badges, series{label, plain})
	}
	if s.Spec == ApprovedSpec {
		badges[0].Tone = good
	}
	switch audit := &badges[len(badges)-1]; s.Audit {
	case AuditPassed:
		audit.Tone = good
	case AuditWaived:
		audit.Tone = human
	case AuditMissing:
		audit.Tone = bad
	case AuditNotDue, AuditUnverified:
	}
	return badges
}

// event is a point of a story's timeline: a commit or a round.
type event struct {
	Time   time.Time
	Tone   tone
	Title  string
	Detail string
	Commit *Commit
	Review *Review
	Result string
}

func (p phrases) timeline(s Story) []event {
	var events []event
	addCommit := func(c Commit, t tone, title string) {
		events = append(events, event{Time: c.Time, Tone: t, Title: title, Commit: &c})
	}
	if s.Approval != nil {
		addCommit(*s.Approval, good, p.say(msg.ReportEventApproval()))
	}
	for _, r := range s.Reviews {
		events = append(events, event{
			Time: r.Time, Tone: r.Result.tone(), Title: p.roundName(r), Detail: s.taskTitle(r.Subject), Review: &r, Result: p.resultName(r.Result),
		})
	}
	for _, c := range s.Edits {
		addCommit(c, warn, p.say(msg.ReportEventEdit()))
	}
	for _, c := range s.Uncovered {
		addCommit(c, bad, p.say(msg.ReportEventUnreviewed()))
	}
	// Commits have whole seconds only.
	slices.SortStableFunc(events, func(a, b event) int { return a.Time.Truncate(time.Second).Compare(b.Time.Truncate(time.Second)) })
	return events
}

func (s Story) taskTitle(subject record.Subject) string {
	for _, task := range s.Tasks {
		if task.Number == subject.TaskNumber() {
			return task.Title
		}
	}
	return ""
}
