// Package coverage works out which stored rounds vouch for a branch's content.
//
// A round belongs to a change, and not to a commit: its record has a fingerprint of the files that differed from
// the base. So the question is whether git can make the branch's content, with no conflict, out of the base and
// changes that have passed. Take this history, where main has moved on since the branch began:
//
//	main    M0──────────M1
//	         \           \
//	branch    A────B──────X────C
//
// Round 1 passed the content at B, which was then measured from M0. X merges main in. C is new. [Work.Cover] starts at C:
//
//  1. No round has the fingerprint of a run of commits that ends at C, so C is not covered (span.go).
//  2. X is just what git makes of its parents, so it is covered if they are (merge.go). M1 is, since the base has it.
//  3. The run from M0 to B has the fingerprint of round 1, so B is covered, and therefore X.
//
// The answer is a [Coverage] that is not whole. Its From is X, and its Uncovered is C's change, which is all that the
// next round is sent. Once that round has passed, a reword or a squash keeps the fingerprint. After a rebase the files
// differ, and the round is recognised by a trial merge (match.go) or by the sums of its edits (steps.go).
//
// The answer must be the same in every clone, so it rests only on the commits and the records. Which rounds pass is
// for the caller to say.
package coverage

import (
	"context"

	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// Git is what this package asks of a repository. Where a method takes content, a commit or a tree will do.
type Git interface {
	Contents
	Commits
	Merges
}

// Contents reads files, and compares two sets of them.
type Contents interface {
	EmptyTree() git.ID
	TreeOf(ctx context.Context, content git.ID) (git.ID, error)
	Tree(ctx context.Context, content git.ID) git.Tree
	Blob(ctx context.Context, id git.ID, limit int64) ([]byte, error)
	Changes(ctx context.Context, from, to git.ID) ([]diff.Change, error)
	ChangesOf(ctx context.Context, pairs []git.Pair) ([][]diff.Change, error)
	Hunks(ctx context.Context, from, to git.ID) (map[git.Pair][]git.Hunk, error)
}

// Commits reads the history.
type Commits interface {
	Commit(ctx context.Context, revision string) (git.ID, error)
	Message(ctx context.Context, commit git.ID) (parents []git.ID, message string, err error)
	Changing(ctx context.Context, span git.Range) ([]git.Commit, error)
	ChangingAny(ctx context.Context, span git.Range, files []string) ([]git.Commit, error)
	MergeBase(ctx context.Context, head git.ID, others ...git.ID) (git.ID, error)
	Contains(ctx context.Context, head, ancestor git.ID) (bool, error)
}

// Merges makes trees that no branch refers to.
type Merges interface {
	Merge(ctx context.Context, base, ours, theirs git.ID) (tree git.ID, conflicts []string, err error)
	MergeCommits(ctx context.Context, ours, theirs git.ID) (tree git.ID, conflicts []string, err error)
	Overlay(ctx context.Context, tree git.ID, changes []diff.Change) (git.ID, error)
}
