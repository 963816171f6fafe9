// Package importer finds the rules, commands, roles, skills and MCP servers that
// a user keeps for one AI tool, and rewrites them for .agents/. It writes nothing.
//
// Each such rule, command and so on is an item. The user's file is its original, and the new file
// in .agents/ is its copy. An original is removed only where a shell will take its place.
package importer

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"parecer/internal/aitool"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
)

// Project is a project's folder, by slash paths from its root.
type Project interface {
	Read(name string) (content []byte, exists bool, err error)
	// Files lists the files at any depth of a folder, in order.
	Files(folder string) ([]string, error)
	// Below lists where these files and folders stand in the subfolders that hold the project's own work.
	Below(names []string) []string
	// Mentioning lists the text files that hold one of these strings.
	Mentioning(texts []string) []string
	// Glob lists the files that a pattern matches.
	Glob(pattern string) []string
	// Target is where a path leads through its links.
	Target(name string) string
	IsExecutable(name string) bool
	// IsIgnored reports whether git leaves a file out of every commit.
	IsIgnored(name string) bool
}

// Request is one search.
type Request struct {
	Project  Project
	Manifest reconcile.Manifest
	From     []aitool.Tool
	// The project's tools before and after. Their originals are moved, since a shell takes
	// their place. Another tool's are copied: a teammate may use it without parecer.
	Was, Will []aitool.Tool
}

// Kind says what sort of item it is.
type Kind int

// The kinds. Other is what no other tool has a place for, such as a hook.
const (
	Rule Kind = iota
	Command
	Role
	Skill
	Server
	Other
)

// Outcome is what becomes of an item.
type Outcome int

// The outcomes.
const (
	Brought Outcome = iota + 1
	Present         // .agents/ has it already
	Left            // it cannot be brought, and Notes say why
)

// Item is one rule, command, role, skill, server or other file of the user's.
type Item struct {
	Kind      Kind
	Name      string // its name in .agents/; for Other, the keys of its file that cannot be imported
	Path      string // its original
	Target    string
	Outcome   Outcome
	ReadByAll bool // the project's tools all read the original where it is
	Writes    bool // a role that could change files
	Notes     []msg.Message

	tool aitool.Tool
}

// IsFrom reports whether the item is in that tool's own place.
func (i Item) IsFrom(t aitool.Tool) bool { return i.tool.ID == t.ID }

// File is a write. With no content, it is a removal.
type File struct {
	Path       string
	Content    []byte
	Executable bool
}

// Result is what an import would do.
type Result struct {
	Items []Item
	Notes []msg.Message // about files that are not items
	// Every copy is written before any original changes, so a stop loses nothing.
	Copies, Originals []File
}

// search is one request under way.
type search struct {
	Request
	Result
	index
	own     map[string]aitool.Own
	listed  map[string]bool   // the paths of the items so far
	placed  map[string]int    // where each copy so far is in Copies, by path
	secrets map[string]string // of the servers so far, by variable
	below   func() []string   // the files and folders that hold some tool's rules for a subfolder
	err     error             // the first failure that stops the whole import
}

// Find plans the import of everything.
func Find(r Request) (Result, error) {
	return run(r, (*search).instructions, (*search).ruleFolders, (*search).nested, (*search).commands, (*search).roles,
		(*search).skills, (*search).settings, (*search).servers, (*search).others)
}

// run takes each step for each tool. The steps write nothing, so one that fails may go on to its end, and is checked here.
func run(r Request, steps ...func(*search, aitool.Tool)) (Result, error) {
	s := &search{Request: r, own: map[string]aitool.Own{}, listed: map[string]bool{}, placed: map[string]int{}, secrets: map[string]string{}}
	var nested []string
	for _, t := range aitool.All() {
		own, err := t.Own()
		if err != nil {
			return Result{}, err
		}
		s.own[t.ID], nested = own, append(nested, own.Nested...)
		for _, folder := range own.Rules {
			if folder.Nested {
				nested = append(nested, folder.Path)
			}
		}
	}
	slices.Sort(nested)
	s.below = sync.OnceValue(func() []string { return r.Project.Below(slices.Compact(nested)) })
	for _, step := range steps {
		for _, t := range r.From {
			step(s, t)
			if s.err != nil {
				return Result{}, s.err
			}
		}
	}
	s.followMoves()
	s.noteOldPaths()
	return s.Result, nil
}

// fail keeps the first error for run to return. A nil error changes nothing.
func (s *search) fail(err error) { s.err = cmp.Or(s.err, err) }

// files lists a folder of the project. One that cannot be listed fails the import.
func (s *search) files(folder string) []string {
	files, err := s.Project.Files(folder)
	s.fail(err)
	return files
}

// begin starts an item. It is not ok for a file that is not the user's, or that another tool has listed already.
func (s *search) begin(t aitool.Tool, kind Kind, file string) (item Item, ok bool) {
	return s.item(t, kind, file), !s.listed[file] && s.isUsers(file)
}

func (s *search) add(item Item) {
	s.Items, s.listed[item.Path] = append(s.Items, item), true
}

// isUsers is false for a file that is wholly ours, and for a mere link into .agents/.
func (s *search) isUsers(file string) bool {
	entry, recorded := s.Manifest.Shells[file]
	return (!recorded || entry.Kind != reconcile.File) && !inSource(s.Project.Target(file))
}

func (s *search) item(t aitool.Tool, kind Kind, file string) Item {
	cannotRead := func(will aitool.Tool) bool { return will.ID != t.ID && !s.own[will.ID].Reads(file) }
	return Item{Kind: kind, Path: file, ReadByAll: !slices.ContainsFunc(s.Will, cannotRead), tool: t}
}

func (s *search) leave(item Item, why msg.Message) {
	item.Outcome, item.Notes = Left, []msg.Message{why}
	s.add(item)
}

// leavesIgnored leaves an item whose file git ignores, and reports whether it did. Such a
// file is one person's own, and its copy in .agents/ would be committed.
func (s *search) leavesIgnored(item Item, file string) bool {
	ignored := s.Project.IsIgnored(file)
	if ignored && !s.listed[file] {
		s.leave(item, msg.ImportIgnored(file))
	}
	return ignored
}

// leaveUnread leaves an item whose file cannot be read. One broken file does not hold up the rest.
func (s *search) leaveUnread(item Item, err error) {
	if e, ok := errors.AsType[*msg.Error](err); ok {
		s.leave(item, e.Message)
		return
	}
	cause, _ := secret.Mask(err.Error()) // a parser's error may quote a line that holds a secret
	s.leave(item, msg.ImportUnreadable(cause, item.Path))
}

func (s *search) place(file File) {
	if at, again := s.placed[file.Path]; again {
		s.Copies[at] = file
		return
	}
	s.placed[file.Path], s.Copies = len(s.Copies), append(s.Copies, file)
	if s.named != nil {
		s.addToIndex(file.Path)
	}
}

// read gives a file as it will be once the copies so far are written.
func (s *search) read(name string) (content []byte, exists bool, err error) {
	if at, ok := s.placed[name]; ok {
		return s.Copies[at].Content, true, nil
	}
	return s.Project.Read(name)
}

// readText is read for a file that is about to be parsed. One that is not there has no text.
func (s *search) readText(name string) (string, error) {
	content, _, err := s.read(name)
	if err != nil {
		return "", err
	}
	return disk.UserText(name, content)
}

// isMoved reports whether an original is removed once it is copied. A link's target stays, since something else may use it.
func (s *search) isMoved(item Item, file string) bool {
	isOwner := func(t aitool.Tool) bool {
		// Several tools own one file of instructions, and each would get its text twice.
		return t.ID == item.tool.ID || slices.Contains(s.own[t.ID].Instructions, file)
	}
	return slices.ContainsFunc(slices.Concat(s.Was, s.Will), isOwner) && s.Project.Target(file) == file
}
