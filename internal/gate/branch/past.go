package branch

import (
	"context"
	"path"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/coverage"
	"parecer/internal/gate/integrity"
	"parecer/internal/gate/rounds"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// Past is a range of a history that has been loaded already.
type Past struct {
	Git    coverage.Git
	Branch string
	Head   git.ID
	Bases  []git.ID
	Paths  gate.Paths
	Rounds []record.Round // those that belong to the range; no others are in sight
	Apart  []git.Tree     // the records branch, if there is one
	Panels coverage.Panels

	// Quick tells instructions by their names alone. Following links to them reads the whole tree, and seldom changes the answer.
	Quick bool
}

// Then views a range of the past as verify viewed it at the time, so that the report gets the gate's own answer on it.
func (p *Project) Then(ctx context.Context, past Past) (state State, err error) {
	state = State{
		Project: p, Branch: past.Branch, Head: past.Head, Tree: p.Repo.Tree(ctx, past.Head), Base: past.Bases[0], Bases: past.Bases,
		Rules: p.Repo.Tree(ctx, past.Bases[0]), Paths: past.Paths, sight: rounds.Given(past.Rounds),
	}
	if state.Changes, err = past.Git.Changes(ctx, state.Base, past.Head); err != nil {
		return State{}, err
	}
	if !past.Quick {
		if state.Paths.Loaded, err = state.loadedFiles(ctx); err != nil {
			return State{}, err
		}
	}
	state.work = coverage.New(ctx, past.Git, coverage.Range{
		Tree: past.Head, Head: past.Head, Bases: past.Bases, Changes: state.Changes, Paths: state.Paths, Apart: past.Apart, Panels: past.Panels,
	})
	state.Content = state.work.Content
	state.findStoryLater()
	// The state has no place to look for rounds in. It finds them as if the range had committed just these.
	state.Changes = slices.DeleteFunc(slices.Clone(state.Changes), rounds.IsAddedBy)
	for _, round := range past.Rounds {
		state.Changes = append(state.Changes, diff.Change{Path: path.Join(round.Dir, store.RoundFile)})
	}
	return state, nil
}

// CoveredCommits lists the commits whose own content has passed, for a branch whose whole content has not.
func (state State) CoveredCommits(ctx context.Context) ([]git.ID, error) {
	passing, err := state.vouching(ctx)
	if err != nil {
		return nil, err
	}
	return state.work.CoveredCommits(ctx, passing)
}

// DamageAt is what has been done to the records that a tip's history held, less the files that reverts took along.
func (p *Project) DamageAt(ctx context.Context, graph *coverage.Graph, tip *coverage.Node, reverted []string) (integrity.Damage, error) {
	h := integrity.NewHistory(p.Repo, p.Repo.Tree(ctx, tip.ID))
	for i, contained := range graph.Ancestry(tip) {
		if contained {
			h.Note(graph.Commits()[i].Own, "", graph.Commits()[i].ID)
		}
	}
	damage, err := h.Damage(ctx)
	return damage.Without(reverted), err
}
