package roster

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
)

// entry is one person of one row.
type entry struct {
	Student
	repo string
}

// entries lists the people of the table, with a form's earlier answers first. It also gives the headings of the other
// columns, which parecer only copies into its CSV. A repository given as a relative path is looked for in rosterDir.
func (t table) entries(rosterDir string) (entries []entry, others []string, err error) {
	repo, err := t.pick(repoField, t.columnsOf(repoField))
	if err != nil {
		return nil, nil, err
	}
	members, err := t.members()
	if err != nil {
		return nil, nil, err
	}
	isRead := func(column int) bool {
		return column == repo || slices.ContainsFunc(members, func(m memberColumns) bool {
			return column == m.name || column == m.surname || slices.Contains(m.emails, column)
		})
	}
	othersOf := func(r row) (cells []string) {
		for column := range t.header.cells {
			if !isRead(column) {
				cells = append(cells, r.cell(column))
			}
		}
		return cells
	}
	for _, r := range t.inOrder() {
		students, links := t.studentsOf(r, members), addressesIn(r.cell(repo), rosterDir)
		switch {
		case slices.Equal(r.cells, t.header.cells): // Two lists were pasted one under the other.
			continue
		case len(r.cells) > len(t.header.cells):
			return nil, nil, msg.Usage(msg.RosterExtraCells(t.file, r.number))
		case len(students) == 0 && (len(links) > 0 || strings.Contains(strings.Join(r.cells, ""), "@")):
			return nil, nil, msg.Usage(msg.RosterNoName(t.file, r.number))
		case len(r.cells) == 1 && strings.Contains(r.cells[0], "://"):
			return nil, nil, msg.Usage(msg.RosterOneCell(t.file, r.number))
		case len(links) > 1:
			return nil, nil, msg.Usage(msg.RosterTwoLinks(Shown(links[0]), t.file, r.number, Shown(links[1])))
		}
		for _, student := range students {
			student.Others = othersOf(r)
			entries = append(entries, entry{student, strings.Join(links, "")})
		}
	}
	return entries, othersOf(t.header), nil
}

func (t table) studentsOf(r row, members []memberColumns) (students []Student) {
	for _, m := range members {
		var emails []string
		for _, column := range m.emails {
			emails = append(emails, emailsIn(r.cell(column))...)
		}
		names := []string{r.cell(m.name)}
		if t.heading(m.name).has(peopleWords) && m.name < len(r.cells) {
			names = regexp.MustCompile(`[,;\n&]| and `).Split(r.cells[m.name], -1)
		}
		if surname := r.cell(m.surname); !strings.HasSuffix(" "+spec.Words(names[0]), " "+spec.Words(surname)) {
			names[0] += " " + surname
		}
		names = slices.DeleteFunc(names, isPlaceholder)
		for i, name := range names {
			student := Student{Name: oneLine(name), Row: r.number}
			// Where a cell lists several people, only their order can say whose address is whose.
			switch len(names) {
			case 1:
				student.Emails = emails
			case len(emails):
				student.Emails = emails[i : i+1]
			}
			students = append(students, student)
		}
	}
	return students
}

// isForm reports whether the rows are a form's answers, where a person may answer again.
func (t table) isForm() bool { return len(t.columnsOf(timeField)) > 0 }

// inOrder gives a form's rows by the time of their answers. A form adds rows in that order, but its sheet may have been sorted since.
func (t table) inOrder() []row {
	if !t.isForm() {
		return t.rows
	}
	column := t.columnsOf(timeField)[0]
	// The sheet's layout of dates is taken to be the one that parses most of them. If day-first and month-first both do, the
	// one under which the rows are already in order wins.
	best, mostRead := t.rows, 0
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006/1/2 3:04:05 PM", "2/1/2006 15:04:05", "2/1/2006 15:04", "1/2/2006 15:04:05", "1/2/06 15:04:05"} {
		times := map[int]time.Time{}
		for _, r := range t.rows {
			text, _, _ := strings.Cut(r.cell(column), " GMT")
			for _, layout := range []string{layout, time.DateOnly} { // A workbook gives midnight as a day alone.
				if parsed, err := time.Parse(layout, text); err == nil {
					times[r.number] = parsed
				}
			}
		}
		byTime := func(a, b row) int { return times[a.number].Compare(times[b.number]) }
		if len(times) > mostRead || len(times) == mostRead && slices.IsSortedFunc(t.rows, byTime) {
			best, mostRead = slices.SortedStableFunc(slices.Values(t.rows), byTime), len(times)
		}
	}
	return best
}

// isPlaceholder reports whether a cell is a way to write "none". Otherwise all who wrote that for their repository would
// become one team.
func isPlaceholder(cell string) bool {
	return slices.Contains([]string{"", "n a", "na", "none", "null", "nenhum", "nao tem", "nao entregou"}, spec.Words(cell)) && cell != "."
}

func emailsIn(cell string) []string {
	words := strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return strings.ContainsRune(" ,;<>", r) })
	return slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(word, "@") })
}
