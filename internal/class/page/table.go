package page

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"parecer/internal/class/report"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
	"parecer/internal/ui/render"
)

// shownFlags is the most flags of one kind that the terminal lists for a repository.
const shownFlags = 20

// Table ranks the repositories, and gives the reasons to talk to each. With stories, every flag and story follows.
func Table(class report.Class, stories bool, t msg.Translator) string {
	p := phrases(t)
	rows := p.tallyHead(p.say(msg.ReportRepository()), p.say(msg.ReportAttention()))
	var reasons, sections []string
	for _, r := range slices.SortedStableFunc(slices.Values(class.Repos), report.ByAttention) {
		counts := slices.Repeat([]string{"-"}, len(tallyKeys))
		if r.Read() {
			counts = tallyCells(r.Shown())
		}
		rows = append(rows, append([]string{label(r), strconv.Itoa(r.Attention)}, counts...))
		reasons = append(reasons, p.reasonLines(r, stories))
		if stories && r.Read() {
			sections = append(sections, p.details(r)...)
		}
	}
	return render.Paragraphs(slices.Concat([]string{render.Grid(rows)}, reasons, sections)...)
}

// label is what the terminal calls a repository.
func label(r report.Repo) string {
	if r.InRoster {
		return r.Name
	}
	return r.Path
}

// reasonLines gives the first flag of each kind, or with all as many as a terminal should hold.
func (p phrases) reasonLines(r report.Repo, all bool) string {
	shown := 1
	if all {
		shown = shownFlags
	}
	lines := []string{label(r)}
	for _, reason := range r.Concerns() {
		for _, f := range reason.Flags[:min(shown, len(reason.Flags))] {
			lines = append(lines, p.say(reason.Label)+": "+p.flagLine(f))
		}
		if more := len(reason.Flags) - shown; more > 0 {
			lines[len(lines)-1] += " " + p.say(msg.ReportMore(more))
		}
	}
	lines = append(lines, p.notices(r)...)
	if len(lines) == 1 {
		return ""
	}
	return strings.Join(each(lines, safe.Line), "\n  ")
}

func (p phrases) flagLine(f report.Flag) string {
	if len(f.With) > 0 {
		f.Message += " " + p.say(msg.PageOthers(strings.Join(f.With, ", ")))
	}
	if f.Commit == "" {
		return f.Message
	}
	return fmt.Sprintf("%s (%s, %s, %s)", f.Message, shortID(f.Commit), f.Who, f.Time.Format(time.DateOnly))
}

// tallyLabels name the counts, in the order of tallyCells.
func (p phrases) tallyLabels() []string {
	return []string{
		p.say(msg.ReportRounds()), p.say(msg.ReportIndependent()), p.say(msg.ReportRelayed()), p.say(msg.ReportRejected()), p.say(msg.ReportWaivers()),
		p.say(msg.ReportUnreviewed()), p.say(msg.ReportMissingAudits()), p.say(msg.ReportSpecEdits()), p.say(msg.ReportAltered()), p.say(msg.ReportUnverified()),
	}
}

// tallyHead breaks each label before its last word, to keep the table narrow.
func (p phrases) tallyHead(first ...string) [][]string {
	upper, lower := make([]string, len(first)), first
	for _, label := range p.tallyLabels() {
		cut := strings.LastIndex(label, " ") + 1
		upper, lower = append(upper, label[:cut]), append(lower, label[cut:])
	}
	return [][]string{upper, lower}
}

func (p phrases) details(r report.Repo) []string {
	lines := []string{label(r) + ": " + p.coverage(r), p.progress(r.Progress), p.say(msg.ReportRemarkLines(p.linesBar(r.Lines, r.Doubtful()).Label))}
	for _, a := range r.Authors {
		lines = append(lines, p.say(msg.ReportRemarkAuthor(a.Name, a.Unreviewed, a.Commits)))
	}
	sections := []string{strings.Join(each(lines, safe.Line), "\n  ")}
	for _, s := range r.Stories {
		lines := append([]string{"specs/" + s.Folder + ": " + strings.Join(p.standing(s), ", ")}, p.remarks(s)...)
		sections = append(sections, strings.Join(each(lines, safe.Line), "\n  "))
	}
	return sections
}

func (p phrases) coverage(r report.Repo) string {
	if r.Commits == 0 {
		return p.say(msg.ReportNoCommits())
	}
	return p.say(msg.ReportCoverage(r.Commits-r.Unreviewed, r.Commits))
}

func commitLine(c report.Commit) string {
	return fmt.Sprintf("%s %s (%s, %s)", shortID(c.ID), c.Subject, c.Author, c.Time.Format(time.DateOnly))
}

// standing sums a story up in a few phrases.
func (p phrases) standing(s report.Story) []string {
	said := []string{p.specState(s.Spec)}
	if len(s.Tasks) > 0 {
		said = append(said, p.say(msg.ReportTasksDone(s.TasksDone(), len(s.Tasks))))
	}
	said = append(said, p.say(msg.ReportRoundCount(s.ConfirmedIndependent(), s.Relayed, s.Rounds)))
	if s.Unconfirmed > 0 {
		said = append(said, p.say(msg.ReportUnconfirmedCount(s.Unconfirmed)))
	}
	if s.Spec != report.NoSpec {
		said = append(said, p.auditState(s.Audit))
	}
	return said
}

func (p phrases) specState(state report.SpecState) string {
	switch state {
	case report.ApprovedSpec:
		return p.say(msg.ReportSpecApproved())
	case report.DraftSpec:
		return p.say(msg.ReportSpecDraft())
	default:
		return p.say(msg.ReportSpecNone())
	}
}

func (p phrases) auditState(state report.AuditState) string {
	switch state {
	case report.AuditPassed:
		return p.say(msg.ReportAuditPassed())
	case report.AuditWaived:
		return p.say(msg.ReportAuditWaived())
	case report.AuditUnverified:
		return p.say(msg.ReportAuditUnverified())
	case report.AuditMissing:
		return p.say(msg.ReportAuditMissing())
	default:
		return p.say(msg.ReportAuditNotDue())
	}
}

func (p phrases) remarks(s report.Story) []string {
	var lines []string
	if len(s.Tasks) > 0 && s.Rounds > 0 {
		counts := each(s.Tasks, func(t report.Task) string { return t.Number + ": " + strconv.Itoa(t.Rounds) })
		lines = append(lines, p.say(msg.ReportRemarkTasks(strings.Join(counts, ", "))))
	}
	for _, r := range s.Reviews {
		switch {
		case r.Repaid:
			lines = append(lines, p.say(msg.ReportRemarkRepaid(r.Waiver.Reason, r.Waiver.Who)))
		case r.Waiver != nil:
			lines = append(lines, p.say(msg.ReportRemarkWaived(r.Waiver.Reason, r.Waiver.Who)))
		}
		for _, f := range r.FindingsWith(report.Rejected) {
			lines = append(lines, p.say(msg.ReportRemarkRejected(f.Place, f.Problem, f.Reason.Reason, f.Who)))
		}
	}
	for _, c := range s.Edits {
		lines = append(lines, p.say(msg.ReportRemarkEdit(commitLine(c))))
	}
	lines = append(lines, each(s.Damage, p.alteration)...)
	if len(s.Older) > 0 {
		lines = append(lines, p.say(msg.ReportRemarkOlder(len(s.Older))))
	}
	return lines
}

func (p phrases) alteration(a report.Alteration) string {
	if a.Removed {
		return p.say(msg.ReportRemarkRemoved(a.Dir))
	}
	return p.say(msg.ReportRemarkAltered(a.Dir))
}
