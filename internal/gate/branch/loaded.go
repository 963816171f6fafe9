package branch

import (
	"context"
	"path"
	"slices"
	"sync"

	"parecer/internal/gate"
	"parecer/internal/gate/instructions"
	"parecer/internal/gate/rounds"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
)

// loadedInContent tells which files an AI tool or a reviewer loads from the content. Links and imports are followed
// only once a file's name leaves the question open. Where they cannot be read, every file counts as loaded.
func (state State) loadedInContent(ctx context.Context) func(file string) bool {
	find := sync.OnceValues(func() (instructions.Set, error) { return instructionsOf(ctx, state.Repo, state.Tree) })
	return func(file string) bool {
		if instructions.IsNamed(file) {
			return true
		}
		set, err := find()
		return err != nil || set.Has(file)
	}
}

// instructionsOf finds what a tree's instructions bring in. That takes a listing of all files, and would be most of a
// hook's time. So the last answer is remembered with its tree, and serves until a change outdates it.
func instructionsOf(ctx context.Context, repo *git.Repo, tree git.Tree) (instructions.Set, error) {
	const note = "instructions"
	var last struct {
		Tree git.ID
		Set  instructions.Set
	}
	holds := repo.Recall(note, &last)
	if holds {
		changes, err := repo.Changes(ctx, last.Tree, tree.ID) // Git may have removed that tree.
		if err == nil && len(changes) == 0 {
			return last.Set, nil
		}
		holds = err == nil && !slices.ContainsFunc(changes, last.Set.Outdated)
	}
	if !holds {
		paths, err := tree.Paths()
		if err != nil {
			return instructions.Set{}, err
		}
		last.Set, err = instructions.Find(tree, paths, []string{gate.ArchitecturePage, gate.GlossaryPage, gate.RequirementsPage})
		if err != nil {
			return instructions.Set{}, err
		}
	}
	last.Tree = tree.ID
	repo.Remember(note, last)
	return last.Set, nil
}

// loadedFiles is loadedInContent, less the files that have passed under the rounds of an earlier release.
//
// That release did not count an instruction file under an exempt path as content, except for AGENTS.md and CLAUDE.md.
// Counting it now would change the fingerprint, and void those rounds. So such a file stays out until someone edits it.
func (state State) loadedFiles(ctx context.Context) (func(file string) bool, error) {
	loaded := state.loadedInContent(ctx)
	formerly, now := state.Paths.Formerly(), state.Paths
	now.Loaded = loaded
	passed := map[string]bool{}
	earlierTrees := sync.OnceValues(func() ([]git.Tree, error) { return state.treesOfEarlierRounds(ctx) })
	for _, change := range state.Changes {
		if formerly.Covers(change) || !now.Covers(change) {
			continue
		}
		trees, err := earlierTrees()
		if err != nil {
			return nil, err
		}
		for _, tree := range trees {
			version, err := tree.Version(change.Path)
			if err != nil {
				return nil, err
			}
			passed[change.Path] = passed[change.Path] || version == change.New
		}
	}
	return func(file string) bool { return !passed[file] && loaded(file) }, nil
}

// treesOfEarlierRounds gives the content that each of the branch's passing rounds of an earlier release was committed with.
func (state State) treesOfEarlierRounds(ctx context.Context) ([]git.Tree, error) {
	var trees []git.Tree
	for _, change := range state.Changes {
		if !rounds.IsAddedBy(change) {
			continue
		}
		// A record that cannot be read passes nothing, and the check of the records says why.
		round, err := store.Read(state.Tree, path.Dir(change.Path))
		if err != nil || round.CoversInstructions || !state.Policy().Passes(round) {
			continue
		}
		commits, err := state.Repo.Log(ctx, state.Base, state.Head, change.Path)
		if err != nil {
			return nil, err
		}
		if len(commits) > 0 {
			trees = append(trees, state.Repo.Tree(ctx, commits[0].ID))
		}
	}
	return trees, nil
}
