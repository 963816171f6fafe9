package git

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"golang.org/x/sync/errgroup"

	"parecer/internal/sys/disk"
)

// maxIgnoredFolders is how many folders of an ignored one are read. That is all of one that a person
// made, such as secrets/, and only the top of a build or of some dependencies, which have thousands.
const maxIgnoredFolders = 32

// Walk says what FilesOnDisk looks for, and where. Folders are given by their paths.
type Walk struct {
	Wanted      func(name string) bool
	IsSkipped   func(dir string) bool
	IsGenerated func(dir string) bool // it counts as ignored, even where git does not ignore it
}

// FilesOnDisk lists the wanted files of the work tree, be they tracked, new or ignored.
//
// "git ls-files" would read either all of an ignored folder or none of it, and loads the whole index first.
func (r *Repo) FilesOnDisk(walk Walk) []string {
	w := &walker{Walk: walk, root: r.Root}
	// Listing a folder is mostly the system's work, so each core takes some folders.
	w.others.SetLimit(runtime.GOMAXPROCS(0))
	w.visit(".", nil)
	_ = w.others.Wait() // No visit returns an error.
	slices.Sort(w.files)
	return w.files
}

type walker struct {
	Walk
	root   string
	others errgroup.Group

	mu    sync.Mutex
	files []string
}

// visit reads a folder and all under it. rules are those of the .gitignore files above it.
func (w *walker) visit(dir string, rules []gitignore.Pattern) {
	var parts []string
	if dir != "." {
		parts = strings.Split(dir, "/")
	}
	if w.IsGenerated(dir) || gitignore.NewMatcher(rules).Match(parts, true) {
		w.visitIgnored(dir)
		return
	}
	folders, hasRules := w.list(dir)
	if hasRules {
		text, _ := disk.Read(os.DirFS(w.root), path.Join(dir, ".gitignore")) // Without it, more is searched.
		for _, rule := range parseIgnore(disk.Text(text), parts) {
			rules = append(slices.Clip(rules), rule.pattern)
		}
	}
	for _, folder := range folders {
		if !w.others.TryGo(func() error { w.visit(folder, rules); return nil }) {
			w.visit(folder, rules)
		}
	}
}

// visitIgnored goes down a level at a time, and stops before the level that would pass the limit.
func (w *walker) visitIgnored(dir string) {
	level := []string{dir}
	for left := maxIgnoredFolders; len(level) > 0 && len(level) <= left; {
		var next []string
		for _, folder := range level {
			below, _ := w.list(folder)
			next = append(next, below...)
		}
		left, level = left-len(level), next
	}
}

// list notes the wanted files of one folder. It gives the folders in it, and says whether it has a .gitignore.
func (w *walker) list(dir string) (folders []string, hasRules bool) {
	for name, isFolder := range disk.Entries(filepath.Join(w.root, dir)) {
		switch {
		case isFolder:
			if folder := path.Join(dir, name); name != ".git" && !w.IsSkipped(folder) {
				folders = append(folders, folder)
			}
		case name == ".gitignore":
			hasRules = true
		case w.Wanted(name):
			w.mu.Lock()
			w.files = append(w.files, path.Join(dir, name))
			w.mu.Unlock()
		}
	}
	return folders, hasRules
}
