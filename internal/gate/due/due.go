// Package due says whether a round that someone asks for has to be run, and what it is about.
// It goes by the same coverage as the gate, so a round is due exactly where the gate misses one.
package due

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

// Ask is a request for a round.
type Ask struct {
	Kind   record.Kind
	Inputs string    // for a plan round: see PlanInputs
	Repays Repayment // the zero value for an ordinary round
}

// Need is what has to be done about an Ask. The zero value is nothing.
type Need struct {
	// Stored is the round that has answered already, or the last one before the cap, where a person has to decide.
	Stored *record.Round
	// Due says that a round has to be run. Its scope may still be empty.
	Due bool
	// TestsOnly says that the round need not be stored unless the tests fail, since there is nothing for a model to read.
	TestsOnly bool
	Scope
}

// Scope is the changes that a round is about, and the tree that they are measured from.
type Scope struct {
	From    git.ID
	Changes []diff.Change
}

// Paths lists the files of the changes.
func (s Scope) Paths() []string {
	var paths []string
	for _, change := range s.Changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// Only is the scope with just some of its files.
func (s Scope) Only(keep func(path string) bool) Scope {
	s.Changes = slices.DeleteFunc(slices.Clone(s.Changes), func(c diff.Change) bool { return !keep(c.Path) })
	return s
}

// Find works out what a request needs.
func Find(ctx context.Context, state branch.State, ask Ask) (Need, error) {
	if state.Content.Empty() && ask.Kind != record.Plan && !ask.Repays.Any() {
		return Need{}, nil
	}
	stored, err := findStored(ctx, state, ask)
	if err != nil || stored != nil {
		return Need{Stored: stored}, err
	}
	need, err := Anew(ctx, state, ask)
	if err != nil || !need.Due || need.TestsOnly {
		return need, err
	}
	standing, err := state.Standing(ctx, ask.Kind)
	if err == nil && standing.NeedsPerson() {
		return Need{Stored: &standing.Failed[standing.Used-1]}, nil
	}
	return need, err
}

// findStored finds the round that has already answered this question, a passing one first.
func findStored(ctx context.Context, state branch.State, ask Ask) (*record.Round, error) {
	story, err := state.Story()
	if err != nil {
		return nil, err
	}
	answers := func(r record.Round) bool {
		return r.Subject.Kind().Series() == ask.Kind.Series() && story.Is(r.Spec) && r.Inputs == ask.Inputs && state.Policy().Admits(r)
	}
	passed, err := state.Find(ctx, func(r record.Round) bool { return answers(r) && state.Passes(r) && ask.Repays.isMadeBy(r) })
	if err != nil || passed != nil {
		return passed, err
	}
	if ask.Kind == record.Final && !ask.Repays.Any() {
		// An open waiver stands for the audit, and an audit also holds when only what lies under the story has changed.
		passed, err = state.Audited(ctx)
		if err != nil || passed != nil {
			return passed, err
		}
	}
	// A failed round still counts after a waiver. Otherwise waiving and then repaying would get the same content a second opinion.
	return state.Find(ctx, func(r record.Round) bool {
		// A merged waiver's files are no part of the fingerprint, so only a try at the same waivers from the same base was about them.
		sameFiles := !ask.Repays.merged || ask.Repays.isMadeBy(r) && git.ID(r.Base) == state.Base
		return answers(r) && !state.Policy().Passes(r) && sameFiles
	})
}

// Anew is Find without regard to the rounds that have answered the same request, or to the cap.
func Anew(ctx context.Context, state branch.State, ask Ask) (need Need, err error) {
	need.Due = true
	switch {
	case ask.Kind == record.Plan:
		need.Scope, err = planScope(state)
	case ask.Repays.merged:
		need.Scope, err = ask.Repays.mergedScope(ctx, state, ask.Kind)
	case ask.Kind == record.Final:
		need.Scope, err = auditScope(ctx, state)
	case ask.Repays.Any():
		need.Scope, err = ask.Repays.branchScope(ctx, state)
	case ask.Kind == record.Tests:
		need, err = unreviewed(ctx, state)
		tests := need.Only(diff.IsTest)
		need = Need{Scope: tests, Due: len(tests.Changes) > 0}
	default:
		return unreviewed(ctx, state)
	}
	return need, err
}

// WholeBranch is all that differs from the base.
func WholeBranch(state branch.State) Scope { return Scope{state.Base, state.Content.Changes} }

// auditScope is the branch without the other stories that it is stacked on, or has merged in.
func auditScope(ctx context.Context, state branch.State) (Scope, error) {
	from, err := state.AuditFrom(ctx)
	if err != nil {
		return Scope{}, err
	}
	return since(ctx, state, from)
}

// unreviewed is what is new since the last passing round.
func unreviewed(ctx context.Context, state branch.State) (Need, error) {
	covered, err := state.Coverage(ctx)
	switch {
	case err != nil:
		return Need{}, err
	case covered.NothingToRead:
		return Need{Due: true, TestsOnly: true, Scope: Scope{covered.From, covered.Uncovered}}, nil
	case covered.Whole:
		return Need{Scope: Scope{From: state.Tree.ID}}, nil
	}
	// This clone may know that even less is new, and perhaps nothing. Other clones still need a round that says so.
	from, err := state.Salvage(ctx, covered.From)
	if err != nil {
		return Need{}, err
	}
	scope, err := since(ctx, state, from)
	return Need{Due: true, Scope: scope}, err
}

func since(ctx context.Context, state branch.State, from git.ID) (Scope, error) {
	content, err := state.Between(ctx, from, state.Tree.ID)
	return Scope{from, content.Changes}, err
}

// PlanInputs ties a plan round to the plan and its evidence, which the fingerprint leaves out. The story must have a plan.
func PlanInputs(state branch.State, story branch.Story) (digest string, hasEvidence bool, err error) {
	scope, err := planScope(state)
	if err != nil {
		return "", false, err
	}
	inputs := story.Plan.Digest
	for _, evidence := range scope.Changes[1:] {
		inputs += " " + evidence.New.ID
	}
	return store.Digest([]byte(inputs)), len(scope.Changes) > 1, nil
}

// planScope is the plan, then its evidence, as if they were all new files.
func planScope(state branch.State) (Scope, error) {
	story, err := state.Story()
	if err != nil {
		return Scope{}, err
	}
	evidence, err := fs.ReadDir(state.Tree, path.Join(story.Folder, gate.Evidence))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Scope{}, err
	}
	files := []string{path.Join(story.Folder, gate.PlanFile)}
	for _, entry := range evidence {
		files = append(files, path.Join(story.Folder, gate.Evidence, entry.Name()))
	}
	scope := Scope{From: state.Repo.EmptyTree()}
	for _, file := range files {
		version, err := state.Tree.Version(file)
		if err != nil {
			return Scope{}, err
		}
		if version.Exists() {
			scope.Changes = append(scope.Changes, diff.Change{Path: file, New: version})
		}
	}
	return scope, nil
}
