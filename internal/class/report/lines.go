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

// This file finds the lines of code that a piece of work added. A line is known by its text,
// so one that was only moved is not new, and one that was taken out again does not count.

// text is the hash of a line's text.
type text uint64

// line is a line of code that somebody added.
type line struct {
	text   text
	commit *coverage.Node // that added it
	file   string         // that it was added to
	now    string         // the file that holds it at the end of its work; "" once it is removed

	// original is the commit of a kept branch that this one copies, as a squash does; nil where there is none.
	original *coverage.Node

	work  *work
	state LineState
	round *entry // that gave it its state; nil where none did
}

// isCode reports whether a file's name lets it be code. Prose, pictures, lock files, dependencies and what parecer sets up are not.
func (a *analysis) isCode(file string) bool {
	isCode, known := a.areCode[file]
	if !known {
		isCode = mayBeCode(file) && !a.paths.IsSetup(file)
		a.areCode[file] = isCode
	}
	return isCode
}

func mayBeCode(file string) bool {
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

// textsOf hashes the lines of one version of a file, less the blank ones. What is not code has none.
func (a *analysis) textsOf(file string, v diff.Version) ([]text, error) {
	if !v.IsFile() || !a.isCode(file) {
		return nil, nil
	}
	if texts, known := a.texts[v.ID]; known {
		return texts, nil
	}
	data, err := a.code.Get(git.ID(v.ID))
	if err != nil {
		return nil, err
	}
	var texts []text
	if disk.IsText(data) {
		for one := range bytes.Lines(data) {
			// Indenting a line, or changing how it ends, does not make it a new one.
			if one = bytes.TrimSpace(one); len(one) > 0 {
				texts = append(texts, text(maphash.Bytes(a.seed, one)))
			}
		}
	}
	// A version is mostly asked for twice, by neighbouring commits, so a small cache is enough.
	const maxCached = 2000
	if len(a.texts) == maxCached {
		clear(a.texts)
	}
	a.texts[v.ID] = texts
	return texts, nil
}

// place is a line's text in a file.
type place struct {
	file string
	text text
}

// editsOf lists the lines that a commit adds to and removes from each file, and reports whether it touches any code.
func (a *analysis) editsOf(ctx context.Context, n *coverage.Node) (added, removed []place, touches bool, err error) {
	for _, change := range n.Own {
		if !a.isCode(change.Path) || a.Policy.has(change.Path, change.New) {
			continue
		}
		before, err := a.textsBefore(ctx, n, change)
		if err != nil {
			return nil, nil, false, err
		}
		after, err := a.textsOf(change.Path, change.New)
		if err != nil {
			return nil, nil, false, err
		}
		touches = touches || len(before)+len(after) > 0
		unmatched := make(map[text]int, len(before))
		for _, t := range before {
			unmatched[t]++
		}
		for _, t := range after {
			if unmatched[t]--; unmatched[t] < 0 {
				added = append(added, place{change.Path, t})
			}
		}
		for _, t := range before {
			// A merge has the lines of all its parents before it, so most of them would seem removed.
			if unmatched[t]--; unmatched[t] >= 0 && len(n.Parents) < 2 {
				removed = append(removed, place{change.Path, t})
			}
		}
	}
	return added, removed, touches, nil
}

// textsBefore gives a file's lines in each of a commit's parents.
func (a *analysis) textsBefore(ctx context.Context, n *coverage.Node, change diff.Change) ([]text, error) {
	texts, err := a.textsOf(change.Path, change.Old)
	for i := 1; i < len(n.Parents) && err == nil; i++ {
		var version diff.Version
		var more []text
		if version, err = a.repo.Tree(ctx, n.Parents[i].ID).Version(change.Path); err == nil {
			more, err = a.textsOf(change.Path, version)
		}
		texts = slices.Concat(texts, more)
	}
	return texts, err
}

// linesOf lists the lines that a work's own commits added and kept.
func (a *analysis) linesOf(ctx context.Context, w *work) ([]*line, error) {
	if err := a.readCode(ctx, w); err != nil {
		return nil, err
	}
	var lines []*line
	standing := map[place][]*line{}
	for _, n := range w.own {
		// A shallow clone's oldest commit seems to add every file at once.
		if a.Policy.hasCommit(n.ID) || a.found.Shallow && len(n.Parents) == 0 {
			continue
		}
		added, removed, touches, err := a.editsOf(ctx, n)
		if err != nil {
			return nil, err
		}
		a.facts[n.Index].touchesCode = touches && (len(n.Parents) < 2 || len(added) > 0)
		// What leaves one file and enters another in the same commit was moved. nil is a line from before this work.
		left := map[text][]*line{}
		for _, at := range removed {
			l := pop(standing, at)
			if l != nil {
				l.now = ""
			}
			left[at.text] = append(left[at.text], l)
		}
		for _, at := range added {
			wasMoved := len(left[at.text]) > 0
			l := pop(left, at.text)
			if !wasMoved {
				l = &line{text: at.text, commit: n, file: at.file, work: w}
				lines = append(lines, l)
			}
			if l != nil {
				l.now, standing[at] = at.file, append(standing[at], l)
			}
		}
	}
	return slices.DeleteFunc(lines, func(l *line) bool { return l.now == "" }), nil
}

// readCode asks git at once for the versions of code that a work's commits bring.
func (a *analysis) readCode(ctx context.Context, w *work) (err error) {
	var ids []git.ID
	for _, n := range w.own {
		for _, change := range n.Own {
			if _, known := a.texts[change.New.ID]; !known && change.New.IsFile() && !a.Policy.hasCommit(n.ID) && a.isCode(change.Path) {
				ids = append(ids, git.ID(change.New.ID))
			}
		}
	}
	a.code, err = a.repo.Blobs(ctx, ids)
	return err
}

// pop takes the last line from under a key; nil where there is none.
func pop[K comparable](lines map[K][]*line, key K) *line {
	list := lines[key]
	if len(list) == 0 {
		return nil
	}
	lines[key] = list[:len(list)-1]
	return list[len(list)-1]
}

// measure lists every line of code once, with its state. Landed work comes first in works.
func (a *analysis) measure(ctx context.Context, works []*work) error {
	known := map[place][]*line{}
	for _, w := range works {
		lines, err := a.linesOf(ctx, w)
		if err != nil {
			return err
		}
		if w.Reverts {
			continue // It only brings back what was counted before.
		}
		a.setStates(ctx, w, lines)
		if !w.landed && len(lines) > 0 {
			lines = withoutCopies(lines, known, a.history.Ancestry(w.head))
		}
		for _, l := range lines {
			known[place{l.now, l.text}] = append(known[place{l.now, l.text}], l)
		}
		a.lines = append(a.lines, lines...)
	}
	return nil
}

// withoutCopies drops the lines of a branch that were counted with another work, as when the branch was squashed
// into the trunk and then kept. The branch still says who wrote each line, which the squash does not.
func withoutCopies(lines []*line, known map[place][]*line, isInBranch []bool) []*line {
	next := map[place]int{}
	return slices.DeleteFunc(lines, func(l *line) bool {
		at := place{l.now, l.text}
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

// folder is that of the story which the line belongs to; "" where there is none.
func (l *line) folder() string {
	if l.round != nil {
		return l.round.story.Folder
	}
	return l.work.folder
}
