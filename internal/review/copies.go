package review

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"parecer/internal/disk"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/record"
	"parecer/internal/store"
)

// maxWrites is how many of a reviewer's writes the record names.
const maxWrites = 20

// copies hands out disposable copies of the reviewed content. They are plain
// folders with no .git, so nothing in them leads back to the repository.
type copies struct {
	tree   git.Tree
	keep   func(path string) bool
	prefix string // of every copy that this work tree makes
	shared func() (string, error)
}

func (j *job) newCopies() *copies {
	c := &copies{
		tree:   j.State.Tree,
		prefix: "parecer-copy-" + store.Digest([]byte(j.State.Repo.Dir))[:8] + "-",
		keep: func(file string) bool {
			// The audit holds the code to the spec, and must not learn the plan from the folder either.
			return j.Kind != record.Final || !gate.InSpecFolder(file) || path.Base(file) == gate.SpecFile
		},
	}
	c.shared = sync.OnceValues(c.make)
	return c
}

func (c *copies) make() (string, error) {
	dir, err := os.MkdirTemp("", c.prefix)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", err
	}
	return dir, c.tree.Export(dir, c.keep)
}

// take gives a copy: the shared one, or one of the caller's own. Releasing an own copy names what was written in it.
func (c *copies) take(own bool) (dir string, release func() (wrote []string), err error) {
	if !own {
		dir, err = c.shared()
		return dir, func() []string { return nil }, err
	}
	if dir, err = c.make(); err != nil {
		return "", nil, err
	}
	before := stamps(dir)
	return dir, func() []string {
		defer disk.Discard(dir)
		return written(before, stamps(dir))
	}, nil
}

// discard removes the copies, with any that a killed run left. The lock keeps other runs out.
func (c *copies) discard() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), c.prefix) {
			disk.Discard(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}

type stamp struct {
	size    int64
	mode    fs.FileMode
	changed time.Time
}

func stamps(dir string) map[string]stamp {
	found := map[string]stamp{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			// A repository's own files would crowd the others out of the record.
			found[name] = stamp{mode: fs.ModeDir}
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			found[name] = stamp{info.Size(), info.Mode(), info.ModTime()}
		}
		return err
	})
	return found
}

func written(before, after map[string]stamp) []string {
	all := maps.Clone(before)
	maps.Copy(all, after)
	maps.DeleteFunc(all, func(name string, _ stamp) bool { return before[name] == after[name] })
	return slices.Sorted(maps.Keys(all))[:min(len(all), maxWrites)]
}

// cutPath makes paths under dir relative. A published record should not show anyone's home folder.
func cutPath(text, dir string) string {
	for _, spelling := range []string{dir, filepath.ToSlash(dir)} {
		text = strings.NewReplacer(spelling+"/", "", spelling+`\`, "", spelling, ".").Replace(text)
	}
	return text
}
