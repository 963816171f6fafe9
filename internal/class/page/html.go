package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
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
	Students []student       // ranked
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
	Reasons    []report.Concern
	Classmates bool // the page has others to go back to
}

// Kinds lists the kinds of its flags, for the filter.
func (s student) Kinds() string {
	return strings.Join(each(s.Reasons, func(r report.Concern) string { return string(r.Kind) }), " ")
}

// Doubtful reports whether a flag questions the rounds themselves, so that their coverage is not drawn in green.
func (s student) Doubtful() bool { return len(s.Reasons) > 0 && s.Reasons[0].Weight >= doubtsRecords }

// HTML renders the audit as one page that loads nothing. Its one script only sorts and
// filters, and the page's policy names it by its digest, so no other could run.
func HTML(class report.Class, now time.Time, t msg.Translator) ([]byte, error) {
	p := phrases(remembering(t))
	labels := p.pageLabels()
	when := func(at time.Time) string { return at.In(now.Location()).Format(labels.TimeLayout) }
	layout, err := template.New("page").Funcs(template.FuncMap{
		"text": func() *pageLabels { return &labels }, "when": when, "short": shortID,
		"older":    func(n int) string { return p.say(msg.ReportRemarkOlder(n)) },
		"badge":    p.reasonBadge,
		"severity": p.severity, "outcome": p.outcomeName, "outcomeTone": outcomeTone, "roundName": p.roundName,
		"labels": p.countLabels, "figures": p.figures, "coverage": p.coverage, "badges": p.badges, "alteration": p.alteration,
		"charts": p.charts, "tasksChart": p.tasksChart, "timeline": p.timeline, "provenance": p.provenance, "reviewers": p.reviewerNames,
	}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	students := studentsOf(class)
	sections, err := sectionsOf(layout, students)
	if err != nil {
		return nil, err
	}
	script := safe.Terminal(pageScript)
	digest := sha256.Sum256([]byte(script))
	var out bytes.Buffer
	err = layout.Execute(&out, page{
		Class: class, Students: students, Sections: sections, Kinds: p.kindsIn(class), Headline: p.headline(class), Terms: p.terms(class, when(now)),
		Style: pageStyle, Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(digest[:]),
	})
	// The template escapes markup, but would let through control characters and those that reverse text.
	return []byte(safe.Terminal(out.String())), err
}

// sectionsOf renders the students side by side, since their timelines are nearly all of a page.
func sectionsOf(layout *template.Template, students []student) ([]template.HTML, error) {
	sections := make([]template.HTML, len(students))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range students {
		group.Go(func() error {
			var out strings.Builder
			err := layout.ExecuteTemplate(&out, "student", s)
			sections[i] = template.HTML(out.String()) // the template has escaped it
			return err
		})
	}
	return sections, group.Wait()
}

// remembering translates each message once. A page says the same few for every round.
func remembering(t msg.Translator) msg.Translator {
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

// studentsOf names anchors before it ranks, so that an address outlasts a change of rank.
func studentsOf(class report.Class) []student {
	var students []student
	taken := map[string]bool{}
	for _, r := range class.Repos {
		anchor := "student-" + spec.Slug(r.Name)
		for n := 2; taken[anchor]; n++ {
			anchor = fmt.Sprintf("student-%s-%d", spec.Slug(r.Name), n)
		}
		taken[anchor] = true
		students = append(students, student{r, anchor, r.Concerns(), len(class.Repos) > 1})
	}
	slices.SortStableFunc(students, func(a, b student) int { return report.ByAttention(a.Repo, b.Repo) })
	return students
}

func (p phrases) kindsIn(class report.Class) []kindOption {
	counts := map[report.FlagKind]int{}
	for _, r := range class.Repos {
		for _, reason := range r.Concerns() {
			counts[reason.Kind]++
		}
	}
	var options []kindOption
	for _, k := range report.FlagKinds {
		if counts[k.Kind] > 0 {
			options = append(options, kindOption{k.Kind, p.say(k.Label()), counts[k.Kind]})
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

func (p phrases) reasonBadge(r report.Concern) series {
	badge := series{p.say(r.Label()), human}
	switch {
	case r.Weight >= doubtsRecords:
		badge.Tone = bad
	case r.Weight >= showsALack:
		badge.Tone = warn
	}
	if len(r.Flags) > 1 {
		badge.Label += fmt.Sprintf(" ×%d", len(r.Flags))
	}
	return badge
}

func (p phrases) headline(class report.Class) string {
	if class.Flagged() == 0 {
		return p.say(msg.PageNoneFlagged())
	}
	return p.say(msg.PageFlagged(len(class.Repos), class.Flagged()))
}

func (p phrases) terms(class report.Class, now string) string {
	said := []string{p.say(msg.PageMade(now)), p.say(msg.PageOwnSettings())}
	if class.Policy != "" {
		said[1] = p.say(msg.PagePolicy(class.Policy))
	}
	if class.Until != "" {
		said = append(said, p.say(msg.PageUntil(class.Until)))
	}
	return strings.Join(said, " ")
}

// pageLabels are the page's fixed texts.
type pageLabels struct {
	Language, TimeLayout, Title, AboutFlags, AboutTerms, AboutLimits           string
	Search, Show, Everyone, Flagged, Clear, Shown, NoMatch, Print, Back        string
	Student, Attention, Reasons, Covered, Nothing, Counts, Shallow             string
	Authors, Author, Commits, Unreviewed                                       string
	Rechecks, StudentSaid, RecheckSaid, NoFindings, Lacking, Agrees, Disagrees string
}

func (p phrases) pageLabels() pageLabels {
	return pageLabels{
		Language: p.say(msg.PageLanguage()), TimeLayout: p.say(msg.PageTimeLayout()), Title: p.say(msg.PageTitle()),
		AboutFlags: p.say(msg.PageAboutFlags()), AboutTerms: p.say(msg.PageAboutTerms()), AboutLimits: p.say(msg.PageAboutLimits()),

		Search: p.say(msg.PageSearch()), Show: p.say(msg.PageShow()), Everyone: p.say(msg.PageEveryone()),
		Flagged: p.say(msg.PageOnlyFlagged()), Clear: p.say(msg.PageOnlyClear()), Shown: p.say(msg.PageShown()),
		NoMatch: p.say(msg.PageNoMatch()), Print: p.say(msg.PagePrint()), Back: p.say(msg.PageBack()),

		Student: p.say(msg.PageStudent()), Attention: p.say(msg.ReportAttention()), Reasons: p.say(msg.PageReasons()),
		Covered: p.say(msg.PageCovered()), Nothing: p.say(msg.PageNothing()), Counts: p.say(msg.PageCounts()), Shallow: p.say(msg.ReportShallow()),

		Authors: p.say(msg.PageAuthors()), Author: p.say(msg.PageAuthor()), Commits: p.say(msg.PageCommits()), Unreviewed: p.say(msg.ReportUnreviewed()),

		Rechecks: p.say(msg.PageRechecks()), StudentSaid: p.say(msg.PageStudentSaid()), RecheckSaid: p.say(msg.PageRecheckSaid()),
		NoFindings: p.say(msg.PageNoFindings()), Lacking: p.say(msg.PageLacking()), Agrees: p.say(msg.PageAgrees()),
		Disagrees: p.say(msg.FlagRecheckDisagrees()),
	}
}

// The least weights of a flag that makes the records doubtful, and of one that shows what they lack.
const (
	doubtsRecords = 20
	showsALack    = 10
)
