package report

import (
	"bytes"
	"cmp"
	"context"
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/gate/coverage"
	"parecer/internal/gate/lockfile"
	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// This file finds the lines of code that a work added. A line is identified by its text, so one that was only moved is not
// new. One that the same work took out again does not count.

// lineHash is the hash of a line's text.
type lineHash uint64

// line is a line of code that somebody added.
type line struct {
	hash   lineHash
	work   *work
	commit *coverage.Node // the commit that added it
	file   string         // the file that it was added to
	now    string         // the file that holds it at the end of its work; "" once it is removed

	// original is set where commit is a squash or a rebase, and the branch that it copied is still there. It is the commit
	// of that branch which added the line.
	original *coverage.Node

	state LineState
	round *entry // the round that gave it its state; nil where none did
}

// isCode reports whether a file's name lets it be code. Prose, pictures, lock files, dependencies and what parecer sets up are not.
func (a *analysis) isCode(file string) bool {
	isCode, known := a.areCode[file]
	if !known {
		isCode = hasCodeName(file) && !a.current.paths.IsSetup(file)
		a.areCode[file] = isCode
	}
	return isCode
}

func hasCodeName(file string) bool {
	if _, inRound := store.Owner(file); inRound {
		return false
	}
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	isProse := slices.Contains([]string{".md", ".mdc", ".markdown", ".rst", ".adoc", ".txt", ".tex", ".rtf", ".pdf"}, extension) && name != "cmakelists.txt" ||
		slices.Contains([]string{"license", "licence", "copying", "readme", "authors"}, name)
	isPicture := slices.Contains([]string{".svg", ".drawio", ".excalidraw"}, extension) // Other pictures are not text.
	isAboutGit := slices.Contains([]string{".gitignore", ".gitattributes", ".gitkeep", ".mailmap"}, name)
	return !isProse && !isPicture && !isAboutGit && !lockfile.Is(file) && gate.DependencyFolder(file) == ""
}

// hashesOf hashes the lines of one version of a file, less the blank ones. A file that is not code gives none.
func (a *analysis) hashesOf(file string, v diff.Version) ([]lineHash, error) {
	if !v.IsFile() || !a.isCode(file) {
		return nil, nil
	}
	if hashes, known := a.hashes[v.ID]; known {
		return hashes, nil
	}
	data, err := a.code.Get(git.ID(v.ID))
	if err != nil {
		return nil, err
	}
	var hashes []lineHash
	if disk.IsText(data) {
		for text := range bytes.Lines(data) {
			// Indenting a line, or changing how it ends, does not make it a new one.
			if text = bytes.TrimSpace(text); len(text) > 0 {
				hashes = append(hashes, lineHash(maphash.Bytes(a.seed, text)))
			}
		}
	}
	// A version is mostly asked for twice, by neighbouring commits, so a small cache is enough.
	const maxCached = 2000
	if len(a.hashes) == maxCached {
		clear(a.hashes)
	}
	a.hashes[v.ID] = hashes
	return hashes, nil
}

// lineKey stands for all the lines of a file that have the same text.
type lineKey struct {
	file string
	hash lineHash
}

// editsOf lists the lines that a commit adds to and removes from each file, and reports whether it touches any code.
func (a *analysis) editsOf(ctx context.Context, n *coverage.Node) (added, removed []lineKey, touches bool, err error) {
	for _, change := range n.Own {
		if !a.isCode(change.Path) || a.Policy.has(change.Path, change.New) {
			continue
		}
		before, err := a.hashesBefore(ctx, n, change)
		if err != nil {
			return nil, nil, false, err
		}
		after, err := a.hashesOf(change.Path, change.New)
		if err != nil {
			return nil, nil, false, err
		}
		touches = touches || len(before)+len(after) > 0
		unmatched := make(map[lineHash]int, len(before))
		for _, t := range before {
			unmatched[t]++
		}
		for _, t := range after {
			if unmatched[t]--; unmatched[t] < 0 {
				added = append(added, lineKey{change.Path, t})
			}
		}
		for _, t := range before {
			// A merge is compared with the lines of all its parents together, so most of those would seem to be removed.
			if unmatched[t]--; unmatched[t] >= 0 && len(n.Parents) < 2 {
				removed = append(removed, lineKey{change.Path, t})
			}
		}
	}
	return added, removed, touches, nil
}

// hashesBefore gives the lines that a changed file had in all of a commit's parents together.
func (a *analysis) hashesBefore(ctx context.Context, n *coverage.Node, change diff.Change) ([]lineHash, error) {
	hashes, err := a.hashesOf(change.Path, change.Old)
	for i := 1; i < len(n.Parents) && err == nil; i++ {
		var version diff.Version
		var more []lineHash
		if version, err = a.treeAt(ctx, n.Parents[i]).Version(change.Path); err == nil {
			more, err = a.hashesOf(change.Path, version)
		}
		hashes = slices.Concat(hashes, more)
	}
	return hashes, err
}

// linesOf lists the lines that a work's own commits added and kept.
func (a *analysis) linesOf(ctx context.Context, w *work) ([]*line, error) {
	commits := a.studentCommits(w.own)
	if err := a.readCode(ctx, commits); err != nil {
		return nil, err
	}
	var lines []*line
	present := map[lineKey][]*line{} // the lines that the work has added so far, and not removed
	for _, n := range commits {
		// A shallow clone's oldest commit seems to add every file at once.
		if a.result.Shallow && len(n.Parents) == 0 {
			continue
		}
		added, removed, touches, err := a.editsOf(ctx, n)
		if err != nil {
			return nil, err
		}
		a.facts[n.Index].touchesCode = touches && (len(n.Parents) < 2 || len(added) > 0)
		// A line that one commit both removes and adds was moved. In left, nil stands for a line from before this work.
		left := map[lineHash][]*line{}
		for _, at := range removed {
			l := pop(present, at)
			if l != nil {
				l.now = ""
			}
			left[at.hash] = append(left[at.hash], l)
		}
		for _, at := range added {
			wasMoved := len(left[at.hash]) > 0
			l := pop(left, at.hash)
			if !wasMoved {
				l = &line{hash: at.hash, commit: n, file: at.file, work: w}
				lines = append(lines, l)
			}
			if l != nil {
				l.now, present[at] = at.file, append(present[at], l)
			}
		}
	}
	return slices.DeleteFunc(lines, func(l *line) bool { return l.now == "" }), nil
}

// readCode loads the files of code that some commits write, in one request to git.
func (a *analysis) readCode(ctx context.Context, commits []*coverage.Node) (err error) {
	var ids []git.ID
	for _, change := range ownChanges(commits) {
		if _, known := a.hashes[change.New.ID]; !known && change.New.IsFile() && a.isCode(change.Path) {
			ids = append(ids, git.ID(change.New.ID))
		}
	}
	a.code, err = a.repo.Blobs(ctx, ids)
	return err
}

// pop removes and returns the last line that a map has under a key, or nil if it has none.
func pop[K comparable](lines map[K][]*line, key K) *line {
	list := lines[key]
	if len(list) == 0 {
		return nil
	}
	lines[key] = list[:len(list)-1]
	return list[len(list)-1]
}

// measure lists every line of code once, with its state. Landings come first, so a line that a branch also has counts as
// landed.
func (a *analysis) measure(ctx context.Context) error {
	if a.Earlier {
		a.excused = withAncestors(filter(a.commits, a.addsOlderVerdict))
	}
	known := map[lineKey][]*line{}
	for _, w := range a.works {
		lines, err := a.linesOf(ctx, w)
		if err != nil {
			return err
		}
		if w.Reverts {
			continue // A revert only brings back lines that were counted before.
		}
		a.setStates(ctx, w, lines)
		if !w.landed && len(lines) > 0 {
			lines = withoutCopies(lines, known, a.history.Ancestry(w.head))
		}
		for _, l := range lines {
			known[lineKey{l.now, l.hash}] = append(known[lineKey{l.now, l.hash}], l)
		}
		a.lines = append(a.lines, lines...)
	}
	return nil
}

// withoutCopies drops the lines of a branch that were counted with another work, as happens when the branch was squashed
// into the trunk and then kept. The branch still says who wrote each line and which round read it, so that is copied to the
// counted line.
func withoutCopies(lines []*line, known map[lineKey][]*line, isInBranch []bool) []*line {
	next := map[lineKey]int{} // how many of the known lines have been matched or passed over
	return slices.DeleteFunc(lines, func(l *line) bool {
		at := lineKey{l.now, l.hash}
		for ; next[at] < len(known[at]); next[at]++ {
			counted := known[at][next[at]]
			if isInBranch[counted.commit.Index] {
				continue // The branch had that line already, and added one more like it.
			}
			next[at]++
			if l.round != nil && (counted.round != nil || counted.state == Draft) {
				counted.state, counted.round = l.state, l.round
			}
			counted.original = l.commit
			return true
		}
		return false
	})
}

// writtenIn is the commit in which the line's author added it.
func (l *line) writtenIn() *coverage.Node { return cmp.Or(l.original, l.commit) }

// folder is the folder of the story that the line belongs to; "" where there is none.
func (l *line) folder() string {
	if l.round != nil {
		return l.round.story.Folder
	}
	return l.work.folder
}
