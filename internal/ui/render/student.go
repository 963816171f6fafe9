package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// Covered is the percentage of the commits needing a review that have one, rounded down.
func (r Repo) Covered() int { return 100 * (r.Commits - r.Unreviewed) / max(r.Commits, 1) }

// Alone is the class that has only this repository.
func (r Repo) Alone() Class { return Class{Repos: []Repo{r}} }

// Lacks reports whether a finding of the recheck is one that the student's round does not have.
func (r Recheck) Lacks(f Finding) bool { return slices.Contains(r.Lacking, f.ID) }

// provenance says who answered in a round, and how far that can be trusted.
func (p phrases) provenance(r Review) string {
	said := p.reviewerNames(r.Reviewers)
	switch {
	case r.Unconfirmed: // its family is whatever the student's settings call it
		return said + " · " + p.say(msg.ReportIsUnconfirmed())
	case r.Independent:
		return said + " · " + p.say(msg.ReportIsIndependent())
	}
	return said + " · " + p.say(msg.ReportNotIndependent())
}

func (p phrases) reviewerNames(reviewers []Reviewer) string {
	return strings.Join(each(reviewers, func(r Reviewer) string {
		return r.Role + " (" + cmp.Or(r.Model, r.Backend) + ", " + strings.TrimSpace(p.reviewerKind(r.Kind)+" "+r.Host) + ")"
	}), " · ")
}

func (p phrases) reviewerKind(kind record.ReviewerKind) string {
	switch kind {
	case record.ByTool:
		return p.say(msg.ReportKindTool())
	case record.ByEndpoint:
		return p.say(msg.ReportKindEndpoint())
	case record.ByLocalEndpoint:
		return p.say(msg.ReportKindLocalEndpoint())
	case record.ByCommand:
		return p.say(msg.ReportKindCommand())
	case record.ByRelay:
		return p.say(msg.ReportKindRelayed())
	default:
		return p.say(msg.ReportKindUnknown())
	}
}

func (p phrases) charts(class Class) []chart {
	var reviews []Review
	for _, r := range class.Repos {
		for _, s := range r.Stories {
			reviews = append(reviews, s.Reviews...)
		}
	}
	return []chart{p.attemptsChart(reviews), p.findingsChart(reviews)}
}

func (p phrases) countLabels() []string {
	return append(p.tallyLabels(), p.say(msg.ReportOpenWaivers()), p.say(msg.ReportUnconfirmed()))
}

// figure is a count with its name, toned when it calls for a look.
type figure struct {
	series
	Value string
}

func (p phrases) figures(r Repo) []figure {
	tones := []tone{plain, plain, plain, human, human, bad, bad, warn, bad, plain, warn, warn}
	labels := p.countLabels()
	var figures []figure
	for i, value := range slices.Concat(r.shown().cells(), r.Doubts.cells()) {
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
		e := event{Time: r.Time, Tone: r.Result.tone(), Title: p.roundName(r), Detail: s.taskTitle(r.Subject), Review: &r, Result: p.resultName(r.Result)}
		if r.Repaid {
			e.Tone, e.Result = good, p.say(msg.ReportResultRepaid())
		}
		events = append(events, e)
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
