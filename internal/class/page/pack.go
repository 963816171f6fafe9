package page

import (
	"html/template"
	"slices"
	"strings"
	"time"

	"parecer/internal/class/report"
	"parecer/internal/record"
	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// Pack is one person's own page: feedback to hand out, and the sheet for their defence.
type Pack struct {
	File string // its name in the folder
	HTML []byte
}

// pack is what the template "pack" is given. It is made from one repository, so it can hold nothing of another team.
type pack struct {
	phrases
	Person   report.Author
	Team     string
	Progress report.Progress
	Doubtful bool
	Concerns []report.Concern
	Stories  []report.Story // those that the person has a part in
}

// Packs renders a page for each person of the class.
func Packs(class report.Class, now time.Time, t msg.Translator) ([]Pack, error) {
	w, err := newWriter(class, now, t)
	if err != nil {
		return nil, err
	}
	var packs []Pack
	names := uniqueNames{}
	for _, r := range class.Repos {
		for _, person := range r.People() {
			section, err := w.section("pack", w.packOf(r, person))
			if err != nil {
				return nil, err
			}
			html, err := w.page(page{Title: person.Name, Sections: []template.HTML{section}})
			if err != nil {
				return nil, err
			}
			packs = append(packs, Pack{names.take(spec.Slug(person.Name)) + ".html", html})
		}
	}
	return packs, nil
}

func (p phrases) packOf(r report.Repo, person report.Author) pack {
	own := r.About(person)
	for i := range own.Flags {
		own.Flags[i].With = nil // These are the names of other teams.
	}
	return pack{phrases: p, Person: person, Team: r.Name, Progress: own.Progress, Doubtful: r.Doubtful(), Concerns: own.Concerns(), Stories: own.Stories}
}

// Timeline is a story's rounds that the person ran or decided something in.
func (k pack) Timeline(s report.Story) []event {
	return slices.DeleteFunc(k.timeline(s), func(e event) bool { return e.Review == nil || !e.Review.Involves(k.Person.Name) })
}

// Questions are for the person's defence. They are made from what the person wrote, promised and decided, with no model.
func (k pack) Questions() []string {
	const perKind = 3
	var rejected, waived, fixed, criteria, commits []msg.Message
	for _, s := range slices.Backward(k.Stories) {
		for _, r := range s.Reviews {
			if r.Waiver != nil && r.Waiver.Who == k.Person.Name {
				waived = append(waived, msg.PackAskWaived(r.Waiver.Reason, s.Folder))
			}
			for _, f := range r.Findings {
				switch {
				case f.Decision == record.Reject && !f.Carried && f.Who == k.Person.Name:
					rejected = append(rejected, msg.PackAskRejected(f.Problem, f.Reason.Reason))
				case f.Outcome == report.Fixed && r.Who == k.Person.Name:
					fixed = append(fixed, msg.PackAskFixed(f.Problem))
				}
			}
		}
		for _, criterion := range s.Criteria[:min(len(s.Criteria), perKind-1)] {
			criteria = append(criteria, msg.PackAskCriterion(strings.TrimRight(criterion, "."), s.Folder))
		}
	}
	largestFirst := func(a, b report.Commit) int { return b.Lines.Total() - a.Lines.Total() }
	for _, c := range slices.SortedStableFunc(slices.Values(k.Person.Work), largestFirst) {
		if c.File != "" {
			commits = append(commits, msg.PackAskCommit(render.ShortID(c.ID), c.File, c.Subject))
		}
	}
	var questions []string
	for _, kind := range [][]msg.Message{commits, criteria, rejected, fixed, waived} {
		questions = append(questions, each(kind[:min(len(kind), perKind)], k.say)...)
	}
	return questions
}
