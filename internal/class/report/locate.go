package report

import (
	"context"
	"maps"
	"path"
	"slices"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/coverage"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Place is where a story's code lies in a history.
type Place struct {
	Folder   string
	From, To git.ID   // the commits before and after its work; To has its records
	Files    []string // the files that its work changed; other work may have come between those commits
}

// Locate finds the code of a story on whichever branches hold it, reviewed or not. name is its
// issue or its folder, or "" for the story with the newest code. The place is empty where there is no such code.
func Locate(ctx context.Context, dir, name string) (Place, error) {
	repo, err := Isolate(ctx, dir)
	if err != nil {
		return Place{}, err
	}
	defer repo.Close()
	a, err := analyse(ctx, Request{Say: func(msg.Message) string { return "" }}, repo, row{dir: dir})
	if err != nil {
		return Place{}, err
	}
	stories := filter(a.stories, func(s *story) bool {
		return len(s.lines) > 0 && (name == "" && s.hadSpec || name != "" && branch.NamesStory(name, s.Folder))
	})
	if len(stories) == 0 || name != "" && len(stories) > 1 {
		return Place{}, nil
	}
	newest := func(s *story) int { return s.lines[len(s.lines)-1].commit.Index }
	return a.placeOf(slices.MaxFunc(stories, func(x, y *story) int { return newest(x) - newest(y) })), nil
}

func (a *analysis) placeOf(s *story) Place {
	files := map[string]bool{}
	first, last := s.lines[0].work, s.lines[0].work
	seen := map[*coverage.Node]bool{}
	for _, l := range s.lines {
		if l.work.head.Index > last.head.Index {
			last = l.work
		}
		// A file that only lost lines has none here to name it, so every file of each commit is taken.
		if !seen[l.commit] {
			for _, change := range l.commit.Own {
				files[change.Path] = true
			}
		}
		seen[l.commit], files[l.now] = true, true
	}
	place := Place{Folder: path.Base(s.Folder), From: a.repo.EmptyTree(), To: last.head.ID, Files: slices.Collect(maps.Keys(files))}
	if len(first.bases) > 0 {
		place.From = first.bases[0].ID
	}
	return place
}
