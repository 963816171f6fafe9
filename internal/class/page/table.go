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
		counts := each(tallyCounts(r.Shown()), count.cell)
		if !r.Read() {
			counts = slices.Repeat([]string{"-"}, len(counts))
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

// reasonLines lists a repository's flags: the first of each kind, or with all up to shownFlags of each.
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
	return indented(lines)
}

func (p phrases) flagLine(f report.Flag) string {
	if len(f.With) > 0 {
		f.Message += " " + p.say(msg.PageOthers(strings.Join(f.With, ", ")))
	}
	if f.Commit == "" {
		return f.Message
	}
	return fmt.Sprintf("%s (%s, %s, %s)", f.Message, render.ShortID(f.Commit), f.Who, f.Time.Format(time.DateOnly))
}

// tallyHead breaks each label before its last word, to keep the table narrow.
func (p phrases) tallyHead(first ...string) [][]string {
	upper, lower := make([]string, len(first)), first
	for _, c := range tallyCounts(report.Tally{}) {
		label := p.say(c.label())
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
	sections := []string{indented(lines)}
	for _, s := range r.Stories {
		summary := strings.Join(each(p.badges(s), func(badge series) string { return badge.Label }), ", ")
		sections = append(sections, indented(append([]string{"specs/" + s.Folder + ": " + summary}, p.remarks(s)...)))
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
	return fmt.Sprintf("%s %s (%s, %s)", render.ShortID(c.ID), c.Subject, c.Author, c.Time.Format(time.DateOnly))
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

// indented makes a paragraph of some lines, with all but the first indented. No text in one can start another line.
func indented(lines []string) string { return strings.Join(each(lines, safe.Line), "\n  ") }
