package review

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// scope is the changes that a round is about, and the tree that they are measured from.
type scope struct {
	from    git.ID
	changes []diff.Change
}

// settle gives the outcome where no new round is due or allowed, and otherwise the new round's scope.
func (b *Brief) settle(ctx context.Context, owed debt) (scope, *Outcome, error) {
	nothing := &Outcome{Result: NothingToReview, Round: record.Round{Subject: b.Round.Subject}}
	if b.state.Content.Empty() && b.kind() != record.Plan && !owed.owed() {
		return scope{}, nothing, nil
	}
	stored, err := b.stored(ctx, owed)
	if err != nil {
		return scope{}, nil, err
	}
	if stored != nil {
		return b.settledBy(ctx, *stored)
	}
	about, due, err := b.findScope(ctx, owed)
	if err != nil {
		return scope{}, nil, err
	}
	if !due {
		return scope{}, nothing, nil
	}
	standing, err := b.state.Standing(ctx, b.kind())
	if err != nil {
		return scope{}, nil, err
	}
	if standing.NeedsPerson() {
		return b.settledBy(ctx, standing.Failed[standing.Used-1])
	}
	if b.kind().Series() == record.Change {
		b.Round.BuildsOn, err = b.state.BuildsOn(ctx, b.Round.Repays)
	}
	return about, nil, err
}

func (b *Brief) settledBy(ctx context.Context, stored record.Round) (scope, *Outcome, error) {
	outcome, err := outcomeOf(ctx, b.state, stored)
	if err != nil {
		return scope{}, nil, err
	}
	outcome.Earlier = true
	return scope{}, &outcome, nil
}

// stored finds the round that has already answered this question, a passing one first.
func (b *Brief) stored(ctx context.Context, owed debt) (*record.Round, error) {
	policy := b.state.Policy()
	answers := func(r record.Round) bool {
		series := r.Subject.Kind().Series() == b.kind().Series()
		return series && b.story.Is(r.Spec) && r.Inputs == b.Round.Inputs && policy.Admits(r)
	}
	passed, err := b.state.Find(ctx, func(r record.Round) bool { return answers(r) && policy.Passes(r) && owed.isRepaidBy(r) })
	if err != nil {
		return nil, err
	}
	if passed != nil {
		return passed, nil
	}
	if b.kind() == record.Final && !owed.owed() {
		// An open waiver stands for the audit, and an audit also holds when only what lies under the story has changed.
		passed, err = b.state.Audited(ctx)
		if err != nil {
			return nil, err
		}
		if passed != nil {
			return passed, nil
		}
	}
	// A failed round stands even behind a waiver: waiving and repaying buys no second opinion.
	return b.state.Find(ctx, func(r record.Round) bool { return answers(r) && !policy.Passes(r) })
}

// findScope works out what the round is about, and whether a round is due.
func (b *Brief) findScope(ctx context.Context, owed debt) (about scope, due bool, err error) {
	switch {
	case b.kind() == record.Plan:
		about, err = b.planScope()
		return about, true, err
	case b.kind() == record.Final:
		about, err = ownStory(ctx, b.state)
		return about, true, err
	case owed.owed():
		about, err = owed.scope(ctx, b.state)
		return about, true, err
	}
	about, due, err = unreviewed(ctx, b.state)
	if b.kind() == record.Tests {
		about = about.onlyTests()
		due = len(about.changes) > 0
	}
	return about, due, err
}

func wholeBranch(state *branch.State) scope { return scope{state.Base, state.Content.Changes} }

// ownStory is the branch without the other stories that it is stacked on, or has merged in.
func ownStory(ctx context.Context, state *branch.State) (scope, error) {
	from, err := state.AuditFrom(ctx)
	if err != nil {
		return scope{}, err
	}
	return since(ctx, state, from)
}

// unreviewed is what is new since the last passing round. Even an empty
// scope is due for a round, where none matches the content.
func unreviewed(ctx context.Context, state *branch.State) (about scope, due bool, err error) {
	covered, err := state.Cover(ctx)
	if err != nil {
		return scope{}, false, err
	}
	if covered.Whole {
		return scope{from: state.Tree.ID}, false, nil
	}
	from, err := state.LastReviewed(ctx)
	if err != nil {
		return scope{}, false, err
	}
	about, err = since(ctx, state, from)
	return about, true, err
}

func since(ctx context.Context, state *branch.State, from git.ID) (scope, error) {
	if from == state.Base {
		return wholeBranch(state), nil
	}
	content, err := state.Between(ctx, from, state.Tree.ID)
	return scope{from, content.Changes}, err
}

func (s scope) only(keep func(path string) bool) scope {
	s.changes = slices.DeleteFunc(slices.Clone(s.changes), func(c diff.Change) bool { return !keep(c.Path) })
	return s
}

func (s scope) onlyTests() scope { return s.only(diff.IsTest) }

func (s scope) paths() []string {
	var paths []string
	for _, change := range s.changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// identifyPlan ties a plan round to the plan and its evidence, which the fingerprint leaves out.
func (b *Brief) identifyPlan() error {
	about, err := b.planScope()
	if err != nil {
		return err
	}
	inputs := b.story.Plan.Digest
	for _, evidence := range about.changes[1:] {
		inputs += " " + evidence.New.ID
	}
	b.Round.Inputs, b.Round.NoEvidence = store.Digest([]byte(inputs)), len(about.changes) == 1
	return nil
}

// planScope is the plan, then its evidence, as if they were all new files.
func (b *Brief) planScope() (scope, error) {
	evidence, err := fs.ReadDir(b.state.Tree, path.Join(b.story.Folder, gate.Evidence))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return scope{}, err
	}
	files := []string{path.Join(b.story.Folder, gate.PlanFile)}
	for _, entry := range evidence {
		files = append(files, path.Join(b.story.Folder, gate.Evidence, entry.Name()))
	}
	about := scope{from: b.state.Repo.EmptyTree()}
	for _, file := range files {
		version, err := branch.VersionIn(b.state.Tree, file)
		if err != nil {
			return scope{}, err
		}
		if version.Exists() {
			about.changes = append(about.changes, diff.Change{Path: file, New: version})
		}
	}
	return about, nil
}
