package roster

import (
	"regexp"
	"slices"
	"strings"

	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
)

// field is what a column holds. The first three are spelled as --columns spells them.
type field string

const (
	nameField    field = "name"
	repoField    field = "repo"
	emailField   field = "email"
	surnameField field = "surname"
	timeField    field = "time" // when a form was answered
	otherField   field = ""
)

// chosenColumns are the headings that --columns names. A field that it leaves out is found by its heading's words.
type chosenColumns map[field][]string

// parseColumns reads "name=HEADER,repo=HEADER,email=HEADER". A heading may hold commas, and name may be given once for each
// member of a team.
func parseColumns(flag string) (chosenColumns, error) {
	columns, flag := chosenColumns{}, ","+flag
	keys := regexp.MustCompile(`,\s*(name|repo|email)=`).FindAllStringSubmatchIndex(flag, -1)
	if flag != "," && (len(keys) == 0 || keys[0][0] != 0) {
		return nil, msg.Usage(msg.RosterBadColumns(flag[1:]))
	}
	for i, key := range keys {
		end := len(flag)
		if i+1 < len(keys) {
			end = keys[i+1][0]
		}
		f := field(flag[key[2]:key[3]])
		columns[f] = append(columns[f], spec.Words(flag[key[1]:end]))
	}
	return columns, nil
}

// heading is a column's heading, in lower case and without accents or punctuation. It may be a whole question of a form.
type heading string

// has reports whether the heading holds one of the words, which are parted by "|".
func (h heading) has(words string) bool {
	padded := " " + strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return ' ' // This reads "aluno2" as "aluno".
		}
		return r
	}, string(h)) + " "
	return slices.ContainsFunc(strings.Split(words, "|"), func(word string) bool { return strings.Contains(padded, " "+word+" ") })
}

// The words that headings use, in English, Portuguese and Spanish.
const (
	repoWords    = "repo|repos|repository|repositorio"
	linkWords    = "url|link|enlace|git|github|gitlab"
	loginWords   = "user|username|usuario|login|handle|perfil|profile"
	numberWords  = "id|ra|matricula|number|numero|codigo|telefone|phone"
	nameWords    = "name|names|nome|nomes|nombre|firstname|fullname|roster identifier"
	personWords  = "student|aluno|aluna|alumno|estudante|estudiante|discente|integrante|membro|miembro|member|participante|partner"
	peopleWords  = "names|nomes|students|alunos|estudantes|integrantes|membros|members|participantes"
	surnameWords = "surname|lastname|last name|family name|sobrenome|ultimo nome|apellido|apellidos"
	thingWords   = "team|group|equipe|grupo|project|projeto|assignment|trabalho|course|curso|turma|disciplina|professor|teacher"
)

func (h heading) field() field {
	isPerson := h.has(personWords) || h.has(peopleWords)
	switch {
	case h.has("email|emails|mail|mails|correo"):
		return emailField
	case h.has("timestamp|carimbo|completion time|hora de conclusao|marca temporal|submitted"):
		return timeField
	case h.has(repoWords), h.has(linkWords) && !h.has(loginWords):
		return repoField
	case h.has(loginWords), h.has(numberWords), h.has(thingWords) && !isPerson:
		return otherField
	case h.has(surnameWords) && !h.has("e|and|y|first|com"): // "Nome e sobrenome" is the whole name.
		return surnameField
	case h.has(nameWords), isPerson:
		return nameField
	}
	return otherField
}

// member is the number of the team member that a heading is about, as in "Member 2"; 0 where it has none.
func (h heading) member() int {
	if i := strings.IndexAny(string(h), "123456789"); i >= 0 {
		return int(h[i] - '0')
	}
	ordinals := []string{"primeiro|first", "segundo|second", "terceiro|third", "quarto|fourth", "quinto|fifth"}
	if h.has("first name|primeiro nome") {
		return 0
	}
	return 1 + slices.IndexFunc(ordinals, h.has)
}

// table is a sheet from its header on.
type table struct {
	file   string
	header row
	rows   []row
	chosen chosenColumns
}

// findTable looks for the first header in each sheet, and takes the sheet whose header has the most cells. The rows above a
// header are a title, and are skipped.
func findTable(file string, sheets []sheet, chosen chosenColumns) (found table, err error) {
	var widest row
	for _, s := range sheets {
		for i, r := range s.rows[:min(len(s.rows), maxTitleRows)] {
			if len(r.cells) > len(widest.cells) {
				widest = r
			}
			t := table{file, r, s.rows[i+1:], chosen}
			if !t.hasHeader() {
				continue
			}
			if len(r.cells) > len(found.header.cells) {
				found, err = t, s.err
			}
			break
		}
	}
	if found.file == "" {
		return found, msg.Usage(msg.RosterNoHeader(table{header: widest}.headings(), file))
	}
	return found, err
}

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 100

func (t table) hasHeader() bool {
	isData := slices.ContainsFunc(t.header.cells, func(cell string) bool { return strings.Contains(cell, "://") }) && len(t.chosen) == 0
	for f, headings := range t.chosen {
		if len(t.columnsOf(f)) < len(headings) {
			return false
		}
	}
	return !isData && len(t.columnsOf(nameField)) > 0 && len(t.columnsOf(repoField)) > 0
}

// headings lists the header's cells for a message.
func (t table) headings() string {
	quoted := make([]string, len(t.header.cells))
	for i := range quoted {
		quoted[i] = `"` + t.header.cell(i) + `"`
	}
	return strings.Join(quoted, ", ")
}

func (t table) heading(column int) heading { return heading(spec.Words(t.header.cell(column))) }

// columnsOf lists the columns whose headings fit a field.
func (t table) columnsOf(f field) (columns []int) {
	for i := range t.header.cells {
		fits := t.heading(i).field() == f && len(t.chosen[f]) == 0
		for named, headings := range t.chosen {
			if slices.Contains(headings, string(t.heading(i))) {
				fits = named == f
			}
		}
		if fits {
			columns = append(columns, i)
		}
	}
	return columns
}

// pick decides which of some columns holds a field; -1 where there is none. It is an error if two remain that could.
func (t table) pick(f field, columns []int) (int, error) {
	anyCell := func(test func(string) bool) func(int) bool {
		return func(column int) bool {
			return slices.ContainsFunc(t.rows, func(r row) bool { return test(r.cell(column)) })
		}
	}
	// Each test narrows the choice, unless no column passes it.
	for _, test := range []func(int) bool{
		anyCell(func(cell string) bool { return cell != "" }),
		func(column int) bool { return t.heading(column) == heading(f) },
		anyCell(func(cell string) bool { return f == repoField && len(linksIn(cell)) > 0 }),
		func(column int) bool { return t.heading(column).has(repoWords) },
	} {
		if kept := slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return !test(column) }); len(kept) > 0 {
			columns = kept
		}
	}
	if len(columns) > 1 {
		first, second := t.header.cell(columns[0]), t.header.cell(columns[1])
		return 0, msg.Usage(msg.RosterTwoColumns(t.headings(), first, string(f), t.file, t.header.number, second))
	}
	return append(columns, -1)[0], nil
}

// memberColumns are the columns about one person of a row; -1 stands for none.
type memberColumns struct {
	name, surname int
	emails        []int
}

// members finds one set of columns for each person that a row can name.
func (t table) members() ([]memberColumns, error) {
	names := t.columnsOf(nameField)
	numberOf := func(column int) int { return t.heading(column).member() }
	if !slices.ContainsFunc(names, func(column int) bool { return numberOf(column) > 1 }) {
		numberOf = func(int) int { return 1 }
	}
	// Columns with no number are about the first member, unless that one has columns of their own.
	firstIsNumbered := slices.ContainsFunc(names, func(column int) bool { return numberOf(column) == 1 })
	var members []memberColumns
	for number := 1; number <= 9; number++ {
		own := func(f field) []int {
			return slices.DeleteFunc(t.columnsOf(f), func(column int) bool {
				return numberOf(column) != number && (numberOf(column) != 0 || number != 1 || firstIsNumbered)
			})
		}
		if chosen := own(nameField); len(t.chosen[nameField]) > 1 && len(chosen) > 1 {
			for _, column := range chosen {
				members = append(members, memberColumns{column, -1, nil})
			}
			continue
		}
		name, err := t.pick(nameField, own(nameField))
		if err != nil {
			return nil, err
		}
		surname, err := t.pick(surnameField, own(surnameField))
		if err != nil {
			return nil, err
		}
		if name >= 0 {
			members = append(members, memberColumns{name, surname, own(emailField)})
		}
	}
	return members, nil
}
