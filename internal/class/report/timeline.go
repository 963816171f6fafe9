package report

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/coverage"
	"parecer/internal/sys/git"
)

// timeline is a repository's commits and branches as they stood at the deadline.
type timeline struct {
	notes map[git.ID]git.Note // of the commits that count
	live  map[git.ID]bool     // some branch has it; the others were only kept by collect
	refs  []git.Ref           // each moved back to its last commit that counts
	trunk git.Ref
	later []git.ID // the tips of the branches that went on after the deadline

	// findSharedBranches fills these in. Each lists commits newest first.
	sharedTips []*coverage.Node // of the trunk and the protected branches
	workTips   []*coverage.Node // of the branches that work is done on
	recordTips []*coverage.Node // of gate.records_branch

	names map[*coverage.Node]string // of the branches that work is done on

	checkedOut git.ID
}

func readTimeline(ctx context.Context, repo *git.Repo, until string) (timeline, error) {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return timeline{}, err
	}
	head, err := repo.Commit(ctx, "HEAD")
	if err != nil {
		return timeline{}, err
	}
	trunk, err := branch.Trunk(ctx, repo, slices.DeleteFunc(slices.Clone(refs), func(ref git.Ref) bool { return git.IsKept(ref.Name) }), head)
	if err != nil {
		return timeline{}, err
	}
	// In a clone that collect keeps, the checked-out files may have been left behind a force-push.
	if slices.ContainsFunc(refs, func(ref git.Ref) bool { return git.IsKept(ref.Name) }) && trunk.ID != "" {
		head = trunk.ID
	}
	trunk.ID = cmp.Or(trunk.ID, head)
	t := timeline{notes: map[git.ID]git.Note{}, live: map[git.ID]bool{}}
	var ends []git.ID
	for _, ref := range append(refs, git.Ref{ID: head}) {
		if ref.ID != "" {
			ends = append(ends, ref.ID)
			t.live[ref.ID] = t.live[ref.ID] || !git.IsKept(ref.Name)
		}
	}
	all, err := repo.Notes(ctx, ends, trunk.ID)
	if err != nil {
		return timeline{}, err
	}
	for _, note := range all {
		for _, parent := range note.Parents {
			t.live[parent] = t.live[parent] || t.live[note.ID]
		}
	}
	stood := t.count(all, until)
	t.trunk, t.checkedOut = git.Ref{Name: trunk.Name, ID: stood[trunk.ID]}, stood[head]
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

// findSharedBranches sorts the branches by what they are for. A branch is shared if the repository's
// settings, the policy's or the forge's default say so, since all code on any other would be a draft.
func (a *analysis) findSharedBranches(r *rules) {
	a.names = map[*coverage.Node]string{}
	judged := branch.New(a.repo, r.judge, nil, "")
	for _, ref := range append(a.branches(), a.trunk, git.Ref{ID: a.checkedOut}) {
		tip, name, tips := a.history.Commit(ref.ID), ref.Branch(), &a.workTips
		switch {
		case tip == nil, ref.Name == git.RemoteHead, name == "gh-pages": // A published site is built, and not written.
			continue
		case name != "" && name == r.own.Gate.RecordsBranch && !tip.SetUp:
			tips = &a.recordTips
		case ref == a.trunk, name != "" && (name == a.trunk.Name || a.project.IsShared(name) || judged.IsShared(name)):
			tips = &a.sharedTips
		case name != "":
			a.names[tip] = name
		}
		*tips = append(*tips, tip)
	}
	for _, tips := range []*[]*coverage.Node{&a.sharedTips, &a.workTips, &a.recordTips} {
		slices.SortFunc(*tips, func(x, y *coverage.Node) int { return y.Index - x.Index })
		*tips = slices.Compact(*tips)
	}
}

// count marks the commits that were made by the deadline. For every commit, it gives the nearest such commit along its first
// parents.
func (t timeline) count(childrenFirst []git.Note, until string) map[git.ID]git.ID {
	stood := map[git.ID]git.ID{}
	for _, note := range slices.Backward(childrenFirst) {
		// A commit whose parent is too late holds that late work too, so it does not count, whatever its own date says.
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
