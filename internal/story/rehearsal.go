package story

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/story/spec"
	"parecer/internal/story/trace"
	"parecer/internal/text/diff"
	"parecer/internal/ui/render"
)

// Rehearsal is a story's defence, sorted by criterion. Its own Files and Findings are those that belong to none.
type Rehearsal struct {
	Criteria []Criterion
	Work
}

// Criterion is one criterion with the tests that name it, and the work of the tasks that cover it.
type Criterion struct {
	spec.Link
	Proofs []Proof
	Work
}

// Proof is the start of a test.
type Proof struct {
	Place string
	Code  render.Excerpt
}

// Work is some of a story's code, and what reviewers said about it.
type Work struct {
	Files    []FilePatch
	Findings []verdict.Open
}

// FilePatch is all that a story changed in one file.
type FilePatch struct{ Path, Patch string }

// Rehearse sorts the material of Defence by criterion. name is as for State.WorkOf.
func Rehearse(ctx context.Context, state branch.State, name string) (Rehearsal, error) {
	work, err := trace.WorkOf(ctx, state, name)
	if err != nil {
		return Rehearsal{}, err
	}
	defence, err := defenceOf(ctx, state, work)
	if err != nil {
		return Rehearsal{}, err
	}
	files, err := diff.Parse([]byte(defence.Patch))
	if err != nil {
		return Rehearsal{}, err
	}
	// workOf gives the files that some rounds were sent and the findings that they raised, or else all the others.
	workOf := func(rounds []record.Round, inside bool) (w Work) {
		for _, file := range files {
			if slices.ContainsFunc(rounds, func(r record.Round) bool { return slices.Contains(r.Files, file.Path) }) == inside {
				w.Files = append(w.Files, FilePatch{file.Path, file.String()})
			}
		}
		for _, f := range defence.Findings {
			if slices.ContainsFunc(rounds, func(r record.Round) bool { return r.Dir == f.Round.Dir }) == inside {
				w.Findings = append(w.Findings, f)
			}
		}
		return w
	}
	var rehearsal Rehearsal
	var placed []record.Round
	for _, link := range defence.Criteria {
		rounds := slices.DeleteFunc(slices.Clone(work.Rounds), func(r record.Round) bool { return !slices.Contains(link.Tasks, r.Subject.TaskNumber()) })
		criterion := Criterion{Link: link, Work: workOf(rounds, true)}
		for _, place := range link.Tests {
			colon := strings.LastIndexByte(place, ':')
			line, _ := strconv.Atoi(place[colon+1:])
			criterion.Proofs = append(criterion.Proofs, Proof{place, CodeAt(state.Repo.Tree(ctx, work.To), place[:colon], line, 0, 12)})
		}
		rehearsal.Criteria, placed = append(rehearsal.Criteria, criterion), append(placed, rounds...)
	}
	rehearsal.Work = workOf(placed, false)
	return rehearsal, nil
}

// All lists the stories that the content has a spec for, the highest issue first.
func All(state branch.State) (stories []branch.Story, err error) {
	folders, err := store.Folders(state.Tree)
	if err != nil {
		return nil, err
	}
	for _, folder := range folders {
		story, err := branch.ReadStory(state.Tree, folder)
		if err != nil {
			return nil, err
		}
		if story.Spec != nil {
			stories = append(stories, story)
		}
	}
	issueOf := func(s branch.Story) int {
		issue, _ := spec.Issue(s.Folder)
		return issue
	}
	slices.SortStableFunc(stories, func(a, b branch.Story) int { return issueOf(b) - issueOf(a) })
	return stories, nil
}
