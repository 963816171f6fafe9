package instructions

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"parecer/internal/sys/disk"
	"parecer/internal/text/diff"
)

// maxLinks is how many symbolic links one path may pass through. It is the limit of Linux, and ends any circle.
const maxLinks = 40

// Set is the files that instructions bring in. It holds names that lead to no file too, so that deleting one is reviewed.
type Set struct {
	// All of these are in lower case.
	Files    map[string]bool
	Patterns []string
}

// Has reports whether some instructions bring the file in.
func (s Set) Has(file string) bool {
	file = strings.ToLower(file)
	return s.Files[file] || slices.ContainsFunc(s.Patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) })
}

// Outdated reports whether a change to the project may change the Set. Find notes every name that it looks
// at, found or not. So only a change to such a name can, or to a symbolic link, which may give any name a new meaning.
func (s Set) Outdated(change diff.Change) bool {
	isPlain := func(v diff.Version) bool { return !v.Exists() || v.IsFile() }
	return !isPlain(change.Old) || !isPlain(change.New) || IsNamed(change.Path) || s.Has(change.Path)
}

// Find follows the links, imports and settings of a project's instruction files. paths lists all of its files.
// ownPages are the project's pages that a mere Markdown link does not turn into instructions.
func Find(project fs.FS, paths, ownPages []string) (Set, error) {
	f := finder{Set: Set{Files: map[string]bool{}}, project: project, ownPages: ownPages, queued: map[string]bool{}}
	for _, file := range paths {
		if IsNamed(file) {
			f.load(file)
		}
	}
	for i := 0; i < len(f.queue); i++ {
		if err := f.read(f.queue[i]); err != nil {
			return Set{}, err
		}
	}
	return f.Set, f.walkErr
}

// finder is one Find under way.
type finder struct {
	Set
	project  fs.FS
	ownPages []string
	walkErr  error

	queue  []string // the files whose own references are to be followed
	queued map[string]bool
}

// load adds a file whose text reaches the model, and so may bring in more.
func (f *finder) load(file string) {
	if !f.queued[file] {
		f.queued[file], f.queue = true, append(f.queue, file)
	}
}

// loadMatching is load for every file that a glob matches.
func (f *finder) loadMatching(pattern string) {
	pattern = strings.ToLower(pattern)
	if slices.Contains(f.Patterns, pattern) || !doublestar.ValidatePattern(pattern) {
		return
	}
	f.Patterns = append(f.Patterns, pattern)
	f.walkErr = errors.Join(f.walkErr, fs.WalkDir(f.project, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && !mayHold(strings.ToLower(name), pattern):
			return fs.SkipDir
		case !entry.IsDir() && doublestar.MatchUnvalidated(pattern, strings.ToLower(name)):
			f.load(name)
		}
		return nil
	}))
}

// mayHold reports whether a glob could match some file below a folder.
func mayHold(folder, pattern string) bool {
	if strings.Contains(pattern, "{") {
		return true // Its alternatives may have any depth.
	}
	steps := strings.Split(pattern, "/")
	for i, name := range strings.Split(folder, "/") {
		if steps[i] == "**" {
			return true
		}
		if i == len(steps)-1 || !doublestar.MatchUnvalidated(steps[i], name) {
			return false
		}
	}
	return true
}

// read notes a file, and follows what it refers to.
func (f *finder) read(name string) error {
	file := f.add(name)
	info, err := fs.Lstat(f.project, file)
	switch {
	case errors.Is(err, fs.ErrNotExist), !fs.ValidPath(file):
		f.loadMatching(literal(file)) // It may be there in another letter case.
		return nil
	case err != nil:
		return err
	case info.IsDir() && file != name && IsNamed(name): // a link such as .claude/rules -> ../docs/rules
		f.loadMatching(path.Join(literal(file), "**"))
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	data, err := fs.ReadFile(f.project, file)
	if err != nil {
		return err
	}
	// Tools differ on what a path is relative to: the link, its target or the project's root.
	folders := slices.Compact([]string{path.Dir(name), path.Dir(file), "."})
	for _, ref := range referencesIn(name, disk.Text(data)) {
		for _, folder := range folders {
			f.follow(ref, path.Join(folder, ref.path))
		}
	}
	return nil
}

func (f *finder) follow(ref reference, file string) {
	switch {
	case !fs.ValidPath(file): // it lies outside the project
	case ref.kind == imported:
		f.load(file)
	case ref.kind == linked && !slices.Contains(f.ownPages, file):
		f.add(file)
	case ref.kind == configured && !strings.ContainsAny(ref.path, "/*"):
		f.loadMatching("**/" + literal(ref.path)) // a name for the tool to look for in every folder
	case ref.kind == configured:
		f.load(file)
		f.loadMatching(file)
	}
}

// add notes a name and the file that it leads to through symbolic links, and gives that file.
func (f *finder) add(name string) string {
	at, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		if links > maxLinks {
			return name
		}
		next := path.Join(at, rest[0])
		rest = rest[1:]
		target, err := fs.ReadLink(f.project, next)
		if err != nil { // it is no link
			at = next
			continue
		}
		f.Files[strings.ToLower(next)] = true
		links, rest = links+1, append(strings.Split(target, "/"), rest...)
	}
	f.Files[strings.ToLower(at)] = true
	return at
}

// literal is the glob that matches just one path.
func literal(file string) string {
	return strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(file)
}
