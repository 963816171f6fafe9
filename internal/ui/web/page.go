package web

import (
	"bytes"
	"context"
	"html/template"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/enforce"
	"parecer/internal/record/verdict"
	"parecer/internal/story"
	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// page is what page.html shows.
type page struct {
	Language, Project string
	View              string // "now", "spec" or "defence"
	Version           string
	Failure           string // why the project cannot be shown
	Status            render.Status
	Stories           []branch.Story
	Story             branch.Story // the one that is shown
	Current           bool         // it is the checked-out branch's
	Unsaved           enforce.Unsaved

	Task     render.Task // for the view "now"
	Findings []finding   // of the latest round
	Lessons  map[string]string
	Defence  story.SortedDefence
}

// finding is a finding with its code, and its lesson if one was asked for.
type finding struct {
	verdict.Open
	Code          render.Excerpt
	Topic, Lesson string
}

func (s *Server) show(w http.ResponseWriter, r *http.Request) {
	out := s.newTranscript()
	p, err := s.read(r.Context(), r.URL.Query(), out.Text)
	if err != nil {
		out.Fail(err)
		p = page{Failure: out.text.String()}
	}
	p.Language = string(s.language)
	var html bytes.Buffer
	layout, err := template.New("page.html").Funcs(functions(out.Text)).ParseFS(files, "page.html")
	if err == nil {
		err = layout.Execute(&html, p)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(html.Bytes())
}

func (s *Server) read(ctx context.Context, query url.Values, t msg.Translator) (p page, err error) {
	state, setup, err := s.open(ctx, true)
	if err != nil {
		return p, err
	}
	defer state.Repo.Close()
	p.Project, p.View, p.Lessons = filepath.Base(state.Repo.Root), query.Get("view"), map[string]string{}
	if err := state.LearnSecrets(ctx); err != nil {
		return p, err
	}
	if p.Task, err = story.Task(ctx, state, setup, ""); err != nil {
		return p, err
	}
	p.Status = p.Task.Status
	if p.Version, err = versionOf(ctx, state); err != nil {
		return p, err
	}
	if p.Unsaved, err = enforce.UnsavedIn(ctx, state); err != nil {
		return p, err
	}
	if p.Stories, err = story.All(state); err != nil {
		return p, err
	}
	p.choose(query.Get("story"))
	switch p.View {
	case "now":
		err = p.readNow(ctx, state)
	case "defence":
		p.Lessons[story.Exam] = story.KeptLesson(ctx, state, story.Question{Topic: story.Exam, Story: p.Story.Folder}, t)
		p.Defence, err = story.SortDefence(ctx, state, p.Story.Folder)
	}
	return p, err
}

// choose decides which story and which view are shown. Only the checked-out branch has the view "now", and only a story with
// a spec has the other two.
func (p *page) choose(name string) {
	folder := p.Status.Folder
	if name != "" {
		folder = "specs/" + name
	}
	if i := slices.IndexFunc(p.Stories, func(s branch.Story) bool { return s.Folder == folder }); i >= 0 {
		p.Story = p.Stories[i]
	}
	p.Current = p.Story.Spec == nil || folder == p.Status.Folder
	switch {
	case p.Story.Spec != nil && (p.View == "spec" || p.View == "defence"):
	case p.Current:
		p.View = "now"
	default:
		p.View = "spec"
	}
}

func (p *page) readNow(ctx context.Context, state branch.State) error {
	if task := p.Task.Task; task != nil {
		for _, topic := range []string{story.Before, story.After} {
			p.Lessons[topic] = story.KeptLesson(ctx, state, story.Question{Topic: topic, Task: task.Number}, nil)
		}
	}
	latest, err := state.Latest(ctx)
	if err != nil || latest == nil {
		return err
	}
	all, err := state.AllFindings(ctx)
	for _, f := range all {
		if f.Round.Dir == latest.Dir {
			topic := latest.Name() + "/" + f.ID
			p.Findings = append(p.Findings, finding{f, story.CodeOf(ctx, state, f, 5), topic, story.KeptLesson(ctx, state, story.Question{Topic: topic}, nil)})
		}
	}
	return err
}

// stage is one of the five parts of a story, which the page draws in a row.
type stage struct {
	Name       string
	Done, Here bool
}

// Stages marks the stages that are done, and the one that the branch is at.
func (p page) Stages() []stage {
	here := map[render.Step]int{
		render.StepPlan: 1, render.StepTask: 2, render.StepWork: 2, render.StepReview: 2, render.StepTriage: 2, render.StepCommit: 2,
		render.StepFinal: 3, render.StepPush: 4, render.StepPR: 5, render.StepMerged: 5,
	}[p.Status.Step]
	var stages []stage
	for i, name := range []string{"spec", "plan", "tasks", "audit", "push"} {
		stages = append(stages, stage{name, i < here, i == here})
	}
	return stages
}

func functions(t msg.Translator) template.FuncMap {
	return template.FuncMap{
		"say":       t,
		"label":     func(words ...string) string { return t(msg.Label("web", strings.ToLower(strings.Join(words, "-")))) },
		"markdown":  markdown,
		"body":      spec.Body,
		"questions": spec.OpenQuestions,
		"base":      path.Base,
		"join":      strings.Join,
		"has":       slices.Contains[[]string],
		"diff":      diffLines,
	}
}
