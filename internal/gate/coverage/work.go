package coverage

import (
	"context"
	"slices"
	"strings"
	"sync"

	"parecer/internal/gate"
	"parecer/internal/gate/unread"
	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// Range is a branch's content, and the history between it and its bases.
type Range struct {
	Tree    git.ID        // the content: Head, or a tree that is not committed yet
	Head    git.ID        // the commit that the content is, or stands on
	Merging []git.ID      // the other parents of a merge under way
	Bases   []git.ID      // the base first; several where the branch has merged protected branches that had gone apart
	Changes []diff.Change // from the base, of every path
	Paths   gate.Paths
	Apart   []git.Tree // the records branch, if there is one
	Panels  Panels     // may be given, so that many ranges of one history read each base's reviewers once

	// Joined says that the range is made of whole pull requests, as a merge queue's is. Any of them may be a revert.
	Joined bool
	// Proposed is the message that git has prepared for a revert that is not committed yet.
	Proposed string
}

// Work answers questions about a Range. It asks git only when a question needs it, and remembers the answers.
// RemovedByReverts may run beside another method. No two others may.
type Work struct {
	Range
	Content gate.Content // the part of Changes that a round belongs to
	// Runs gives the runs of the range's own commits.
	Runs func() (*Runs, error)

	landed  map[string]bool // see BaseHolds; by a round's folder
	matcher *matcher
	graph   func() (loaded, error)
	revert  func() (revert, error)
	parts   map[string]Coverage // by the folders of the rounds that were offered
}

// New prepares the questions about a range. It starts no process until one is asked.
func New(ctx context.Context, repo Git, r Range) *Work {
	w := &Work{Range: r, Content: r.Paths.Content(r.Changes), matcher: newMatcher(repo, r.Paths), parts: map[string]Coverage{}}
	w.matcher.contents[git.Pair{From: w.base(), To: r.Tree}] = w.Content
	w.matcher.apart, w.landed = r.Apart, map[string]bool{}
	if r.Panels != nil {
		w.matcher.panels = r.Panels
	}
	w.Runs = sync.OnceValues(func() (*Runs, error) { return w.findRuns(ctx) })
	w.graph = sync.OnceValues(func() (loaded, error) { return w.load(ctx) })
	w.revert = sync.OnceValues(func() (revert, error) { return w.findRevert(ctx) })
	return w
}

func (w *Work) base() git.ID { return w.Bases[0] }

// Coverage says how much of some content has been reviewed.
type Coverage struct {
	Whole  bool           // the content needs no round
	Rounds []record.Round // those that vouch for From, oldest first; there may be none

	From      git.ID        // as much of the content as the base and the rounds make
	Uncovered []diff.Change // from there to the content

	// Content can be whole for two reasons besides its rounds.
	Reverts       bool            // it exactly reverts commits of the base
	NothingToRead bool            // all of Uncovered passes unread
	Unread        []record.Unread // and this is why
}

// Cover judges the content by some passing rounds, which come oldest first.
func (w *Work) Cover(ctx context.Context, passing []record.Round) (Coverage, error) {
	c, err := w.Reviewed(ctx, passing)
	if err != nil || c.Whole {
		return c, err
	}
	c.Unread, c.NothingToRead, err = unread.All(ctx, w.matcher.repo, w.Paths, c.Uncovered)
	if err != nil || c.NothingToRead {
		c.Whole = c.NothingToRead
		return c, err
	}
	undone, err := w.revert()
	if undone.exact {
		return Coverage{Whole: true, From: w.Tree, Reverts: true}, err
	}
	return c, err
}

// Reviewed is Cover by the rounds alone.
func (w *Work) Reviewed(ctx context.Context, passing []record.Round) (Coverage, error) {
	switch {
	case w.Content.Empty():
		return Coverage{Whole: true, From: w.Tree}, nil
	case len(passing) == 0 && len(w.Bases) == 1 && !w.Joined:
		return Coverage{From: w.base(), Uncovered: w.Content.Changes}, nil
	}
	var key strings.Builder
	for _, round := range passing {
		key.WriteString(round.Dir + "\n")
	}
	if c, known := w.parts[key.String()]; known {
		return c, nil
	}
	c, err := w.compose(ctx, passing)
	if err == nil {
		w.parts[key.String()] = c
	}
	return c, err
}

func (w *Work) compose(ctx context.Context, passing []record.Round) (Coverage, error) {
	composer, err := w.composer(passing)
	if err != nil {
		return Coverage{}, err
	}
	part, err := composer.build(ctx, composer.top)
	if err != nil {
		return Coverage{}, err
	}
	c := Coverage{Whole: composer.covers[composer.top].whole, From: part.tree}
	for _, round := range part.rounds {
		c.Rounds = append(c.Rounds, *round)
	}
	if c.Whole {
		return c, nil
	}
	left, err := w.Between(ctx, c.From, w.Tree)
	c.Uncovered = left.Changes
	return c, err
}

// Between is the fingerprinted difference between two commits or trees.
func (w *Work) Between(ctx context.Context, from, to git.ID) (gate.Content, error) {
	content, err := w.matcher.between(ctx, from, to)
	content.Changes = slices.Clone(content.Changes) // The matcher keeps its own.
	return content, err
}

// IsAbout reports whether a round was about just this content, though the base may have moved since.
func (w *Work) IsAbout(ctx context.Context, round *record.Round) (bool, error) {
	return w.matcher.isWhole(ctx, netChange{w.Tree, w.base(), w.Content}, round)
}

// SawCode reports whether a round saw just the code that the content adds to a tree.
// Set-up files are left out: an upgrade gets its own round, and changes nothing that a spec asks for.
func (w *Work) SawCode(ctx context.Context, round *record.Round, from git.ID) (bool, error) {
	content, err := w.Between(ctx, from, w.Tree)
	if err != nil {
		return false, err
	}
	code := netChange{w.Tree, from, w.Paths.Code(content)}
	for _, step := range stepsOf(round) {
		if step.After != "" {
			continue // A step that follows an earlier round is only a part of the story.
		}
		if step.Fingerprint == code.content.Fingerprint {
			return true, nil
		}
		if step.FromTop != "" {
			step.Of = record.CodeStep // This rules out a trial merge, which would take the set-up files along.
		}
		moved, err := w.matcher.isMoved(ctx, code, round, step)
		if err != nil || moved {
			return moved, err
		}
	}
	return false, nil
}

// SameCode reports whether two rounds were about the same code of their branch, whatever lay under it.
func SameCode(a, b *record.Round) bool {
	one, other := codeOf(a), codeOf(b)
	sameEdits := one.FromTop != "" && (one.FromTop == other.FromTop || one.FromBottom == other.FromBottom)
	return a.Fingerprint == b.Fingerprint || one.Fingerprint == other.Fingerprint || sameEdits
}

// IsIn reports whether a later commit of the trunk already holds all of the content, as after a squash merge.
func (w *Work) IsIn(ctx context.Context, tip git.ID) (bool, error) {
	if w.Content.Empty() || w.base() == w.matcher.repo.EmptyTree() || tip == w.base() {
		return false, nil
	}
	return w.matcher.makes(ctx, w.base(), tip, w.Tree, tip)
}

// IsCleanMerge reports whether the content is just what git makes of its parents, with no conflict.
func (w *Work) IsCleanMerge(ctx context.Context) (bool, error) {
	c, err := w.composer(nil)
	if err != nil {
		return false, err
	}
	return c.addsNothing(ctx, c.top)
}

// OnlyMerges reports whether the range only joins, with no conflict, what its bases have already.
func (w *Work) OnlyMerges(ctx context.Context) (bool, error) {
	c, err := w.composer(nil)
	if err != nil {
		return false, err
	}
	merges := 0
	for _, n := range c.commits {
		switch {
		case n.inBase:
		case n.isMerge():
			clean, err := c.addsNothing(ctx, n)
			if err != nil || !clean {
				return false, err
			}
			merges++
		case len(n.Changes) > 0 && !w.Paths.FitsProtected(n.Changes, false):
			return false, nil
		}
	}
	return merges > 0, nil
}
