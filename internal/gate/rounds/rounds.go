// Package rounds finds the rounds of a branch, wherever they lie, and moves them to where they have to go.
//
// A round that a commit of the branch holds is plainly the branch's. Others lie outside any commit, in the git
// directory or on the records branch, among the rounds of all other branches. Such a round is the branch's if it was
// run on the branch, or if the branch holds its work. It stops being so once the base holds its work.
//
// Say that fix/cart is stacked on 12-login, and the records are on their own branch. [Finder.Fresh] lists the folder
// of fix/cart in each place, and finds its one round (own.go). The index of the records branch shows a round whose
// change the first commits of fix/cart make, so the rounds of 12-login count too (joined.go). Once 12-login is merged,
// the base holds that change and they drop out (landed.go).
package rounds

import (
	"context"
	"io/fs"
	"path"
	"slices"

	"parecer/internal/gate/coverage"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// Finder finds and reads the rounds of some content on a branch.
type Finder struct {
	Sight
	Repo      *git.Repo
	Refs      []git.Ref
	Branch    string // "" for a tag or a detached HEAD
	Head      git.ID
	Parents   []git.ID
	Bases     []git.ID
	Tree      git.Tree
	Changes   []diff.Change // from the base
	Committed bool          // the content is a commit, and not the index or the work tree
	Work      *coverage.Work
	// Folder gives the branch's own folder in specs/; "" where it has none.
	Folder func() (string, error)
	// Apart says that new records go to the records branch, and RecordTrees gives that branch as each remote has it.
	Apart       bool
	RecordTrees func(context.Context) []git.Tree
}

// Sight is the places in which a Finder looks, with what it has read there.
type Sight struct {
	commits []fs.FS // the content, and for local records the work tree and HEAD
	outside []fs.FS // the records branch of each remote, and for local records the git directory
	local   bool

	read    map[string]*record.Round
	ranOn   map[string]string   // the branch of each round in the git directory that isUncommitted has read
	files   map[git.ID][]string // see roundFiles
	indexes map[git.ID][]store.Indexed
}

func (s Sight) all() []fs.FS { return slices.Concat(s.commits, s.outside) }

// Given sees some rounds that have been read already, and has no place to look for others.
func Given(rounds []record.Round) Sight {
	s := Sight{
		read: map[string]*record.Round{}, ranOn: map[string]string{},
		files: map[git.ID][]string{}, indexes: map[git.ID][]store.Indexed{},
	}
	for _, round := range rounds {
		s.read[round.Dir] = &round
	}
	return s
}

// Published sees what anyone who has the remote can: the rounds of a commit and of the records branch.
func Published(commit git.Tree, recordTrees []git.Tree) Sight {
	s := Given(nil)
	s.commits = []fs.FS{commit}
	for _, tree := range recordTrees {
		s.outside = append(s.outside, tree)
	}
	return s
}

// WithLocal also sees the rounds that only this clone has, and reads every round afresh.
func (f Finder) WithLocal(ctx context.Context) Finder {
	s := Published(f.Tree, f.RecordTrees(ctx))
	// HEAD's rounds are read too, so that deleting a failed round from the work tree does not get the content a new review.
	s.commits = []fs.FS{f.Repo.OnDisk(ctx), f.Tree, f.Repo.Tree(ctx, f.Head)}
	s.outside, s.local = append(s.outside, f.kept().FS()), true
	if f.files != nil {
		s.files, s.indexes = f.files, f.indexes // What git has listed of a tree never changes.
	}
	f.Sight = s
	return f
}

func (f Finder) kept() store.Kept { return store.KeptIn(f.Repo) }

// IsAddedBy reports whether a change brings the record of a round.
func IsAddedBy(change diff.Change) bool {
	return path.Base(change.Path) == store.RoundFile && !change.Old.Exists()
}
