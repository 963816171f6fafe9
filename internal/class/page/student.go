package page

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"parecer/internal/class/report"
	"parecer/internal/record"
	"parecer/internal/text/msg"
)

func (p phrases) progress(done report.Progress) string {
	return p.say(msg.ReportProgressMade(done.StoriesDone, done.Stories, done.TasksDone, done.Tasks))
}

// notices are what a reader should know of a repository, though they are no flags.
func (p phrases) notices(r report.Repo) (notices []string) {
	if r.Shallow {
		notices = append(notices, p.say(msg.ReportShallow()))
	}
	if len(r.Unavailable) > 0 {
		notices = append(notices, p.say(msg.ReportUnavailable(len(r.Unavailable))))
	}
	if r.TemplateBehind > 0 {
		notices = append(notices, p.say(msg.ReportBehind(r.TemplateBehind)))
	}
	return notices
}

// provenance says who answered in a round, and how far that can be trusted.
func (p phrases) provenance(r report.Review) string {
	said := p.reviewerNames(r.Reviewers)
	switch {
	case r.Unconfirmed: // It is not called independent, since its family is whatever the student's settings say.
		return said + " · " + p.say(msg.ReportIsUnconfirmed())
	case r.Independent:
		return said + " · " + p.say(msg.ReportIsIndependent())
	}
	return said + " · " + p.say(msg.ReportNotIndependent())
}

func (p phrases) reviewerNames(reviewers []report.Reviewer) string {
	return strings.Join(each(reviewers, func(r report.Reviewer) string {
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

func (p phrases) charts(class report.Class) []chart {
	var reviews []report.Review
	for _, r := range class.Repos {
		for _, s := range r.Stories {
			reviews = append(reviews, s.Reviews...)
		}
	}
	return []chart{p.attemptsChart(reviews), p.findingsChart(reviews)}
}

// figure is a count as the page shows it.
type figure struct {
	series
	Value int
}

func (p phrases) figures(r report.Repo) (figures []figure) {
	for _, c := range slices.Concat(tallyCounts(r.Shown()), doubtCounts(r.Doubts)) {
		if c.value == 0 {
			c.tone = "zero"
		}
		figures = append(figures, figure{series{p.say(c.label()), c.tone}, c.value})
	}
	return figures
}

// badges sums a story up in a few phrases. The terminal shows them without their tones.
func (p phrases) badges(s report.Story) []series {
	badges := []series{p.specBadge(s.Spec)}
	if len(s.Tasks) > 0 {
		badges = append(badges, series{p.say(msg.ReportTasksDone(s.TasksDone(), len(s.Tasks))), plain})
	}
	badges = append(badges, series{p.say(msg.ReportRoundCount(s.ConfirmedIndependent(), s.Relayed, s.Rounds)), plain})
	if s.Unconfirmed > 0 {
		badges = append(badges, series{p.say(msg.ReportUnconfirmedCount(s.Unconfirmed)), plain})
	}
	if s.Spec != report.NoSpec {
		badges = append(badges, p.auditBadge(s.Audit))
	}
	return badges
}

func (p phrases) specBadge(state report.SpecState) series {
	switch state {
	case report.ApprovedSpec:
		return series{p.say(msg.ReportSpecApproved()), good}
	case report.DraftSpec:
		return series{p.say(msg.ReportSpecDraft()), plain}
	}
	return series{p.say(msg.ReportSpecNone()), plain}
}

func (p phrases) auditBadge(state report.AuditState) series {
	switch state {
	case report.AuditPassed:
		return series{p.say(msg.ReportAuditPassed()), good}
	case report.AuditWaived:
		return series{p.say(msg.ReportAuditWaived()), human}
	case report.AuditUnverified:
		return series{p.say(msg.ReportAuditUnverified()), plain}
	case report.AuditMissing:
		return series{p.say(msg.ReportAuditMissing()), bad}
	}
	return series{p.say(msg.ReportAuditNotDue()), plain}
}

// event is a point of a story's timeline: a commit or a round.
type event struct {
	Time   time.Time
	Tone   tone
	Title  string
	Detail string
	Commit *report.Commit
	Review *report.Review
	Result string
}

func (p phrases) timeline(s report.Story) []event {
	var events []event
	addCommit := func(c report.Commit, t tone, title string) {
		events = append(events, event{Time: c.Time, Tone: t, Title: title, Commit: &c})
	}
	if s.Approval != nil {
		addCommit(*s.Approval, good, p.say(msg.ReportEventApproval()))
	}
	for _, r := range s.Reviews {
		result := p.resultStyle(r.Result)
		e := event{Time: r.Time, Tone: result.Tone, Title: p.roundName(r), Detail: taskTitle(s, r.Subject), Review: &r, Result: result.Label}
		switch {
		case r.Repaid:
			e.Tone, e.Result = good, p.say(msg.ReportResultRepaid())
		case r.Looser:
			e.Tone, e.Result = bad, p.say(msg.ReportResultLooser())
		case r.Unconfirmed && r.Result == report.Approved:
			e.Tone = sand
		}
		events = append(events, e)
	}
	for _, c := range s.Edits {
		addCommit(c, warn, p.say(msg.ReportEventEdit()))
	}
	for _, c := range s.Uncovered {
		if c.Draft {
			addCommit(c, plain, p.say(msg.ReportEventDraft()))
		} else {
			addCommit(c, bad, p.say(msg.ReportEventUnreviewed()))
		}
	}
	// A commit's time has whole seconds only, so a round's is cut to that too.
	slices.SortStableFunc(events, func(a, b event) int { return a.Time.Truncate(time.Second).Compare(b.Time.Truncate(time.Second)) })
	return events
}

func taskTitle(s report.Story, subject record.Subject) string {
	for _, task := range s.Tasks {
		if task.Number == subject.TaskNumber() {
			return task.Title
		}
	}
	return ""
}
