package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"parecer/internal/msg"
)

// shownCommits is how many unreviewed commits the terminal lists for a repository.
const shownCommits = 20

// Table renders a row for each repository. With stories, each repository's stories and remarks follow.
func Table(class Class, stories bool, t msg.Translator) string {
	p := phrases(t)
	rows := p.tallyHead(p.say(msg.ReportRepository()))
	var sections, failures []string
	for _, r := range class.Repos {
		if r.Error != "" {
			rows = append(rows, append([]string{r.Path}, slices.Repeat([]string{"-"}, len(tallyKeys))...))
			failures = append(failures, oneLine(r.Path+": "+r.Error))
			continue
		}
		rows = append(rows, append([]string{r.Path}, r.cells()...))
		for _, caveat := range p.caveats(r) {
			failures = append(failures, oneLine(r.Path+": "+caveat))
		}
		if stories {
			sections = append(sections, p.details(r)...)
		}
	}
	return paragraphs(slices.Concat([]string{grid(rows), strings.Join(failures, "\n")}, sections)...)
}

// caveats say why a repository's counts may be too low.
func (p phrases) caveats(r Repo) []string {
	var said []string
	if !r.SetUp {
		said = append(said, p.say(msg.ReportNotSetUp()))
	}
	if r.Shallow {
		said = append(said, p.say(msg.ReportShallow()))
	}
	return said
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// tallyLabels name the counts, in the order of Tally.cells.
func (p phrases) tallyLabels() []string {
	return []string{
		p.say(msg.ReportRounds()), p.say(msg.ReportIndependent()), p.say(msg.ReportRelayed()), p.say(msg.ReportRejected()), p.say(msg.ReportWaivers()),
		p.say(msg.ReportUnreviewed()), p.say(msg.ReportMissingAudits()), p.say(msg.ReportSpecEdits()), p.say(msg.ReportAltered()), p.say(msg.ReportUnverified()),
	}
}

// tallyHead breaks each label before its last word, to keep the table narrow.
func (p phrases) tallyHead(first string) [][]string {
	upper, lower := []string{""}, []string{first}
	for _, label := range p.tallyLabels() {
		cut := strings.LastIndex(label, " ") + 1
		upper, lower = append(upper, label[:cut]), append(lower, label[cut:])
	}
	return [][]string{upper, lower}
}

func (p phrases) details(r Repo) []string {
	sections := []string{oneLine(r.Path + ": " + p.coverage(r))}
	for _, c := range r.Uncovered[:min(len(r.Uncovered), shownCommits)] {
		sections[0] += "\n  " + oneLine(p.say(msg.ReportRemarkUnreviewed(c.line())))
	}
	if more := len(r.Uncovered) - shownCommits; more > 0 {
		sections[0] += "\n  " + p.say(msg.ReportMore(more))
	}
	for _, s := range r.Stories {
		lines := append([]string{"specs/" + s.Folder + ": " + strings.Join(p.standing(s), ", ")}, p.remarks(s)...)
		sections = append(sections, strings.Join(each(lines, oneLine), "\n  "))
	}
	return sections
}

func (p phrases) coverage(r Repo) string {
	if r.Commits == 0 {
		return p.say(msg.ReportNoCommits())
	}
	return p.say(msg.ReportCoverage(r.Commits-r.Unreviewed, r.Commits))
}

func (c Commit) line() string {
	return fmt.Sprintf("%s %s (%s, %s)", shortID(c.ID), c.Subject, c.Author, c.Time.Format("2006-01-02"))
}

// standing sums a story up in a few phrases.
func (p phrases) standing(s Story) []string {
	said := []string{p.specState(s.Spec)}
	if len(s.Tasks) > 0 {
		said = append(said, p.say(msg.ReportTasksDone(s.done(), len(s.Tasks))))
	}
	said = append(said, p.say(msg.ReportRoundCount(s.Independent, s.Relayed, s.Rounds)))
	if s.Spec != NoSpec {
		said = append(said, p.auditState(s.Audit))
	}
	return said
}

func (p phrases) specState(state SpecState) string {
	switch state {
	case ApprovedSpec:
		return p.say(msg.ReportSpecApproved())
	case DraftSpec:
		return p.say(msg.ReportSpecDraft())
	default:
		return p.say(msg.ReportSpecNone())
	}
}

func (p phrases) auditState(state AuditState) string {
	switch state {
	case AuditPassed:
		return p.say(msg.ReportAuditPassed())
	case AuditWaived:
		return p.say(msg.ReportAuditWaived())
	case AuditUnverified:
		return p.say(msg.ReportAuditUnverified())
	case AuditMissing:
		return p.say(msg.ReportAuditMissing())
	default:
		return p.say(msg.ReportAuditNotDue())
	}
}

func (p phrases) remarks(s Story) []string {
	var lines []string
	if len(s.Tasks) > 0 && s.Rounds > 0 {
		counts := each(s.Tasks, func(t Task) string { return t.Number + ": " + strconv.Itoa(t.Rounds) })
		lines = append(lines, p.say(msg.ReportRemarkTasks(strings.Join(counts, ", "))))
	}
	for _, r := range s.Reviews {
		if r.Waiver != nil {
			lines = append(lines, p.say(msg.ReportRemarkWaived(r.Waiver.Reason, r.Waiver.Who)))
		}
		for _, f := range r.findings(Rejected) {
			lines = append(lines, p.say(msg.ReportRemarkRejected(f.Place, f.Problem, f.Reason.Reason, f.Who)))
		}
	}
	for _, c := range s.Edits {
		lines = append(lines, p.say(msg.ReportRemarkEdit(c.line())))
	}
	lines = append(lines, each(s.Damage, p.alteration)...)
	if len(s.Older) > 0 {
		lines = append(lines, p.say(msg.ReportRemarkOlder(len(s.Older))))
	}
	return lines
}

func (p phrases) alteration(a Alteration) string {
	if a.Removed {
		return p.say(msg.ReportRemarkRemoved(a.Dir))
	}
	return p.say(msg.ReportRemarkAltered(a.Dir))
}

// grid aligns the first column to the left and the others to the right.
func grid(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, text := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(oneLine(text)))
		}
	}
	return strings.Join(each(rows, func(row []string) string {
		line := runewidth.FillRight(oneLine(row[0]), widths[0])
		for i := 1; i < len(row); i++ {
			line += "  " + runewidth.FillLeft(oneLine(row[i]), widths[i])
		}
		return strings.TrimRight(line, " ")
	}), "\n")
}
