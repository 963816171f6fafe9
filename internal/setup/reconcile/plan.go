// Package reconcile decides what to do with each file from three states: what is
// wanted, what was last written and what is there now. It touches no disk, so
// a check, a dry run and a real run cannot disagree.
//
// A file may be partly the user's. "Our share" of it is the part that parecer writes: the whole
// file, a marked block, or some values in a JSON file. The manifest keeps a digest of that part.
package reconcile

import (
	"bytes"
	"maps"
	"slices"
)

// Want is our share of a file as it should be: all of it, a marked block, or a
// JSON object whose list items must be present.
type Want struct {
	Kind    Kind
	Content []byte
	Keyed   string // in JSON, the key of an object whose members are ours whole, in place of list items
}

// Action is what happens to one file.
type Action int

// The actions. The first three write; the rest leave the file as it is.
const (
	Create Action = iota + 1
	Update
	Remove
	Current    // already as wanted
	Edited     // ours, but changed by the user
	Foreign    // the user's own, where ours belongs
	Unreadable // shared, and too broken to merge into
)

// Writes reports whether the action changes the file.
func (a Action) Writes() bool { return a == Create || a == Update || a == Remove }

// Step is the decision on one file.
type Step struct {
	Path     string
	Action   Action
	Old, New []byte
	Cause    error  // why it is Unreadable
	last     *Entry // our share before the step
	next     *Entry // and after it
}

// Plan holds a step for each file, in order of path.
type Plan []Step

// fileState is one file's three states. A nil want or last means none.
type fileState struct {
	want    *Want
	last    *Entry
	content []byte
	exists  bool
	force   bool
}

// Make plans every wanted or once written path. present holds the files that exist.
// With force, it overwrites the user's edits, and the user's files that stand where ours belong.
func Make(wanted map[string]Want, last Entries, present map[string][]byte, force bool) Plan {
	var p Plan
	for _, path := range Paths(wanted, last) {
		s := fileState{force: force}
		s.content, s.exists = present[path]
		if w, ok := wanted[path]; ok {
			s.want = &w
		}
		if e, ok := last[path]; ok {
			s.last = &e
		}
		step := s.decide()
		step.Path, step.Old, step.last = path, s.content, s.last
		p = append(p, step)
	}
	return p
}

// Paths lists, in order, the files that are wanted or were once written.
func Paths(wanted map[string]Want, last Entries) []string {
	return union(slices.Collect(maps.Keys(wanted)), slices.Collect(maps.Keys(last)))
}

func (s fileState) decide() Step {
	if s.want == nil && !s.exists {
		return Step{Action: Current}
	}
	switch s.kind() {
	case Block:
		return s.block()
	case JSON:
		return s.json()
	default:
		return s.file()
	}
}

func (s fileState) kind() Kind {
	if s.want != nil {
		return s.want.Kind
	}
	return s.last.Kind
}

func (s fileState) wrote(content []byte) bool { return s.last != nil && s.last.Has(content) }

func (s fileState) wants(content []byte) bool {
	return s.want != nil && (bytes.Equal(content, s.want.Content) || Sum(content) == Sum(s.want.Content))
}

func (s fileState) keep(why Action, cause error) Step {
	return Step{Action: why, Cause: cause, next: s.last}
}

func (s fileState) file() Step {
	var next *Entry
	if s.want != nil {
		next = &Entry{Sums: []string{Sum(s.want.Content)}}
	}
	switch {
	case !s.exists:
		return Step{Action: Create, New: s.want.Content, next: next}
	case s.wants(s.content):
		return Step{Action: Current, next: next}
	case !s.force && s.last == nil:
		return s.keep(Foreign, nil)
	case !s.force && !s.wrote(s.content):
		return s.keep(Edited, nil)
	case s.want == nil:
		return Step{Action: Remove}
	}
	return Step{Action: Update, New: s.want.Content, next: next}
}

// Changes gives the steps that write.
func (p Plan) Changes() Plan {
	return slices.DeleteFunc(slices.Clone(p), func(s Step) bool { return !s.Action.Writes() })
}

// After gives the manifest's entries once the plan is carried out.
func (p Plan) After() Entries {
	entries := Entries{}
	for _, s := range p {
		if s.next != nil {
			entries[s.Path] = *s.next
		}
	}
	return entries
}

// During gives the entries to store before the first write. They have the digests of each file
// both as it was and as it will be, so a run may stop anywhere.
func (p Plan) During() Entries {
	entries := p.After()
	for _, s := range p {
		if s.last == nil || !s.Action.Writes() {
			continue
		}
		e, ok := entries[s.Path]
		if !ok {
			e = *s.last
		}
		e.Sums = union(e.Sums, s.last.Sums)
		if e.Kind == JSON {
			e.Made = union(e.Made, s.last.Made)
		}
		entries[s.Path] = e
	}
	return entries
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// wholeFile is the JSON pointer that stands for the file itself.
const wholeFile = ""

func (s fileState) madeFile() bool { return s.last != nil && slices.Contains(s.last.Made, wholeFile) }

// emptied removes a shared file that held only our share, if we created it.
func (s fileState) emptied() Step {
	if s.madeFile() {
		return Step{Action: Remove}
	}
	return Step{Action: Update}
}
