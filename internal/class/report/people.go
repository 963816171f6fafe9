package report

import (
	"cmp"
	"slices"
	"strings"

	"parecer/internal/class/roster"
	"parecer/internal/sys/git"
)

// people gives each author of a repository one name, however many they committed under.
type people struct {
	students []roster.Student
	authors  []*Author          // the students first, in their order
	byEmail  map[string]*Author // those whom the roster does not know
	byAlias  map[string]*Author // by every name that they committed under
}

func newPeople(students []roster.Student) *people {
	p := &people{students: students, byEmail: map[string]*Author{}, byAlias: map[string]*Author{}}
	for _, s := range students {
		author := &Author{Name: s.Name}
		if len(s.Emails) > 0 {
			author.Email = s.Emails[0]
		}
		p.authors = append(p.authors, author)
	}
	return p
}

// of finds a commit's author in the roster by address, before or after the
// mailmap, and failing that by name. Anyone else is known by their address.
func (p *people) of(note git.Note) *Author {
	email := strings.ToLower(note.Email)
	i := slices.IndexFunc(p.students, func(s roster.Student) bool {
		return slices.Contains(s.Emails, email) || slices.Contains(s.Emails, strings.ToLower(note.OwnEmail))
	})
	if i < 0 {
		i = slices.IndexFunc(p.students, func(s roster.Student) bool { return roster.FoldName(s.Name) == roster.FoldName(note.Author) })
	}
	key := cmp.Or(email, note.Author)
	author := p.byEmail[key]
	switch {
	case i >= 0:
		author = p.authors[i]
		author.Email = cmp.Or(author.Email, note.Email)
	case author == nil:
		author = &Author{Name: note.Author, Email: note.Email}
		p.authors, p.byEmail[key] = append(p.authors, author), author
	}
	p.byAlias[note.OwnName] = author
	return author
}

// named gives the one name of someone whom a record knows by git's user name.
func (p *people) named(userName string) string {
	if author := p.byAlias[userName]; author != nil {
		return author.Name
	}
	return userName
}

// list has every student, even one with no commit, and whoever else wrote work that needed a review.
func (p *people) list() []Author {
	list := []Author{}
	for i, author := range p.authors {
		if i < len(p.students) || author.Commits > 0 {
			list = append(list, *author)
		}
	}
	return list
}
