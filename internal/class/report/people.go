package report

import (
	"cmp"
	"slices"
	"strings"

	"parecer/internal/class/roster"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
)

// people gives each author of a repository one name, however many they committed under.
type people struct {
	students  []roster.Student
	authors   []*Author          // the students first, in their order
	byEmail   map[string]*Author // the authors whom the roster does not know by name or address
	byAlias   map[string]*Author // by every name that they committed under
	coAuthors map[*Author]bool   // the students whom a commit with code names as a co-author
}

// newPeople matches a team's students with the authors of the repository's commits.
func newPeople(students []roster.Student, notes []git.Note) *people {
	p := &people{students: students, byEmail: map[string]*Author{}, byAlias: map[string]*Author{}, coAuthors: map[*Author]bool{}}
	for i, s := range students {
		author := &Author{Name: s.Name, Student: &students[i]}
		if len(s.Emails) > 0 {
			author.Email = s.Emails[0]
		}
		p.authors = append(p.authors, author)
	}
	// If a student works alone and no commit has their name or address, the commits are taken to be theirs under a nickname.
	isKnown := func(note git.Note) bool { return p.student(note) != nil }
	isAlone := len(students) == 1 && !slices.ContainsFunc(notes, isKnown)
	for _, note := range notes {
		if isAlone && !isBot(note.Author) {
			p.byEmail[keyOf(note)] = p.authors[0]
		}
		p.of(note)
	}
	return p
}

func isBot(name string) bool { return strings.HasSuffix(name, "[bot]") }

func keyOf(note git.Note) string { return cmp.Or(strings.ToLower(note.Email), note.Author) }

// student finds a commit's author in the roster by address, before or after the mailmap, and failing that by name.
func (p *people) student(note git.Note) *Author {
	i := slices.IndexFunc(p.students, func(s roster.Student) bool {
		return slices.Contains(s.Emails, strings.ToLower(note.Email)) || slices.Contains(s.Emails, strings.ToLower(note.OwnEmail))
	})
	if i < 0 {
		i = slices.IndexFunc(p.students, func(s roster.Student) bool { return spec.Words(s.Name) == spec.Words(note.Author) })
	}
	if i < 0 {
		return nil
	}
	return p.authors[i]
}

// of gives a commit's author. Anyone whom the roster lacks is known by their address.
func (p *people) of(note git.Note) *Author {
	author := cmp.Or(p.student(note), p.byEmail[keyOf(note)])
	if author == nil {
		author = &Author{Name: note.Author}
		p.authors, p.byEmail[keyOf(note)] = append(p.authors, author), author
	}
	author.Email, p.byAlias[note.OwnName] = cmp.Or(author.Email, note.Email), author
	return author
}

// noteCoAuthors notes the co-authors of a commit with code. Pairs name each other that way, and so does a forge's squash.
func (p *people) noteCoAuthors(note git.Note) {
	for _, coAuthor := range note.CoAuthors {
		name, email, _ := strings.Cut(strings.TrimSuffix(coAuthor, ">"), "<")
		p.coAuthors[p.student(git.Note{Author: name, Email: email})] = true
	}
}

// named gives the roster's name of someone whom a record knows by git's user name.
func (p *people) named(userName string) string {
	if author := cmp.Or(p.byAlias[userName], p.student(git.Note{Author: userName})); author != nil && userName != "" {
		return author.Name
	}
	return userName
}

// idle names the students who wrote no code, and the people outside the roster who wrote some.
func (p *people) idle() (students, unlisted []string) {
	for _, author := range p.authors {
		switch wrote := author.Lines.Total() > 0 || len(author.Work) > 0; {
		case author.Student != nil && !wrote && !p.coAuthors[author]:
			students = append(students, author.Name)
		case author.Student == nil && wrote && !isBot(author.Name):
			unlisted = append(unlisted, author.Name)
		}
	}
	return students, unlisted
}

// list has every student, even one with no commit, and whoever else wrote code or work that needed a review.
func (p *people) list() []Author {
	list := []Author{}
	for _, author := range p.authors {
		if author.Student != nil || author.Commits > 0 || author.Lines.Total() > 0 {
			list = append(list, *author)
		}
	}
	return list
}

// People are those to grade: the roster's students, or with no roster every author.
func (r Repo) People() []Author {
	return filter(r.Authors, func(author Author) bool { return (author.Student != nil || !r.InRoster) && !isBot(author.Name) })
}

// About is one person's share of the repository: the stories that they had a part in, and the flags that are not a teammate's.
func (r Repo) About(person Author) Repo {
	people := r.People()
	r.Flags = filter(r.Flags, func(f Flag) bool {
		return f.Who == person.Name || !slices.ContainsFunc(people, func(other Author) bool { return other.Name == f.Who })
	})
	r.Stories = filter(r.Stories, func(s Story) bool {
		return slices.Contains(s.Authors, person.Name) || slices.ContainsFunc(s.Reviews, func(round Review) bool { return round.Involves(person.Name) })
	})
	r.Progress = progressOf(r.Stories, person.LastActivity)
	r.rank()
	return r
}
