// Package memory finds the findings that people rejected in work that the base holds, so that a team rejects a wrong finding once.
//
// A project may have thousands of rounds, and few of them have a decision about any one file. So an index
// in the git directory says which do. It is only a cache: git says what has changed since it was written.
package memory

import (
	"context"
	"path"
	"slices"
	"strconv"
	"sync"
	"time"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/review/findings"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// maxRounds is how many rounds are read for one file. The ones with the newest decisions are taken.
const maxRounds = 50

// Memory is what the base of some content remembers. Several goroutines may use it at once.
type Memory struct {
	state branch.State

	mu      sync.Mutex
	decided map[string][]decided     // by the file that the decision is about; nil until it is needed
	rounds  map[string]*record.Round // by folder; nil for one that does not count
}

// decided says that a round has a decision about a line of a file.
type decided struct {
	Dir, File string
	When      time.Time

	in git.Tree // the tree that holds the round
}

// Of reads nothing until it is asked.
func Of(state branch.State) *Memory {
	return &Memory{state: state, rounds: map[string]*record.Round{}}
}

// Rejections lists the rejected findings of some files whose lines are unchanged, at the places where those lines now stand.
// own are the branch's rounds, in which a person may have taken a rejection back.
func (m *Memory) Rejections(ctx context.Context, files []string, own []record.Round) ([]verdict.Open, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.load(ctx); err != nil {
		return nil, err
	}
	var landed []record.Round
	taken := map[string]bool{}
	for _, file := range files {
		for _, d := range m.decided[file][:min(len(m.decided[file]), maxRounds)] {
			round, err := m.read(ctx, d)
			if err != nil {
				return nil, err
			}
			if round != nil && !taken[d.Dir] {
				taken[d.Dir], landed = true, append(landed, *round)
			}
		}
	}
	slices.SortStableFunc(landed, func(a, b record.Round) int { return a.Created.Compare(b.Created) })
	rejected := slices.DeleteFunc(verdict.Rejections(landed, own), func(o verdict.Open) bool { return !slices.Contains(files, o.File) })
	return findings.Unchanged(ctx, findings.Content{Repo: m.state.Repo, Tree: m.state.Tree, Changes: m.state.Changes}, rejected)
}

// read gives a round, or nil if it does not count: the records branch also has the rounds of work that was never merged.
func (m *Memory) read(ctx context.Context, d decided) (*record.Round, error) {
	if round, known := m.rounds[d.Dir]; known {
		return round, nil
	}
	m.rounds[d.Dir] = nil
	round, err := store.Read(d.in, d.Dir)
	if err != nil {
		return nil, nil //nolint:nilerr // an old round that is damaged remembers nothing, and must not stop later work
	}
	landed, err := m.state.Rounds().InBase(ctx, round)
	if landed {
		m.rounds[d.Dir] = &round
	}
	return m.rounds[d.Dir], err
}

func (m *Memory) load(ctx context.Context) error {
	if m.decided != nil {
		return nil
	}
	var all []decided
	for i, tree := range append([]git.Tree{m.state.Repo.Tree(ctx, m.state.Base)}, m.state.RecordTrees(ctx)...) {
		found, err := index(ctx, m.state.Repo, tree, "decisions-"+strconv.Itoa(i))
		if err != nil {
			return err
		}
		all = append(all, found...)
	}
	slices.SortStableFunc(all, func(a, b decided) int { return b.When.Compare(a.When) })
	m.decided = map[string][]decided{}
	for _, d := range all {
		m.decided[d.File] = append(m.decided[d.File], d)
	}
	return nil
}

// index lists the decided files of every round in a tree. It reads only the decisions that have changed since the note of this name was made.
func index(ctx context.Context, repo *git.Repo, tree git.Tree, note string) ([]decided, error) {
	specs, err := tree.Folder(gate.Specs)
	if err != nil {
		return nil, err
	}
	all, err := git.UpToDate(specs, note, func(last []decided, changes []diff.Change) ([]decided, error) {
		var added []decided
		changed := map[string]bool{}
		for _, change := range changes {
			if path.Base(change.Path) != store.DecisionsFile {
				continue
			}
			dir := path.Join(gate.Specs, path.Dir(change.Path))
			changed[dir] = true
			if !change.New.IsFile() {
				continue
			}
			data, err := repo.Blob(ctx, git.ID(change.New.ID), disk.MaxText)
			if err != nil {
				return nil, err
			}
			for file, when := range store.DecidedFiles(data) {
				added = append(added, decided{Dir: dir, File: file, When: when})
			}
		}
		return append(slices.DeleteFunc(last, func(d decided) bool { return changed[d.Dir] }), added...), nil
	})
	for i := range all {
		all[i].in = tree
	}
	return all, err
}
