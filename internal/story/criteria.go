package story

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/story/spec"
	"parecer/internal/story/trace"
	"parecer/internal/text/diff"
	"parecer/internal/ui/render"
)

// SortedDefence is a story's defence, sorted by criterion. Its own Work is what belongs to no criterion.
type SortedDefence struct {
	Criteria []Criterion
	Work
}

// Criterion is one criterion with the tests that name it, and the work of the tasks that cover it.
type Criterion struct {
	spec.Link
	TestCode []Test
	Work
}

// Test is the place and the first lines of a test.
type Test struct {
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

// SortDefence sorts the material of Defence by criterion. name is as for trace.WorkOf.
func SortDefence(ctx context.Context, state branch.State, name string) (SortedDefence, error) {
	work, err := trace.WorkOf(ctx, state, name)
	if err != nil {
		return SortedDefence{}, err
	}
	defence, err := defenceOf(ctx, state, work)
	if err != nil {
		return SortedDefence{}, err
	}
	files, err := diff.Parse([]byte(defence.Patch))
	if err != nil {
		return SortedDefence{}, err
	}
	// With inside, workOf gives the files that some rounds were sent and the findings that they raised. Without, it gives
	// all others.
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
	var sorted SortedDefence
	var placed []record.Round
	for _, link := range defence.Criteria {
		rounds := slices.DeleteFunc(slices.Clone(work.Rounds), func(r record.Round) bool { return !slices.Contains(link.Tasks, r.Subject.TaskNumber()) })
		criterion := Criterion{Link: link, Work: workOf(rounds, true)}
		for _, place := range link.Tests {
			colon := strings.LastIndexByte(place, ':')
			line, _ := strconv.Atoi(place[colon+1:])
			criterion.TestCode = append(criterion.TestCode, Test{place, CodeAt(state.Repo.Tree(ctx, work.To), place[:colon], line, 0, 12)})
		}
		sorted.Criteria, placed = append(sorted.Criteria, criterion), append(placed, rounds...)
	}
	sorted.Work = workOf(placed, false)
	return sorted, nil
}
