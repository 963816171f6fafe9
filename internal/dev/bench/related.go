//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"parecer/internal/review/lookup"
	"parecer/internal/review/prompt"
	"parecer/internal/review/related"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
)

func relatedRows(l *lab) []row {
	const files, changedFiles, linesEach = 20_000, 10, 20
	p := l.project(size{files: files, commits: 1}, "review", "0s")
	p.run("git", "switch", "-q", "-c", branch)
	// Each new line defines a function, calls one of another file, and has names that every file has.
	for file := range changedFiles {
		text := code(file, 3)
		for line := range linesEach {
			text += fmt.Sprintf("export function net%d_%d(items) { return total%d_1(items.filter((item) => item.price)); }\n", file, line, 1000+97*(file*linesEach+line)%19_000)
		}
		p.write(fmt.Sprintf("src/0/%d.js", file), text)
	}
	p.commit()
	times := race(l.runs, p.job("bench", "find-related"), p.job("git", "grep", "-n", "-w", "total1000_1"))
	return []row{{"related code for a 200-line change in 20,000 files", times[0], "one `git grep`", times[1], 3}}
}

// findRelated does for the last commit of the current folder what a round does for an endpoint, and prints the result.
func findRelated(ctx context.Context) error {
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return err
	}
	defer repo.Close()
	head, headErr := repo.Commit(ctx, "HEAD")
	patch, patchErr := repo.Patch(ctx, head+"^", head, 0)
	change, parseErr := diff.Parse(patch)
	if err := errors.Join(headErr, patchErr, parseErr); err != nil {
		return err
	}
	content := lookup.Open(repo.Tree(ctx, head), func(string) bool { return false })
	listing := proc.Ahead(content.Paths)
	found, findErr := related.Find(ctx, content, change)
	paths, listErr := listing()
	text := found.Text(prompt.MaxRelated)
	if !strings.Contains(text, "== ") {
		return errors.New("no related code was found")
	}
	fmt.Print(text, related.FileList(paths, nil, prompt.MaxRelated/10))
	return errors.Join(findErr, listErr)
}
