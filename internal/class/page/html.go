package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"parecer/internal/class/report"
	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
	"parecer/internal/ui/render"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle template.CSS
	//go:embed page.js
	pageScript string
)

// page is what page.html is given.
type page struct {
	report.Class
	Title    string
	Students []student       // the one with most attention first
	Sections []template.HTML // one for each student
	Kinds    []kindOption
	Headline string
	Terms    string // what the class was judged by

	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

// student is a repository with its place on the page.
type student struct {
	report.Repo
	Anchor     string
	Members    []member // each has an anchor of their own
	Concerns   []report.Concern
	Classmates bool // the page has others to go back to
}

type member struct{ Name, Anchor string }

// Kinds lists the kinds of its flags, for the filter.
func (s student) Kinds() string { return kindsOf(s.Concerns) }

// Searchable is all that a search matches: the people, the repository and the stories.
func (s student) Searchable() string {
	return strings.Join(slices.Concat(
		[]string{s.Name, filepath.Base(s.Path), s.Address},
		each(s.Authors, func(a report.Author) string { return a.Name + " " + a.Email }),
		each(s.Stories, func(story report.Story) string { return story.Folder + " " + story.Title }),
	), " ")
}

// writer renders the pages of one class.
type writer struct {
	phrases
	layout   *template.Template
	judgedBy string
}

func newWriter(class report.Class, now time.Time, t msg.Translator) (writer, error) {
	p := phrases(cached(t))
	labels := p.pageLabels()
	when := func(at time.Time) string { return at.In(now.Location()).Format(labels.TimeLayout) }
	layout, err := template.New("page").Funcs(template.FuncMap{
		"text": func() *pageLabels { return &labels }, "when": when, "short": render.ShortID,
		"day":          func(at time.Time) string { return strings.Fields(when(at))[0] },
		"older":        func(n int) string { return p.say(msg.ReportRemarkOlder(n)) },
		"others":       func(names []string) string { return p.say(msg.PageOthers(strings.Join(names, ", "))) },
		"anotherRound": func(who string) string { return p.say(msg.PageAnotherRound(who)) },
		"alone":        func(r report.Repo) report.Class { return report.Class{Repos: []report.Repo{r}} },
		"modelShare":   func(l report.Lines) int { return 100 * l.Model / max(l.Total(), 1) },

		"badge": p.concernBadge, "severity": p.severity, "outcome": p.outcomeName, "findingTone": findingTone, "decision": p.decision, "challenge": p.challenge,
		"roundName": p.roundName, "figures": p.figures, "badges": p.badges, "alteration": p.alteration,
		"progress": p.progress, "linesBar": p.linesBar, "lineStates": p.lineStates, "notices": p.notices,
		"charts": p.charts, "tasksChart": p.tasksChart, "timeline": p.timeline, "provenance": p.provenance, "reviewers": p.reviewerNames,
	}).Parse(pageTemplate)
	return writer{p, layout, p.judgedBy(class, when(now))}, err
}

func (w writer) section(name string, data any) (template.HTML, error) {
	var out strings.Builder
	err := w.layout.ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err // The template has escaped it.
}

// page renders a whole file that loads nothing. Its one script only sorts and filters. The page's content security policy
// names that script by its digest, so no other can run.
func (w writer) page(content page) ([]byte, error) {
	script := safe.Terminal(pageScript)
	digest := sha256.Sum256([]byte(script))
	content.Terms, content.Style, content.Script, content.ScriptHash = w.judgedBy, pageStyle, template.JS(script), base64.StdEncoding.EncodeToString(digest[:])
	var out strings.Builder
	err := w.layout.Execute(&out, content)
	// The template escapes markup, but would let through control characters and those that reverse text.
	return []byte(safe.Terminal(out.String())), err
}

// HTML renders the whole class as one page.
func HTML(class report.Class, now time.Time, t msg.Translator) ([]byte, error) {
	w, err := newWriter(class, now, t)
	if err != nil {
		return nil, err
	}
	students := studentsOf(class)
	// The students are rendered in parallel, since their timelines are nearly all of the page.
	sections := make([]template.HTML, len(students))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range students {
		group.Go(func() (err error) {
			sections[i], err = w.section("student", s)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return w.page(page{
		Class: class, Title: w.say(msg.PageTitle()), Students: students, Sections: sections, Kinds: w.kindsIn(students), Headline: w.headline(students),
	})
}

// cached translates each message once. A page repeats the same few messages for every round.
func cached(t msg.Translator) msg.Translator {
	var said sync.Map
	return func(m msg.Message) string {
		key := m.ID + "\x00" + strconv.Itoa(m.Count)
		for _, arg := range m.Args {
			key += "\x00" + arg.Value
		}
		text, known := said.Load(key)
		if !known {
			text = t(m)
			said.Store(key, text)
		}
		return text.(string)
	}
}

// uniqueNames holds the names that have been taken.
type uniqueNames map[string]bool

// take gives a name, with a number after it if it was taken already.
func (taken uniqueNames) take(name string) string {
	unique := name
	for n := 2; taken[unique]; n++ {
		unique = fmt.Sprintf("%s-%d", name, n)
	}
	taken[unique] = true
	return unique
}

// studentsOf ranks the repositories. It names their anchors first, so that a link to one still works when the ranking
// changes.
func studentsOf(class report.Class) []student {
	var students []student
	anchors := uniqueNames{}
	for _, r := range class.Repos {
		students = append(students, student{Repo: r, Anchor: anchors.take("student-" + spec.Slug(r.Name)), Concerns: r.Concerns(), Classmates: len(class.Repos) > 1})
	}
	for i, s := range students {
		for _, person := range s.People() {
			// A member's anchor has their whole name, while a team's is cut short.
			if anchor := "student-" + strings.ReplaceAll(spec.Words(person.Name), " ", "-"); anchor != s.Anchor {
				students[i].Members = append(students[i].Members, member{person.Name, anchors.take(anchor)})
			}
		}
	}
	slices.SortStableFunc(students, func(a, b student) int { return report.ByAttention(a.Repo, b.Repo) })
	return students
}

// kindsIn lists the kinds of flag that the class has, as they first appear in the ranking.
func (p phrases) kindsIn(students []student) (options []kindOption) {
	for _, s := range students {
		for _, concern := range s.Concerns {
			i := slices.IndexFunc(options, func(option kindOption) bool { return option.Kind == concern.Kind })
			if i < 0 {
				i, options = len(options), append(options, kindOption{concern.Kind, p.say(concern.Label), 0})
			}
			options[i].Count++
		}
	}
	return options
}

// kindOption is a choice of the page's filter.
type kindOption struct {
	Kind  report.FlagKind
	Label string
	Count int // of students
}

func (p phrases) concernBadge(c report.Concern) series {
	const heavy, light = 25, 10
	badge := series{p.say(c.Label), human}
	switch {
	case c.Weight >= heavy:
		badge.Tone = bad
	case c.Weight >= light:
		badge.Tone = warn
	}
	if len(c.Flags) > 1 {
		badge.Label += fmt.Sprintf(" ×%d", len(c.Flags))
	}
	return badge
}

func (p phrases) headline(students []student) string {
	flagged := len(slices.DeleteFunc(slices.Clone(students), func(s student) bool { return s.Attention == 0 }))
	if flagged == 0 {
		return p.say(msg.PageNoneFlagged())
	}
	return p.say(msg.PageFlagged(len(students), flagged))
}

// judgedBy says when the page was made, and by which settings and deadline.
func (p phrases) judgedBy(class report.Class, now string) string {
	said := []string{p.say(msg.PageMade(now)), p.say(msg.PageOwnSettings())}
	if class.Policy != "" {
		said[1] = p.say(msg.PagePolicy(render.ShortID(class.PolicyCommit), class.PolicyRepository))
	}
	if class.Until != "" {
		said = append(said, p.say(msg.PageUntil(class.Until)))
	}
	return strings.Join(said, " ")
}

// pageLabels are the page's fixed texts.
type pageLabels struct {
	Language, TimeLayout, Title, AboutFlags, AboutTerms, AboutLimits                 string
	Search, Show, Everyone, Flagged, Clear, Shown, NoMatch, Print, Back              string
	Student, Attention, Reasons, Nothing, Counts, Shallow                            string
	Authors, Author, Commits, Unreviewed                                             string
	Rechecks, StudentSaid, RecheckSaid, NoFindings, Lacking, Agrees, Disagrees       string
	Progress, LastActivity, Code, AboutLines, Doubted, CourseVersion, StudentVersion string
	Team, YourCode, YourRounds, YourCommits, Questions, Criteria                     string
}

func (p phrases) pageLabels() pageLabels {
	return pageLabels{
		Language: p.say(msg.PageLanguage()), TimeLayout: p.say(msg.PageTimeLayout()), Title: p.say(msg.PageTitle()),
		AboutFlags: p.say(msg.PageAboutFlags()), AboutTerms: p.say(msg.PageAboutTerms()), AboutLimits: p.say(msg.PageAboutLimits()),

		Search: p.say(msg.PageSearch()), Show: p.say(msg.PageShow()), Everyone: p.say(msg.PageEveryone()),
		Flagged: p.say(msg.PageOnlyFlagged()), Clear: p.say(msg.PageOnlyClear()), Shown: p.say(msg.PageShown()),
		NoMatch: p.say(msg.PageNoMatch()), Print: p.say(msg.PagePrint()), Back: p.say(msg.PageBack()),

		Student: p.say(msg.PageStudent()), Attention: p.say(msg.ReportAttention()), Reasons: p.say(msg.PageReasons()),
		Nothing: p.say(msg.PageNothing()), Counts: p.say(msg.PageCounts()), Shallow: p.say(msg.ReportShallow()),

		Authors: p.say(msg.PageAuthors()), Author: p.say(msg.PageAuthor()), Commits: p.say(msg.PageCommits()), Unreviewed: p.say(msg.ReportUnreviewed()),

		Rechecks: p.say(msg.PageRechecks()), StudentSaid: p.say(msg.PageStudentSaid()), RecheckSaid: p.say(msg.PageRecheckSaid()),
		NoFindings: p.say(msg.PageNoFindings()), Lacking: p.say(msg.PageLacking()), Agrees: p.say(msg.PageAgrees()),
		Disagrees: p.say(msg.FlagRecheckDisagrees()),

		Progress: p.say(msg.PageProgress()), LastActivity: p.say(msg.PageLastActivity()), Code: p.say(msg.PageCode()), AboutLines: p.say(msg.PageAboutLines()),
		Doubted: p.say(msg.PageLinesDoubted()), CourseVersion: p.say(msg.PageCourseVersion()), StudentVersion: p.say(msg.PageStudentVersion()),

		Team: p.say(msg.PackTeam()), YourCode: p.say(msg.PackCode()), YourRounds: p.say(msg.PackRounds()), YourCommits: p.say(msg.PackCommits()),
		Questions: p.say(msg.PackQuestions()), Criteria: p.say(msg.DefenceCriteria()),
	}
}
