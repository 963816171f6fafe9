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

// CSV renders a row for each repository. One that could not be read has its error and no counts.
func CSV(class report.Class) []byte {
	head := []string{"set_up", "shallow", "stories", "commits"}
	rows := [][]string{header(head)}
	for _, r := range class.Repos {
		if r.Read() {
			cells := []string{strconv.FormatBool(r.SetUp), strconv.FormatBool(r.Shallow), strconv.Itoa(len(r.Stories)), strconv.Itoa(r.Commits)}
			rows = append(rows, row(r, cells, r.Tally, r.Doubts))
		} else {
			rows = append(rows, rowWithoutCounts(r, len(head)))
		}
	}
	return encodeCSV(rows)
}

// StoriesCSV renders a row for each story, and one for each repository that has none.
func StoriesCSV(class report.Class) []byte {
	head := []string{"folder", "title", "spec", "audit", "tasks", "done"}
	rows := [][]string{header(head)}
	for _, r := range class.Repos {
		if len(r.Stories) == 0 {
			rows = append(rows, rowWithoutCounts(r, len(head)))
		}
		for _, s := range r.Stories {
			cells := []string{s.Folder, s.Title, string(s.Spec), string(s.Audit), strconv.Itoa(len(s.Tasks)), strconv.Itoa(s.TasksDone())}
			rows = append(rows, row(r, cells, s.Tally, s.Doubts))
		}
	}
	return encodeCSV(rows)
}

// header puts the columns that CSV and StoriesCSV share around those that only one of them has.
func header(own []string) []string {
	return slices.Concat([]string{"path", "error"}, own, each(tallyCounts(report.Tally{}), count.column),
		[]string{"name", "attention", "flags"}, each(doubtCounts(report.Doubts{}), count.column))
}

func row(r report.Repo, own []string, t report.Tally, d report.Doubts) []string {
	return slices.Concat([]string{r.Path, ""}, own, each(tallyCounts(t), count.cell), rankCells(r), each(doubtCounts(d), count.cell))
}

func rowWithoutCounts(r report.Repo, ownColumns int) []string {
	return slices.Concat([]string{r.Path, r.Error}, make([]string, ownColumns+len(tallyCounts(r.Tally))), rankCells(r))
}

// rankCells are a repository's name, attention and kinds of flag.
func rankCells(r report.Repo) []string {
	return []string{r.Name, strconv.Itoa(r.Attention), kindsOf(r.Concerns())}
}

func kindsOf(concerns []report.Concern) string {
	return strings.Join(each(concerns, func(c report.Concern) string { return string(c.Kind) }), " ")
}

// encodeCSV pads each row to the header's width, and keeps a spreadsheet from taking any cell for a formula.
func encodeCSV(rows [][]string) []byte {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	for _, row := range rows {
		padded := make([]string, len(rows[0]))
		copy(padded, each(row, safe.Spreadsheet))
		_ = w.Write(padded) // Writing to a buffer cannot fail.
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
	return encodeCSV(rows)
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
