// Package roster reads a class list as spreadsheets and forms export it, and
// clones and updates its repositories. It runs nothing from them.
package roster

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/story/spec"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// Roster is a class list.
type Roster struct {
	Teams  []Team        // in the order of their first rows
	Others []string      // the headings of the columns that parecer only copies into its CSV
	Notes  []msg.Message // about answers that later ones replaced
}

// Student is one person of a roster.
type Student struct {
	Name   string
	Emails []string // in lower case
	Row    int      // as a spreadsheet numbers it
	Others []string // the cells under Roster.Others
}

// Team is a repository with the students who share it. A student who gave no repository is a team alone.
type Team struct {
	Address  string // what git can clone; "" when there is none
	Students []Student
}

// Name joins the students' names.
func (t Team) Name() string {
	names := make([]string, len(t.Students))
	for i, student := range t.Students {
		names[i] = student.Name
	}
	return strings.Join(names, " & ")
}

// Folder is the name that a new clone of the team's repository gets.
func (t Team) Folder() string { return spec.Slug(t.Name()) }

// Load reads a roster. columns is the value of --columns.
// A repository given as a relative path is looked for beside the roster, then in the working directory.
func Load(file, columns string) (Roster, error) {
	chosen, err := parseColumns(columns)
	if err != nil {
		return Roster{}, err
	}
	read := textSheets
	switch strings.ToLower(filepath.Ext(file)) {
	case ".xlsx":
		read = workbookSheets
	case ".xls", ".ods", ".numbers":
		return Roster{}, msg.Usage(msg.RosterWorkbook(file))
	}
	dir := filepath.Dir(file)
	data, err := disk.Read(os.DirFS(dir), filepath.Base(file))
	if errors.Is(err, fs.ErrNotExist) {
		return Roster{}, msg.Usage(msg.RosterMissing(file))
	}
	if _, failed := errors.AsType[*fs.PathError](err); failed {
		return Roster{}, msg.Usage(msg.RosterUnreadable(file)).Because(err)
	}
	if err != nil {
		return Roster{}, err
	}
	sheets, err := read(file, data)
	if err != nil {
		return Roster{}, err
	}
	t, err := findTable(file, sheets, chosen)
	if err != nil {
		return Roster{}, err
	}
	return t.roster(dir)
}

func (t table) roster(dir string) (r Roster, err error) {
	entries, others, err := t.entries(dir)
	if err != nil {
		return r, err
	}
	entries, r.Notes, err = t.withoutRepeats(entries)
	if err != nil {
		return r, err
	}
	teamOf := map[string]int{}
	for _, e := range entries {
		i, shared := teamOf[Key(e.repo)]
		if !shared || e.repo == "" {
			i, r.Teams = len(r.Teams), append(r.Teams, Team{Address: e.repo})
			teamOf[Key(e.repo)] = i
		}
		r.Teams[i].Students = append(r.Teams[i].Students, e.Student)
	}
	if len(r.Teams) == 0 {
		return r, msg.Usage(msg.RosterEmpty(t.file))
	}
	r.Others = others
	return r, nil
}

// withoutRepeats keeps one entry for each person. In a form their later answer wins. In any other list, two rows that disagree are an error.
func (t table) withoutRepeats(entries []entry) (kept []entry, notes []msg.Message, err error) {
	byName, byEmail := map[string][]int{}, map[string]int{}
	for _, e := range entries {
		name, at := spec.Words(e.Name), -1
		for _, i := range byName[name] {
			// Only their e-mail addresses can show that two rows of one name are two people.
			if len(e.Emails) == 0 || len(kept[i].Emails) == 0 {
				at = i
			}
		}
		for _, email := range e.Emails {
			i, known := byEmail[email]
			if known && spec.Words(kept[i].Name) != name && (!t.isForm() || !sameFirstName(kept[i].Name, name)) {
				return nil, nil, msg.Usage(msg.RosterSharedEmail(email, kept[i].Row, t.file, e.Row))
			}
			if known {
				at = i
			}
		}
		switch {
		case at < 0:
			at, kept = len(kept), append(kept, e)
			byName[name] = append(byName[name], at)
		case !t.isForm() && Key(e.repo) != Key(kept[at].repo):
			return nil, nil, msg.Usage(msg.RosterTwoRepositories(kept[at].Row, e.Name, t.file, e.Row))
		case t.isForm() && e.repo != "" && e.Row != kept[at].Row:
			notes = append(notes, msg.RosterAnsweredTwice(kept[at].Row, e.Name, t.file, e.Row))
			e.Emails = slices.Concat(e.Emails, slices.DeleteFunc(kept[at].Emails, func(email string) bool { return slices.Contains(e.Emails, email) }))
			kept[at] = e
		}
		for _, email := range e.Emails {
			byEmail[email] = at
		}
	}
	return kept, notes, nil
}

// sameFirstName tells a person who typed their name in another way from a teammate who used that person's e-mail address.
func sameFirstName(a, b string) bool {
	one, _, _ := strings.Cut(spec.Words(a), " ")
	other, _, _ := strings.Cut(spec.Words(b), " ")
	return one == other
}
