package template

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/ci"
	"parecer/internal/setup/handover"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// The limits of a template, besides disk.MaxText for each file.
const (
	MaxFiles   = 1000
	MaxSize    = 20 << 20 // of all its files, in bytes
	maxVisited = 100_000  // names looked at, taken or not
)

// content is what a template hands out.
type content struct {
	Questions []Question

	files    []handover.File
	links    []string // left out
	complete bool
	forge    ci.Forge
	provides func(path string) bool // whether a project would get a file at this path
}

// reader walks one template.
type reader struct {
	content
	fsys          fs.FS
	patterns      config.Globs
	manifest      reconcile.Manifest // the template's own
	visited, size int
}

func read(fsys fs.FS, shown string) (content, error) {
	info, err := fs.Lstat(fsys, agents.Dir)
	if isAbsent(err) || err == nil && !info.IsDir() {
		return content{}, msg.Usage(msg.TemplateNoAgents(shown))
	}
	if err != nil {
		return content{}, err
	}
	d, err := readDescription(fsys)
	if err != nil {
		return content{}, err
	}
	r := &reader{fsys: fsys, patterns: append(config.Globs{agents.Dir, "docs"}, d.Include...)}
	r.Questions = d.Questions
	if text, err := readPlain(fsys, reconcile.ManifestPath); err == nil {
		r.manifest, _ = reconcile.ParseManifest([]byte(text)) // one that cannot be read says nothing
		r.complete = len(r.manifest.Templates) > 0
	}
	r.provides = func(name string) bool {
		_, isShell := r.manifest.Shells[name]
		_, isSetup := r.manifest.Setup[name]
		return r.takes(name) && !isWithheld(name) && isPortable(name) && !isShell && !isSetup
	}
	err = fs.WalkDir(fsys, ".", r.visit)
	return r.content, err
}

// readPlain reads a file of .agents/, and takes a link for no file.
func readPlain(fsys fs.FS, name string) (string, error) {
	info, err := fs.Lstat(fsys, name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fs.ErrNotExist
	}
	return disk.ReadText(fsys, name)
}

func (r *reader) visit(name string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	if name == "." {
		return nil
	}
	r.visited++
	if r.visited > maxVisited {
		return msg.Usage(msg.TemplateTooMany(MaxFiles))
	}
	// fs.WalkDir has cleaned the path, which would hide an entry called "..".
	if base := entry.Name(); base == "." || base == ".." || strings.Contains(base, "/") {
		return msg.Usage(msg.TemplateBadPath(base))
	}
	if entry.IsDir() {
		if isWithheld(name) || !r.mayHold(name) {
			return fs.SkipDir
		}
		return nil
	}
	target := strings.TrimSuffix(name, Suffix)
	if isWithheld(name) || isWithheld(target) || !r.takes(name) && !r.takes(target) {
		return nil
	}
	return r.take(name)
}

func (r *reader) take(name string) error {
	target := strings.TrimSuffix(name, Suffix)
	if !isPortable(target) {
		return msg.Usage(msg.TemplateBadPath(name))
	}
	info, err := fs.Lstat(r.fsys, name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		r.links = append(r.links, name)
		return nil
	}
	data, err := disk.Read(r.fsys, name)
	if err != nil {
		return err
	}
	// What sync and init wrote in the template's own repository is written anew for each project.
	own, block := handover.SplitBlock(data)
	for _, forge := range ci.Forges() {
		if entry := r.manifest.Setup[name]; name == forge.File() && (entry.Has(data) || block != nil) {
			r.forge = forge
		}
	}
	if r.manifest.Untouched(name, data) || r.manifest.Setup[name].Has(data) || block != nil && len(own) == 0 {
		return nil
	}
	r.files = append(r.files, handover.File{Path: name, Content: own, Executable: info.Mode()&0o100 != 0})
	r.size += len(data)
	switch {
	case len(r.files) > MaxFiles:
		return msg.Usage(msg.TemplateTooMany(MaxFiles))
	case r.size > MaxSize:
		return msg.Usage(msg.TemplateTooLarge(MaxSize >> 20))
	}
	return nil
}

// takes reports whether a pattern names the file, or a folder above it.
func (r *reader) takes(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if r.patterns.Match(name) {
			return true
		}
	}
	return false
}

// mayHold keeps the walk out of folders that no pattern reaches, such as node_modules.
func (r *reader) mayHold(folder string) bool {
	return r.takes(folder) || slices.ContainsFunc(r.patterns, func(pattern string) bool {
		base, rest := doublestar.SplitPattern(pattern)
		descends := strings.Contains(rest, "/") || strings.Contains(rest, "**")
		isAbove := strings.HasPrefix(base+"/", folder+"/")
		isBelow := base == "." || strings.HasPrefix(folder, base+"/")
		return isAbove || isBelow && descends
	})
}

// isWithheld reports whether a path is one that a project never gets, whatever the patterns say.
// Letter case is ignored, as some file systems do.
func isWithheld(name string) bool {
	name = strings.ToLower(name)
	parts := strings.Split(name, "/")
	return parts[0] == gate.Specs || slices.Contains(parts, ".git") || strings.HasSuffix(name, handover.ConflictSuffix) ||
		slices.ContainsFunc([]string{reconcile.ManifestPath, config.LocalPath, descriptionPath}, func(own string) bool {
			return strings.HasPrefix(name+"/", own+"/")
		})
}

// isPortable refuses a name that some system reads as another, which could be .git or a place outside the project:
// Windows drops a last dot or space and has short names such as GIT~1, and macOS ignores invisible characters.
func isPortable(name string) bool {
	odd := func(r rune) bool {
		return !unicode.IsGraphic(r) || r == unicode.ReplacementChar || strings.ContainsRune(`\:`, r)
	}
	return fs.ValidPath(name) && !strings.ContainsFunc(name, odd) && !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.TrimRight(part, ". ") != part || strings.HasPrefix(strings.ToLower(part), "git~")
	})
}
