package history

import (
	"context"
	"path"
	"slices"

	"parecer/internal/branch"
	"parecer/internal/git"
	"parecer/internal/record"
	"parecer/internal/store"
)

// How far the search for a round's commit goes. Past these, the commit is reported as unreviewed.
const (
	maxDistance = 50  // commits from the one that added the record
	maxBranch   = 500 // commits on a branch that was rebased after its review
	maxUndone   = 10  // paths that such a branch changed and then restored
	maxMerges   = 8   // bases tried with three-way merges, which cost processes
)

// markDue finds the commits, after the one that added config.toml, that change fingerprinted paths.
func (a *auditor) markDue(ctx context.Context) error {
	for _, c := range a.commits {
		if !slices.ContainsFunc(c.parents, func(parent *commit) bool { return parent.setUp }) {
			continue
		}
		before, err := a.rulesAt(ctx, c.first())
		if err != nil {
			return err
		}
		c.due = slices.ContainsFunc(c.own, before.paths.Covers)
	}
	return nil
}

// claim is a passing round, and one commit that added its record. A squash or a rebase makes another.
type claim struct {
	*entry
	added *commit
}

// markCovered marks the commits that lie between a passing round's base and a
// commit with the content that it reviewed. Cheaper ways of finding that commit
// go first, and dearer ones are tried only near commits that are still unreviewed.
func (a *auditor) markCovered(ctx context.Context, stories []*story) error {
	claims := a.claims(stories)
	var unsettled []claim
	for _, c := range claims {
		if !a.cover(c.entry, c.added) {
			unsettled = append(unsettled, c)
		}
	}
	for _, c := range claims {
		for _, near := range c.added.nearby() {
			if near.unreviewed() {
				a.cover(c.entry, near)
			}
		}
	}
	for _, c := range unsettled {
		if err := a.coverByMerging(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// claims come newest first, since a branch's last round covers the most.
func (a *auditor) claims(stories []*story) []claim {
	passing := map[string][]*entry{}
	for _, s := range stories {
		for _, r := range s.records {
			if kind := r.Subject.Kind(); r.passes && kind != record.Plan && kind != record.Tests {
				passing[r.Name()] = append(passing[r.Name()], r)
			}
		}
	}
	var claims []claim
	for _, c := range slices.Backward(a.commits) {
		for _, change := range c.own {
			if path.Base(change.Path) == store.RoundFile && !change.Old.Exists() {
				for _, r := range passing[path.Base(path.Dir(change.Path))] {
					claims = append(claims, claim{r, c})
				}
			}
		}
	}
	return claims
}

// nearby lists the commits just after and just before c, newest first.
func (c *commit) nearby() []*commit {
	later := []*commit{c}
	for i := 0; i < len(later) && len(later) <= maxDistance; i++ {
		for _, child := range later[i].children {
			if child.first() == later[i] {
				later = append(later, child)
			}
		}
	}
	slices.Reverse(later)
	for before, n := c.first(), 0; before != nil && n < maxDistance; before, n = before.first(), n+1 {
		later = append(later, before)
	}
	return later
}

// cover marks a round's range if head has the reviewed content, measured from
// the round's own base or from one that a rebase or a squash gave it.
func (a *auditor) cover(r *entry, head *commit) bool {
	base := a.byID[git.ID(r.Base)]
	if base != nil || git.ID(r.Base) == a.repo.EmptyTree() {
		if d := between(base, head); len(d) >= r.Changed && r.paths.Content(d.changes()).Fingerprint == r.Fingerprint {
			a.mark(base, head)
			return true
		}
	}
	for _, past := range r.laterBases(head) {
		if past.Content.Fingerprint == r.Fingerprint {
			a.mark(a.byID[past.Base], head)
			return true
		}
	}
	return false
}

// laterBases measures head from each of its ancestors, nearest first, that
// leaves as many changed paths as the round reviewed.
func (r *entry) laterBases(head *commit) []branch.Past {
	var found []branch.Past
	d := difference{}
	for c, n := head, 0; c.first() != nil && string(c.first().id) != r.Base && n < maxBranch; c, n = c.first(), n+1 {
		if d.extend(c, r.paths.Covers) && len(d) == r.Changed {
			found = append(found, branch.Past{Commit: head.id, Base: c.first().id, Paths: r.paths, Content: r.paths.Content(d.changes())})
		}
		// Only changes that the branch undid could bring the count back down.
		if len(d) > 2*r.Changed+maxUndone {
			break
		}
	}
	return found
}

// coverByMerging handles a rebase or a squash over trunk changes to the same files.
func (a *auditor) coverByMerging(ctx context.Context, c claim) error {
	head := c.added
	for !head.due && head.first() != nil {
		head = head.first()
	}
	if !head.unreviewed() {
		return nil
	}
	then := a.byID[git.ID(c.Base)]
	bases := slices.DeleteFunc(c.laterBases(head), func(past branch.Past) bool {
		return then == nil || !a.ancestry(a.byID[past.Base])[then.index]
	})
	for _, past := range slices.Backward(bases[max(0, len(bases)-maxMerges):]) {
		matches, err := a.project.Matches(ctx, past, c.Round)
		if matches {
			a.mark(a.byID[past.Base], head)
		}
		if matches || err != nil {
			return err
		}
	}
	return nil
}

func (a *auditor) mark(base, head *commit) {
	before := a.ancestry(base)
	for i, reviewed := range a.ancestry(head) {
		if reviewed && !before[i] {
			a.commits[i].covered = true
		}
	}
}
