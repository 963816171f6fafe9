package report

import (
	"context"
	"maps"
	"slices"
	"strings"

	"parecer/internal/sys/git"
)

// timeline is a repository's commits and branches as they stood at the deadline.
type timeline struct {
	notes map[git.ID]git.Note // of the commits that count
	live  map[git.ID]bool     // some branch has it; the others were only kept by collect
	refs  []git.Ref           // each moved back to its last commit that counts
	head  git.ID
	later []git.ID // the tips of the branches that went on after the deadline
}

func readTimeline(ctx context.Context, repo *git.Repo, until string) (timeline, error) {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return timeline{}, err
	}
	head, err := headOf(ctx, repo, refs)
	if err != nil {
		return timeline{}, err
	}
	t := timeline{notes: map[git.ID]git.Note{}, live: map[git.ID]bool{}}
	var ends []git.ID
	for _, ref := range append(refs, git.Ref{ID: head}) {
		if ref.ID != "" {
			ends = append(ends, ref.ID)
			t.live[ref.ID] = t.live[ref.ID] || !git.IsKept(ref.Name)
		}
	}
	all, err := repo.Notes(ctx, ends, head)
	if err != nil {
		return timeline{}, err
	}
	for _, note := range all {
		for _, parent := range note.Parents {
			t.live[parent] = t.live[parent] || t.live[note.ID]
		}
	}
	stood := t.count(all, until)
	t.head = stood[head]
	for _, ref := range refs {
		if stood[ref.ID] != ref.ID {
			t.later = append(t.later, ref.ID)
		}
		ref.ID = stood[ref.ID]
		if ref.ID != "" {
			t.refs = append(t.refs, ref)
		}
	}
	return t, nil
}

// headOf is the checked-out commit. In a clone that collect keeps, the files may
// have been left behind a force-push, so the origin's default branch comes first.
func headOf(ctx context.Context, repo *git.Repo, refs []git.Ref) (git.ID, error) {
	head, err := repo.Commit(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	if head != "" && !slices.ContainsFunc(refs, func(ref git.Ref) bool { return git.IsKept(ref.Name) }) {
		return head, nil
	}
	for _, suffix := range []string{"/HEAD", "/main", "/master", ""} {
		i := slices.IndexFunc(refs, func(ref git.Ref) bool { return !git.IsKept(ref.Name) && strings.HasSuffix(ref.Name, suffix) })
		if i >= 0 {
			return refs[i].ID, nil
		}
	}
	return head, nil
}

// count notes the commits up to a day, and gives for each commit the last one that counts along its first parents.
func (t timeline) count(childrenFirst []git.Note, until string) map[git.ID]git.ID {
	stood := map[git.ID]git.ID{}
	for _, note := range slices.Backward(childrenFirst) {
		// A commit that stands on a later one holds later work, whatever date it claims.
		late := until != "" && note.Day > until || slices.ContainsFunc(note.Parents, func(parent git.ID) bool { return stood[parent] != parent })
		switch {
		case !late:
			stood[note.ID], t.notes[note.ID] = note.ID, note
		case len(note.Parents) > 0:
			stood[note.ID] = stood[note.Parents[0]]
		}
	}
	return stood
}

// ends lists the commits that count and have no child that does, in a fixed order.
func (t timeline) ends() []git.ID {
	hasChild := map[git.ID]bool{}
	for _, note := range t.notes {
		for _, parent := range note.Parents {
			hasChild[parent] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.notes)), func(id git.ID) bool { return hasChild[id] })
}

// branches are the refs that the repository still has.
func (t timeline) branches() []git.Ref {
	return slices.DeleteFunc(slices.Clone(t.refs), func(ref git.Ref) bool { return git.IsKept(ref.Name) })
}

// branchName is a ref's name without its place: a remote's branch has the name that it has there.
func branchName(ref git.Ref) string {
	name, local := strings.CutPrefix(ref.Name, "refs/heads/")
	if !local {
		_, name, _ = strings.Cut(strings.TrimPrefix(ref.Name, "refs/remotes/"), "/")
	}
	return name
}
