// Package roster reads a class list as spreadsheets save it.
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

// Student is one person of a roster.
type Student struct {
	Name   string
	Emails []string // in lower case
	Row    int      // as a spreadsheet numbers it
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

// Load reads a roster. A repository given as a relative path is looked for beside it, then in the working directory.
func Load(file string) ([]Team, error) {
	if slices.Contains([]string{".xlsx", ".xls", ".ods", ".numbers"}, strings.ToLower(filepath.Ext(file))) {
		return nil, msg.Usage(msg.RosterWorkbook(file))
	}
	dir := filepath.Dir(file)
	text, err := disk.ReadText(os.DirFS(dir), filepath.Base(file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, msg.Usage(msg.RosterMissing(file))
	}
	if _, failed := errors.AsType[*fs.PathError](err); failed {
		return nil, msg.Usage(msg.RosterUnreadable(file)).Because(err)
	}
	if err != nil {
		return nil, err
	}
	return parse(file, text, func(cell string) string { return locate(cell, dir) })
}

// locate makes the address of a folder absolute, and tidies any other.
func locate(cell, rosterDir string) string {
	for _, place := range []string{filepath.Join(rosterDir, cell), cell} {
		info, err := os.Stat(place)
		if err != nil {
			continue
		}
		absolute, err := filepath.Abs(place)
		if err == nil && info.IsDir() {
			return absolute
		}
	}
	return tidy(cell)
}

// parse gives the teams in the order of their first rows.
func parse(file, text string, address func(cell string) string) ([]Team, error) {
	entries, err := readSheet(file, text)
	if err != nil {
		return nil, err
	}
	var teams []Team
	teamOf, earlier := map[string]int{}, newRegister(file)
	for _, e := range entries {
		if e.repo != "" {
			e.repo = address(e.repo)
		}
		repeated, err := earlier.add(e)
		if err != nil {
			return nil, err
		}
		if repeated {
			continue
		}
		i, shared := teamOf[Key(e.repo)]
		if !shared || e.repo == "" {
			i, teams = len(teams), append(teams, Team{Address: e.repo})
			teamOf[Key(e.repo)] = i
		}
		teams[i].Students = append(teams[i].Students, e.Student)
	}
	if len(teams) == 0 {
		return nil, msg.Usage(msg.RosterEmpty(file))
	}
	return teams, nil
}

// register remembers the rows so far, to find two that contradict each other.
type register struct {
	file    string
	byName  map[string][]entry
	byEmail map[string]entry
}

func newRegister(file string) register {
	return register{file, map[string][]entry{}, map[string]entry{}}
}

// add reports whether the row only repeats an earlier one, as a form that was sent twice does.
func (r register) add(e entry) (repeated bool, err error) {
	name := FoldName(e.Name)
	for _, other := range r.byName[name] {
		// Only their e-mail addresses can show that two rows of one name are two people.
		namesakes := len(e.Emails) > 0 && len(other.Emails) > 0 && !slices.ContainsFunc(e.Emails, other.has)
		switch {
		case namesakes:
		case Key(e.repo) == Key(other.repo):
			return true, nil
		default:
			return false, msg.Usage(msg.RosterTwoRepositories(other.Row, e.Name, r.file, e.Row))
		}
	}
	for _, email := range e.Emails {
		other, taken := r.byEmail[email]
		if taken && other.Row != e.Row {
			return false, msg.Usage(msg.RosterSharedEmail(email, other.Row, r.file, e.Row))
		}
		r.byEmail[email] = e
	}
	r.byName[name] = append(r.byName[name], e)
	return false, nil
}

func (s Student) has(email string) bool { return slices.Contains(s.Emails, email) }

// FoldName is a name without its letter case, accents and punctuation.
func FoldName(name string) string { return spec.Words(name) }
