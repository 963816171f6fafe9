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

// FilesOnDisk lists the wanted files of the work tree, be they tracked, new or ignored. Ignored folders hold
// dependencies and builds, so it reads only the top of one, where a person may keep a file such as secrets/.env.
//
// "git ls-files" cannot look into the top of an ignored folder, and loads the whole index first.
func (r *Repo) FilesOnDisk(wanted func(name string) bool, skipFolder func(dir string) bool) []string {
	var files []string
	var mu sync.Mutex
	// Listing a folder is mostly the system's work, so each core takes some folders.
	var others errgroup.Group
	others.SetLimit(runtime.GOMAXPROCS(0))
	var visit func(dir string, rules []gitignore.Pattern)
	visit = func(dir string, rules []gitignore.Pattern) {
		var parts []string
		if dir != "." {
			parts = strings.Split(dir, "/")
		}
		ignored := gitignore.NewMatcher(rules).Match(parts, true)
		var folders []string
		for name, isFolder := range disk.Entries(filepath.Join(r.Root, dir)) {
			switch {
			case isFolder:
				folders = append(folders, path.Join(dir, name))
			case name == ".gitignore":
				text, _ := disk.Read(os.DirFS(r.Root), path.Join(dir, name)) // Without it, more is searched.
				for _, rule := range parseIgnore(disk.Text(text), parts) {
					rules = append(slices.Clip(rules), rule.pattern)
				}
			case wanted(name):
				mu.Lock()
				files = append(files, path.Join(dir, name))
				mu.Unlock()
			}
		}
		for _, folder := range folders {
			if ignored || path.Base(folder) == ".git" || skipFolder(folder) {
				continue
			}
			if !others.TryGo(func() error { visit(folder, rules); return nil }) {
				visit(folder, rules)
			}
		}
	}
	visit(".", nil)
	_ = others.Wait() // No visit returns an error.
	slices.Sort(files)
	return files
}
