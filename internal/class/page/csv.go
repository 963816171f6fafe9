package page

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"time"

	"parecer/internal/class/report"
	"parecer/internal/text/safe"
)

// tallyKeys are the JSON names of the counts, in the order of tallyCells.
var tallyKeys = []string{
	"rounds", "independent", "relayed", "rejected", "waivers", "unreviewed", "missing_audits", "spec_edits", "altered", "unverified",
}

func tallyCells(t report.Tally) []string {
	return each([]int{
		t.Rounds, t.Independent, t.Relayed, t.Rejected, t.Waivers, t.Unreviewed, t.MissingAudits, t.SpecEdits, t.Altered, t.Unverified,
	}, strconv.Itoa)
}

// doubtKeys are the JSON names of the Doubts, in the order of their cells.
var doubtKeys = []string{"open_waivers", "unconfirmed"}

func doubtCells(d report.Doubts) []string {
	return each([]int{d.OpenWaivers, d.Unconfirmed}, strconv.Itoa)
}

// rankKeys name the columns of rankCells.
var rankKeys = []string{"name", "attention", "flags"}

func rankCells(r report.Repo) []string {
	kinds := each(r.Concerns(), func(r report.Concern) string { return string(r.Kind) })
	return []string{r.Name, strconv.Itoa(r.Attention), strings.Join(kinds, " ")}
}

// CSV renders a row for each repository. One that could not be read has its error and no counts.
func CSV(class report.Class) []byte {
	first := slices.Concat([]string{"path", "error", "set_up", "shallow", "stories", "commits"}, tallyKeys)
	rows := [][]string{slices.Concat(first, rankKeys, doubtKeys)}
	for _, r := range class.Repos {
		if !r.Read() {
			rows = append(rows, countless(r, len(first)))
			continue
		}
		about := []string{
			r.Path, "", strconv.FormatBool(r.SetUp), strconv.FormatBool(r.Shallow), strconv.Itoa(len(r.Stories)), strconv.Itoa(r.Commits),
		}
		rows = append(rows, slices.Concat(about, tallyCells(r.Tally), rankCells(r), doubtCells(r.Doubts)))
	}
	return sheet(rows)
}

// StoriesCSV renders a row for each story, and one for each repository that has none.
func StoriesCSV(class report.Class) []byte {
	first := slices.Concat([]string{"path", "error", "folder", "title", "spec", "audit", "tasks", "done"}, tallyKeys)
	rows := [][]string{slices.Concat(first, rankKeys, doubtKeys)}
	for _, r := range class.Repos {
		if len(r.Stories) == 0 {
			rows = append(rows, countless(r, len(first)))
		}
		for _, s := range r.Stories {
			about := []string{r.Path, "", s.Folder, s.Title, string(s.Spec), string(s.Audit), strconv.Itoa(len(s.Tasks)), strconv.Itoa(s.TasksDone())}
			rows = append(rows, slices.Concat(about, tallyCells(s.Tally), rankCells(r), doubtCells(s.Doubts)))
		}
	}
	return sheet(rows)
}

// countless is a row with nothing between the error and the name, which is at a given column.
func countless(r report.Repo, nameColumn int) []string {
	return slices.Concat([]string{r.Path, r.Error}, make([]string, nameColumn-2), rankCells(r))
}

func sheet(rows [][]string) []byte {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	for _, row := range rows {
		padded := make([]string, len(rows[0]))
		copy(padded, each(row, safe.Spreadsheet))
		_ = w.Write(padded) // a buffer takes every write
	}
	w.Flush()
	return out.Bytes()
}

// StudentsCSV renders a row for each person, with the roster's other columns carried along.
func StudentsCSV(class report.Class) []byte {
	rows := [][]string{slices.Concat([]string{"name", "email"}, class.Others, []string{
		"team", "path", "error", "attention", "flags", "stories_done", "stories", "tasks_done", "tasks", "last_activity", "commits", "unreviewed",
		"lines", "lines_model", "lines_unconfirmed", "lines_waived", "lines_unread", "lines_draft", "lines_unreviewed", "rounds", "rejected", "waivers",
	})}
	for _, r := range class.Repos {
		for _, person := range r.People() {
			others := make([]string, len(class.Others))
			if person.Student != nil {
				copy(others, person.Student.Others)
			}
			own := r.About(person)
			row := slices.Concat([]string{person.Name, person.Email}, others, []string{r.Name, r.Path, r.Error}, rankCells(own)[1:])
			if r.Read() {
				row = append(row, personCells(own, person)...)
			}
			rows = append(rows, row)
		}
	}
	return sheet(rows)
}

func personCells(own report.Repo, person report.Author) []string {
	var rounds, rejected, waivers int
	for _, s := range own.Stories {
		for _, r := range s.Reviews {
			rejected += len(slices.DeleteFunc(r.FindingsWith(report.Rejected), func(f report.Finding) bool { return f.Who != person.Name }))
			if r.Who == person.Name {
				rounds++
			}
			if r.Waiver != nil && r.Waiver.Who == person.Name {
				waivers++
			}
		}
	}
	lastDay, done := "", own.Progress
	if !done.LastActivity.IsZero() {
		lastDay = done.LastActivity.Format(time.DateOnly)
	}
	return slices.Concat(
		each([]int{done.StoriesDone, done.Stories, done.TasksDone, done.Tasks}, strconv.Itoa), []string{lastDay},
		each(slices.Concat([]int{person.Commits, person.Unreviewed, person.Lines.Total()}, person.Lines.Counts(), []int{rounds, rejected, waivers}), strconv.Itoa),
	)
}
