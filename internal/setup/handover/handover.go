// Package handover decides what becomes of the texts that parecer hands to a project,
// built-in or a template's. Once written they are the project's to edit, and no
// decision here loses a line of that. It touches no disk.
package handover

import (
	"bytes"
	"maps"
	"slices"

	"parecer/internal/config"
	"parecer/internal/setup/ci"
	"parecer/internal/setup/reconcile"
	"parecer/internal/text/marked"
)

// ConflictSuffix names the file, beside a text, that holds a merge which failed.
const ConflictSuffix = ".conflict"

// File is a text as it is handed over now.
type File struct {
	Path       string
	Content    []byte
	Executable bool
	BuiltIn    bool
}

// Rendered is a template with its answers filled in: the files that a project gets from it.
type Rendered struct {
	Source reconcile.Source
	Files  []File
	// Complete says that the template is a project that init set up, so a built-in
	// text that it lacks was deleted on purpose. Other templates get the rest filled in.
	Complete bool
	// Forge is set where the template includes the CI job that init wrote in it, which each project then gets too.
	Forge ci.Forge
	// Found has an entry for each of the template's files that the project got in another way, such as by copying the template.
	Found reconcile.Entries
}

// Settings gives the template's config.toml, if it has one.
func (h *Rendered) Settings() (content []byte, ok bool) {
	if h == nil {
		return nil, false
	}
	i := slices.IndexFunc(h.Files, func(f File) bool { return f.Path == config.Path })
	if i < 0 {
		return nil, false
	}
	return h.Files[i].Content, true
}

// Paths lists where the template's files go. A nil template has none.
func (h *Rendered) Paths() []string {
	if h == nil {
		return nil
	}
	var paths []string
	for _, file := range h.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

// Options says what an upgrade follows, and how.
type Options struct {
	Template *Rendered // nil for the built-in texts
	Merge    bool
	Merger   Merger
}

// Mode says how far a plan goes.
type Mode int

// The modes, each doing more than the one before.
const (
	Add   Mode = iota // write the texts that were never handed over
	Renew             // also replace and remove those that nobody edited
	Merge             // also merge into the edited ones
)

// Outcome is what becomes of one text.
type Outcome int

// The outcomes.
const (
	Current    Outcome = iota // as handed over, or deleted by the user
	Written                   // created, or replaced where nobody had edited it
	Merged                    // now has the edits of both sides
	Removed                   // no longer handed over, and never edited
	Edited                    // differs by the user's edits alone
	Behind                    // edited, and lacks a change that only a merge brings
	Orphaned                  // no longer handed over, but edited
	Conflict                  // the merge failed: Marked goes to the conflict file
	Unresolved                // an earlier conflict file is still there
)

// Step is the decision on one text.
type Step struct {
	File     // as handed over; for Written and Merged, as it is to be written
	Outcome  Outcome
	Old      []byte
	Marked   []byte
	NewMode  bool // the template has changed whether the file may be run
	entry    reconcile.Entry
	recorded bool
}

// Request is the three states of the texts, and the means to merge them.
type Request struct {
	Mode    Mode
	Wanted  []File
	Last    reconcile.Entries // as the manifest has them
	Present map[string][]byte // the texts and conflict files that exist
	// Drop says that Wanted is all there is, so a recorded text that it lacks has been given up.
	Drop bool
	Merger
}

// Plan decides on every text, and gives the manifest's entries to keep afterwards.
func Plan(r Request) ([]Step, reconcile.Entries, error) {
	var steps []Step
	dropped := maps.Clone(r.Last)
	for _, file := range r.Wanted {
		step, err := r.decide(file)
		if err != nil {
			return nil, nil, err
		}
		// A mode is merged apart from the text: the user's mode stays until the template changes its own.
		if _, exists := r.Present[file.Path]; step.recorded && (exists || step.Outcome == Written) {
			step.NewMode = file.Executable != r.Last[file.Path].Executable
			step.entry.Executable = file.Executable
		}
		steps = append(steps, step)
		delete(dropped, file.Path)
	}
	for _, name := range slices.Sorted(maps.Keys(dropped)) {
		steps = append(steps, r.drop(name))
	}
	entries := reconcile.Entries{}
	for _, step := range steps {
		if step.recorded {
			entries[step.Path] = step.entry
		}
	}
	return steps, entries, nil
}

// decide works on a wanted text. A kept step leaves its entry as it is, and a taken one records the new version.
func (r Request) decide(file File) (Step, error) {
	content, exists := r.Present[file.Path]
	entry, known := r.Last[file.Path]
	own, block := SplitBlock(content)
	sum := reconcile.Sum(file.Content)
	kept := Step{File: file, Old: content, entry: entry, recorded: known}
	taken := Step{File: file, Old: content, entry: reconcile.Entry{Sums: []string{sum}}, recorded: true}
	switch {
	case r.hasConflictFile(file.Path):
		// The user may be halfway through it, and a second merge would be lost when they finish.
		return kept.as(Unresolved), nil
	case !exists && known:
		return kept, nil // the user deleted it, so it stays deleted
	case !exists:
		return taken.as(Written), nil
	case reconcile.Sum(own) == sum:
		return taken, nil
	case handedOver(entry) == sum:
		return kept.as(Edited), nil
	case r.Mode == Add && !known:
		return taken.as(Edited), nil // the project had its own file, and only the template's later changes will be merged into it
	case r.Mode == Add && !r.Drop:
		return kept.as(Behind), nil
	case handedOver(entry) == reconcile.Sum(own):
		taken.Content = slices.Concat(file.Content, block)
		return taken.as(Written), nil
	case r.Mode != Merge && !entry.Has(own):
		return kept.as(Behind), nil
	}

	// Two cases are left, and both are merged: the user asked for it, or only init has edited the file.
	merged, clean, err := r.merge(file, handedOver(entry), own)
	switch {
	case err != nil:
		return Step{}, err
	case !clean && r.Mode != Merge:
		return kept.as(Behind), nil
	case !clean:
		// The new version is recorded now. So once the user deletes the conflict file, the same conflict does not come back.
		taken.Marked = slices.Concat(merged, block)
		return taken.as(Conflict), nil
	case bytes.Equal(merged, own):
		return taken.as(Edited), nil
	}
	if entry.Has(own) {
		taken.entry = AsEdited(file.Content, merged)
	}
	taken.Content = slices.Concat(merged, block)
	return taken.as(Merged), nil
}

// drop decides on a text that was handed over before and is not wanted now.
func (r Request) drop(name string) Step {
	content, exists := r.Present[name]
	own, block := SplitBlock(content)
	kept := Step{File: File{Path: name}, Old: content, entry: r.Last[name], recorded: true}
	forgotten := Step{File: File{Path: name}, Old: content}
	switch {
	case !r.Drop || r.Mode == Add || name == config.Path: // no project can do without settings
		return kept
	case r.hasConflictFile(name):
		return kept.as(Unresolved)
	case !exists:
		return kept // the deletion still stands if a later version has the text again
	case block == nil && kept.entry.Has(own):
		return forgotten.as(Removed)
	}
	return forgotten.as(Orphaned)
}

func (r Request) hasConflictFile(name string) bool {
	_, exists := r.Present[name+ConflictSuffix]
	return exists && r.Mode != Add
}

func (s Step) as(outcome Outcome) Step {
	s.Outcome = outcome
	return s
}

// Taken lists the texts that a plan writes.
func Taken(steps []Step) []File {
	var files []File
	for _, step := range steps {
		if step.Outcome == Written || step.Outcome == Merged {
			files = append(files, step.File)
		}
	}
	return files
}

// AsEdited records a text that parecer itself changed as it handed it over. With both digests
// in the entry, that change is not mistaken for an edit of the user's.
func AsEdited(handed, written []byte) reconcile.Entry {
	return reconcile.Entry{Sums: slices.Compact([]string{reconcile.Sum(handed), reconcile.Sum(written)})}
}

// handedOver is the digest of a text as its source had it; "" for one that never was handed over.
func handedOver(entry reconcile.Entry) string {
	if len(entry.Sums) == 0 {
		return ""
	}
	return entry.Sums[0]
}

// SplitBlock separates a text, such as AGENTS.md, from the block that sync put at its end.
func SplitBlock(content []byte) (own, block []byte) {
	before, block, after, err := marked.Cut(content)
	if err != nil {
		return content, nil // broken markers are text like any other
	}
	if block == nil || len(after) > 0 {
		return content, nil
	}
	for _, eol := range []string{"\r\n", "\n"} {
		if bytes.HasSuffix(before, []byte(eol+eol)) {
			before = before[:len(before)-len(eol)]
			break
		}
	}
	return before, content[len(before):]
}
