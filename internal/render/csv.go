package render

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
)

// tallyKeys are the JSON names of the counts, in the order of Tally.cells.
var tallyKeys = []string{
	"rounds", "independent", "relayed", "rejected", "waivers", "unreviewed", "missing_audits", "spec_edits", "altered", "unverified",
}

func (t Tally) cells() []string {
	return each([]int{
		t.Rounds, t.Independent, t.Relayed, t.Rejected, t.Waivers, t.Unreviewed, t.MissingAudits, t.SpecEdits, t.Altered, t.Unverified,
	}, strconv.Itoa)
}

// CSV renders a row for each repository. One that could not be read has its error and no counts.
func CSV(class Class) []byte {
	rows := [][]string{slices.Concat([]string{"path", "error", "set_up", "shallow", "stories", "commits"}, tallyKeys)}
	for _, r := range class.Repos {
		row := []string{r.Path, r.Error}
		if r.Error == "" {
			row = slices.Concat(row, each([]bool{r.SetUp, r.Shallow}, strconv.FormatBool), each([]int{len(r.Stories), r.Commits}, strconv.Itoa), r.cells())
		}
		rows = append(rows, row)
	}
	return sheet(rows)
}

// StoriesCSV renders a row for each story, and one for each repository that has none.
func StoriesCSV(class Class) []byte {
	rows := [][]string{slices.Concat([]string{"path", "error", "folder", "title", "spec", "audit", "tasks", "done"}, tallyKeys)}
	for _, r := range class.Repos {
		if len(r.Stories) == 0 {
			rows = append(rows, []string{r.Path, r.Error})
		}
		for _, s := range r.Stories {
			about := []string{r.Path, "", s.Folder, s.Title, string(s.Spec), string(s.Audit), strconv.Itoa(len(s.Tasks)), strconv.Itoa(s.done())}
			rows = append(rows, append(about, s.cells()...))
		}
	}
	return sheet(rows)
}

func (s Story) done() (count int) {
	for _, task := range s.Tasks {
		count += one(task.Done)
	}
	return count
}

func sheet(rows [][]string) []byte {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	for _, row := range rows {
		padded := make([]string, len(rows[0]))
		copy(padded, each(row, inert))
		_ = w.Write(padded) // a buffer takes every write
	}
	w.Flush()
	return out.Bytes()
}

// inert keeps a spreadsheet from running a cell as a formula. One set to
// Portuguese starts a new cell at a semicolon, so what follows one is guarded too.
func inert(text string) string {
	parts := strings.Split(oneLine(text), ";")
	for i, part := range parts {
		if start := strings.TrimLeft(part, ` "`); strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
