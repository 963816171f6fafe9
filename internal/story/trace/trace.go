// Package trace finds what one story changed, before its merge or after, and links its criteria to its tasks and tests.
package trace

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/story/spec"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// Work is what one story did, before its merge or after.
type Work struct {
	branch.Story
	From, To git.ID // commits or trees
	Changes  []diff.Change
	Rounds   []record.Round // oldest first
}

// WorkOf finds a story by its issue or its folder. For "" it is the branch's own, or on a shared branch the one reviewed last.
func WorkOf(ctx context.Context, state branch.State, name string) (_ Work, err error) {
	var own branch.Story
	if state.Branch != "" && !state.IsShared(state.Branch) {
		if own, err = state.Story(); err != nil {
			return Work{}, err
		}
	}
	folder := own.Folder
	if name != "" || folder == "" {
		if folder, err = folderNamed(state, name); err != nil {
			return Work{}, err
		}
	}
	work, err := readWork(state, folder)
	if err != nil {
		return work, err
	}
	if folder == own.Folder {
		fresh, err := state.Rounds().Fresh(ctx, folder)
		if err != nil {
			return work, err
		}
		// The work is still on this branch, unless it has records and no longer differs from its base, as after a merge.
		if !state.Content.Empty() || len(fresh) > 0 || len(work.Rounds) == 0 {
			work.From, work.To, work.Changes = state.Base, state.Tree.ID, state.Content.Changes
			return work, nil
		}
	}
	return merged(ctx, state, work)
}

func readWork(state branch.State, folder string) (Work, error) {
	story, err := branch.ReadStory(state.Tree, folder)
	if err != nil {
		return Work{}, err
	}
	names, err := state.Rounds().Names(folder)
	if err != nil {
		return Work{}, err
	}
	rounds, err := state.Rounds().Read(names)
	return Work{Story: story, Rounds: rounds}, err
}

func folderNamed(state branch.State, name string) (string, error) {
	folders, err := store.Folders(state.Tree)
	if err != nil {
		return "", err
	}
	if name == "" {
		return latestFolder(state, folders)
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !branch.NamesStory(name, folder) })
	switch len(folders) {
	case 0:
		return "", msg.Usage(msg.TraceNoSuchStory(name))
	case 1:
		return folders[0], nil
	}
	return "", msg.Usage(msg.TraceSeveral(strings.Join(folders, ", "), name))
}

func latestFolder(state branch.State, folders []string) (string, error) {
	var latest *record.Round
	var found string
	for _, folder := range folders {
		work, err := readWork(state, folder)
		if err != nil {
			return "", err
		}
		if work.Spec == nil || len(work.Rounds) == 0 {
			continue
		}
		if last := &work.Rounds[len(work.Rounds)-1]; latest == nil || !last.Created.Before(latest.Created) {
			latest, found = last, folder
		}
	}
	if found == "" {
		return "", msg.Usage(msg.TraceNoStory())
	}
	return found, nil
}

// merged finds the changes of a story that has been merged. Only the files that its reviewers were sent count, since other
// work may have arrived meanwhile.
func merged(ctx context.Context, state branch.State, work Work) (Work, error) {
	var err error
	work.From, work.To, err = spanOf(ctx, state, work)
	if err != nil || work.To == "" {
		return work, err
	}
	content, err := state.Between(ctx, work.From, work.To)
	sent := map[string]bool{}
	for _, round := range work.Rounds {
		for _, file := range round.Files {
			sent[file] = true
		}
	}
	waived := slices.ContainsFunc(work.Rounds, func(r record.Round) bool { return r.Waiver != nil })
	work.Changes = slices.DeleteFunc(content.Changes, func(c diff.Change) bool { return !sent[c.Path] && !waived })
	return work, err
}

// spanOf gives the content before and after a merged story. If it can, it gives exactly what the story's last round saw. A
// squash or a rebase may have lost that, and it then goes by the commits that changed the story's folder.
func spanOf(ctx context.Context, state branch.State, work Work) (from, to git.ID, err error) {
	if len(work.Rounds) == 0 {
		return "", "", nil
	}
	first, last := work.Rounds[0], work.Rounds[len(work.Rounds)-1]
	to, err = state.ReviewedTree(ctx, last)
	if err != nil {
		return "", "", err
	}
	from, err = state.Repo.TreeOf(ctx, git.ID(last.Base))
	if err != nil {
		return "", "", err
	}
	if from != "" && to != "" {
		inParts, err := state.Repo.Tree(ctx, from).Has(first.Dir)
		if err != nil {
			return "", "", err
		}
		// A story that was merged in several parts is more than its last round saw.
		if !inParts {
			return from, to, nil
		}
	}
	commits, err := state.Repo.Arrivals(ctx, state.Head, work.Folder)
	if err != nil || len(commits) == 0 {
		return "", "", err
	}
	from, err = state.Repo.Commit(ctx, string(commits[len(commits)-1])+"~")
	return cmp.Or(from, state.Repo.EmptyTree()), commits[0], err
}

// Links links the criteria of the branch's spec to its tasks and tests. It gives none where there is no spec.
func Links(ctx context.Context, state branch.State) ([]spec.Link, error) {
	story, err := state.Story()
	if err != nil {
		return nil, err
	}
	return LinksOf(ctx, state, Work{Story: story, From: state.Base, To: state.Tree.ID, Changes: state.Content.Changes}), nil
}

// LinksOf links a story's criteria to its tasks and tests. It reads only the lines of tests that the story wrote, since
// other stories have an AC1 too.
func LinksOf(ctx context.Context, state branch.State, work Work) []spec.Link {
	if work.Spec == nil {
		return nil
	}
	var lines []spec.TestLine
	for _, change := range work.Changes {
		if !diff.IsTest(change.Path) || !change.New.IsFile() {
			continue
		}
		text := sourceIn(state.Repo.Tree(ctx, work.To), change.Path)
		earlier := diff.Follow(text, sourceIn(state.Repo.Tree(ctx, work.From), change.Path))
		for i, line := range strings.Split(text, "\n") {
			if earlier.To(i+1) == 0 {
				lines = append(lines, spec.TestLine{File: change.Path, Number: i + 1, Text: line})
			}
		}
	}
	return spec.Trace(*work.Spec, work.Plan, lines)
}

// sourceIn reads a file of code. One that is absent or too large has no lines.
func sourceIn(tree fs.FS, file string) string {
	data, _ := disk.Read(tree, file)
	return disk.Text(data)
}
