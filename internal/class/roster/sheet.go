package roster

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"parecer/internal/text/msg"
)

// maxRows is far more than any course has.
const maxRows = 10_000

// The headings of each column, folded. The first of a list wins over the others.
var (
	nameHeadings = []string{
		"name", "nome", "full name", "nome completo", "student", "student name", "aluno", "aluna", "aluno a", "estudante", "discente",
		"nome do aluno", "nome do a aluno a", "nome do estudante",
	}
	repoHeadings = []string{
		"repo", "repository", "repositorio", "repo url", "repository url", "student repository url", "repository link", "url", "link",
		"link do repositorio", "url do repositorio", "endereco do repositorio", "repositorio git", "repositorio github", "link do github", "github",
	}
	emailHeadings = []string{"email", "e mail", "emails", "e mails", "email address", "e mail address", "endereco de e mail", "endereco de email"}
)

// entry is one row under the header.
type entry struct {
	Student
	repo string
}

// row is a record with its cells trimmed, less the empty ones at its end.
type row struct {
	number int
	cells  []string
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) isHeader() bool {
	return len(r.columns(nameHeadings)) > 0 && len(r.columns(repoHeadings)) > 0
}

// columns lists those under the first heading, or else those under any.
func (r row) columns(headings []string) []int {
	var exact, like []int
	for i, cell := range r.cells {
		heading := FoldName(cell)
		if heading == headings[0] {
			exact = append(exact, i)
		}
		if slices.Contains(headings, heading) {
			like = append(like, i)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return like
}

// readSheet takes as the separator the one under which some row is a header. What is above that row is a title.
func readSheet(file, text string) ([]entry, error) {
	for _, separator := range ",;\t" {
		rows, err := readRows(file, text, separator)
		i := slices.IndexFunc(rows, row.isHeader)
		if i < 0 {
			continue
		}
		if err != nil {
			return nil, err
		}
		return entriesOf(file, rows[i], rows[i+1:])
	}
	return nil, msg.Usage(msg.RosterNoHeader(file))
}

// readRows gives, with an error, the rows that came before it.
func readRows(file, text string, separator rune) ([]row, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // which would swallow an empty cell
	var rows []row
	wrapped := 0 // a cell of several lines is still one row of the spreadsheet
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return rows, msg.Usage(msg.RosterUnreadable(file)).Because(err)
		}
		line, _ := reader.FieldPos(0)
		number := line - wrapped
		for i, cell := range cells {
			wrapped += strings.Count(cell, "\n")
			// A quote that never closes takes in the rest of the file, and its students.
			if strings.HasSuffix(cell, "\n") && int(reader.InputOffset()) == len(text) && !strings.HasSuffix(strings.TrimSpace(text), `"`) {
				return rows, msg.Usage(msg.RosterOpenQuote(file, number))
			}
			cells[i] = strings.Join(strings.FieldsFunc(cell, isBlank), " ")
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			rows = append(rows, row{number, cells})
		}
		if len(rows) > maxRows {
			return rows, msg.Usage(msg.RosterTooLong(file, maxRows))
		}
	}
}

// isBlank includes the invisible characters that come with text pasted from a web page.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func entriesOf(file string, header row, rows []row) ([]entry, error) {
	var at [3]int
	for i, headings := range [][]string{nameHeadings, repoHeadings, emailHeadings} {
		found := append(header.columns(headings), -1)
		if len(found) > 2 {
			return nil, msg.Usage(msg.RosterTwoColumns(header.cells[found[0]], headings[0], file, header.number, header.cells[found[1]]))
		}
		at[i] = found[0]
	}
	var entries []entry
	for _, r := range rows {
		name, repo, emails := r.cell(at[0]), r.cell(at[1]), strings.ToLower(r.cell(at[2]))
		switch {
		case slices.Equal(r.cells, header.cells): // two lists, one pasted under the other
			continue
		case len(r.cells) > len(header.cells):
			return nil, msg.Usage(msg.RosterExtraCells(file, r.number))
		case FoldName(name+repo+emails) == "": // nothing, or a ruled line
			continue
		case name == "":
			return nil, msg.Usage(msg.RosterNoName(file, r.number))
		case len(r.cells) == 1 && strings.Contains(name, "://"):
			return nil, msg.Usage(msg.RosterOneCell(file, r.number))
		}
		if isPlaceholder(repo) {
			repo = ""
		}
		entries = append(entries, entry{Student{name, addressesIn(emails), r.number}, repo})
	}
	return entries, nil
}

// isPlaceholder reports whether a cell is a way to write "none", which must not make a team of those who have it.
func isPlaceholder(cell string) bool {
	return slices.Contains([]string{"", "n a", "na", "none", "null", "nenhum", "nao tem", "nao entregou"}, FoldName(cell)) && cell != "."
}

func addressesIn(cell string) []string {
	words := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(" ,;<>", r) })
	return slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(word, "@") })
}
