package review

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/secret"
)

// maxWrites is how many of a reviewer's writes the record names.
const maxWrites = 20

// copies hands out disposable copies of some files. They are plain folders
// with no .git, so nothing in them leads back to the repository.
type copies struct {
	prefix string
	export func(dir string) error
	shared func() (string, error)
	// writers limits how many copies are written at a time, to one for each core. If all were written at once, no copy would be ready before the last. In turns, the
	// first reviewers start sooner, and their copies are deleted while the last are still at work.
	writers chan struct{}

	// Where these are set, a large copy serves the next round too. reuse gives the last round's, or "".
	large func() bool
	reuse func() string
	leave func(dir string) (left bool)
	// No reviewer should be able to write in the shared copy. That is checked before it stays.
	sharedDir    string
	sharedStamps map[string]stamp

	mu    sync.Mutex
	made  []string
	early func() (string, error) // waits for the copy that start began, until someone takes it
	clean string                 // a copy that is still as it was made
	busy  sync.WaitGroup         // reading ahead, and deleting
}

// roundCopy starts the name of each copy that is made under a round lock.
const roundCopy = "parecer-copy-"

// looseCopies is the prefix of copies made without the round lock, which no other run may sweep away.
const looseCopies = "parecer-loose-"

func newCopies(prefix string, export func(dir string) error) *copies {
	c := &copies{prefix: prefix, export: export, writers: make(chan struct{}, runtime.GOMAXPROCS(0))}
	c.shared = sync.OnceValues(func() (string, error) {
		dir, err := c.next()
		if err == nil && c.mayStay() {
			c.sharedDir, c.sharedStamps = dir, stamps(dir)
		}
		return dir, err
	})
	return c
}

// treeCopies are copies of the files of a tree that keep accepts, with their secrets masked. It starts to read them at once.
func treeCopies(prefix string, tree git.Tree, keep func(file string) bool) *copies {
	exporter := tree.Exporter(keep, secret.MaskFile)
	c := newCopies(prefix, exporter.To)
	c.large = exporter.IsLarge
	c.busy.Go(exporter.Close)
	return c
}

// contentCopies are copies of the content as a kind of round may see it.
func contentCopies(prefix string, content git.Tree, kind record.Kind) *copies {
	return treeCopies(prefix, content, func(file string) bool { return mayRead(kind, file) })
}

// mayRead keeps the stored rounds from every model: they are not the reviewed work, a challenger must not quote
// them as proof, and a project may have thousands. It also keeps the plan from the final auditor, who holds the code to the spec alone.
func mayRead(kind record.Kind, file string) bool {
	if gate.InReviews(file) {
		return false
	}
	return kind != record.Final || !gate.InSpecFolder(file) || path.Base(file) == gate.SpecFile
}

// copyPrefix starts the name of every copy that a work tree's rounds make.
func copyPrefix(repo *git.Repo) string {
	return roundCopy + store.Digest([]byte(repo.Dir))[:8] + "-"
}

// sweepCopies removes those that a killed run left, since the round lock keeps other runs out. It also removes the old spare copies of any project.
func sweepCopies(repo *git.Repo) {
	prefix, spare := copyPrefix(repo), filepath.Base(readSpare(repo).Dir)
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), roundCopy) || entry.Name() == spare {
			continue
		}
		if info, err := entry.Info(); strings.HasPrefix(entry.Name(), prefix) || err == nil && time.Since(info.ModTime()) > spareLife {
			disk.Discard(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}

// start begins the first copy, so that it is made while the tests run.
func (c *copies) start() { c.early = proc.Ahead(c.make) }

// next gives a copy that nobody has had yet.
func (c *copies) next() (string, error) {
	c.mu.Lock()
	early := c.early
	c.early = nil
	c.mu.Unlock()
	if early != nil {
		return early()
	}
	return c.make()
}

func (c *copies) make() (dir string, err error) {
	c.mu.Lock()
	if c.reuse != nil && len(c.made) == 0 {
		dir = c.reuse()
	}
	reused := dir != ""
	if !reused {
		dir, err = os.MkdirTemp("", c.prefix)
	}
	if err == nil {
		// A reviewer names files by their real path, which is the one to cut from its reply.
		dir, err = filepath.EvalSymlinks(dir)
		c.made = append(c.made, dir)
	}
	c.mu.Unlock()
	if err != nil || reused {
		return dir, err
	}
	return dir, c.export(dir)
}

func (c *copies) mayStay() bool { return c.leave != nil && c.large() }

// markClean notes a copy that no reviewer has written in, and reports whether it is to stay for the next round.
func (c *copies) markClean(dir string) (stays bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.clean == "" && c.mayStay() {
		c.clean = dir
	}
	return c.clean == dir
}

// discardLater deletes a copy while the round goes on.
func (c *copies) discardLater(dir string) { c.busy.Go(func() { disk.Discard(dir) }) }

// take gives a copy: the shared one, or one of the caller's own. Releasing an own copy names what was written in it.
func (c *copies) take(own bool) (dir string, release func() (wrote []string), err error) {
	if !own {
		dir, err = c.shared()
		return dir, func() []string { return nil }, err
	}
	c.writers <- struct{}{}
	defer func() { <-c.writers }()
	dir, err = c.next()
	if err != nil {
		return "", nil, err
	}
	before := stamps(dir)
	return dir, func() []string {
		wrote := written(before, stamps(dir))
		if len(wrote) > 0 || !c.markClean(dir) {
			c.discardLater(dir)
		}
		return wrote
	}, nil
}

func (c *copies) discard() {
	if c.early != nil { // The tests failed, and no reviewer was asked.
		if dir, err := c.early(); err == nil {
			c.markClean(dir)
		}
	}
	c.busy.Wait()
	if c.sharedDir != "" && maps.Equal(c.sharedStamps, stamps(c.sharedDir)) {
		c.markClean(c.sharedDir)
	}
	for _, dir := range c.made {
		if dir != c.clean || !c.leave(dir) {
			disk.Discard(dir)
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
		if err != nil {
			return err
		}
		if entry.IsDir() && entry.Name() == ".git" {
			// A repository's own files would crowd the others out of the record.
			found[name] = stamp{mode: fs.ModeDir}
			return fs.SkipDir
		}
		if entry.IsDir() {
			return nil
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
	if dir == "" {
		return text
	}
	for _, spelling := range []string{dir, filepath.ToSlash(dir)} {
		text = strings.NewReplacer(spelling+"/", "", spelling+`\`, "", spelling, ".").Replace(text)
	}
	return text
}
