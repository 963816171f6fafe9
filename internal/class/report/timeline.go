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

// timeline is a repository's commits and branches as they stood at the deadline. A commit counts if it was made by then.
type timeline struct {
	notes      map[git.ID]git.Note // the author, date and subject of each commit that counts
	live       map[git.ID]bool     // the commits that some branch has; collect kept the others from before a force-push
	refs       []git.Ref           // each moved back to its last commit that counts
	trunk      git.Ref
	checkedOut git.ID
	lateTips   []git.ID // the tips of the branches that went on after the deadline
}

// branchTips sorts a repository's branches by what they are for. Each list has the newest commit first.
type branchTips struct {
	sharedTips []*coverage.Node // of the trunk and the protected branches
	workTips   []*coverage.Node // of the branches that work is done on
	recordTips []*coverage.Node // of gate.records_branch

	names        map[*coverage.Node]string // the branch's name for each of workTips
	landed       map[*coverage.Node]bool   // the commits that a shared branch has
	firstParents map[*coverage.Node]bool   // those of them that lie on its chain of first parents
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
	branches := filter(refs, isBranch)
	trunk, err := branch.Trunk(ctx, repo, branches, head)
	if err != nil {
		return timeline{}, err
	}
	// In a clone that collect updates, the checked-out commit may be one that a force-push has since replaced.
	if len(branches) < len(refs) && trunk.ID != "" {
		head = trunk.ID
	}
	trunk.ID = cmp.Or(trunk.ID, head)
	t := timeline{notes: map[git.ID]git.Note{}, live: map[git.ID]bool{}}
	var ends []git.ID
	for _, ref := range append(refs, git.Ref{ID: head}) {
		if ref.ID != "" {
			ends = append(ends, ref.ID)
			t.live[ref.ID] = t.live[ref.ID] || isBranch(ref)
		}
	}
	all, err := repo.Notes(ctx, ends, trunk.ID)
	if err != nil {
		return timeline{}, err
	}
	// Children come first, so one pass marks all that the branches have.
	for _, note := range all {
		for _, parent := range note.Parents {
			t.live[parent] = t.live[parent] || t.live[note.ID]
		}
	}
	asOfDeadline := t.applyDeadline(all, until)
	t.trunk, t.checkedOut = git.Ref{Name: trunk.Name, ID: asOfDeadline[trunk.ID]}, asOfDeadline[head]
	for _, ref := range refs {
		if asOfDeadline[ref.ID] != ref.ID {
			t.lateTips = append(t.lateTips, ref.ID)
		}
		ref.ID = asOfDeadline[ref.ID]
		if ref.ID != "" {
			t.refs = append(t.refs, ref)
		}
	}
	return t, nil
}

// sortBranches fills in branchTips. A branch is shared if the repository's settings, the policy's or the forge's default
// say so. Any of the three is enough, since a student could otherwise make merged code look like a draft.
func (a *analysis) sortBranches() {
	a.names = map[*coverage.Node]string{}
	enforced := branch.New(a.repo, a.current.enforced, nil, "")
	for _, ref := range append(a.branches(), a.trunk, git.Ref{ID: a.checkedOut}) {
		tip, name, tips := a.history.Commit(ref.ID), ref.Branch(), &a.workTips
		switch {
		case tip == nil, ref.Name == git.RemoteHead, name == "gh-pages": // A published site is built, and not written.
			continue
		case name != "" && name == a.current.own.Gate.RecordsBranch && !tip.SetUp:
			tips = &a.recordTips
		case ref == a.trunk, name != "" && (name == a.trunk.Name || a.project.IsShared(name) || enforced.IsShared(name)):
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
	a.landed, a.firstParents = withAncestors(a.sharedTips), map[*coverage.Node]bool{}
	for _, tip := range a.sharedTips {
		for n := tip; n != nil; n = n.First() {
			a.firstParents[n] = true
		}
	}
}

// applyDeadline notes the commits that count. It maps each of them to itself, and each late commit to the nearest of them
// along its first parents.
func (t timeline) applyDeadline(childrenFirst []git.Note, until string) map[git.ID]git.ID {
	asOfDeadline := map[git.ID]git.ID{}
	for _, note := range slices.Backward(childrenFirst) {
		// A commit whose parent is too late holds that late work too, so it does not count, whatever its own date says.
		late := until != "" && note.Day > until || slices.ContainsFunc(note.Parents, func(parent git.ID) bool { return asOfDeadline[parent] != parent })
		switch {
		case !late:
			asOfDeadline[note.ID], t.notes[note.ID] = note.ID, note
		case len(note.Parents) > 0:
			asOfDeadline[note.ID] = asOfDeadline[note.Parents[0]]
		}
	}
	return asOfDeadline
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
func (t timeline) branches() []git.Ref { return filter(t.refs, isBranch) }

// isBranch is false for a ref with which collect keeps commits that a force-push took away.
func isBranch(ref git.Ref) bool { return !git.IsKept(ref.Name) }
