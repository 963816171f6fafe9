package lookup

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/secret"
)

// maxFile is the size of the largest file that is shown, in bytes.
const maxFile = 2 << 20

// Content is the reviewed content as a model may read it: text files only, with their secrets masked, and never through a link.
// It holds nothing of the work tree, so a file that git ignores is not in it. Several reviewers may use it at once.
type Content struct {
	files  fs.FS
	hidden func(file string) bool
	paths  func() ([]string, error)

	mu    sync.Mutex
	lines map[string][]string // of the files that were read
}

// Open gives access to a git.Tree, or to the few files of a sample, less those that hidden names.
func Open(files fs.FS, hidden func(file string) bool) *Content {
	c := &Content{files: files, lines: map[string][]string{}}
	c.hidden = func(file string) bool { return secret.IsEnvFile(file) || hidden(file) }
	c.paths = sync.OnceValues(func() ([]string, error) {
		paths, err := list(files)
		return slices.DeleteFunc(paths, c.hidden), err
	})
	return c
}

func list(files fs.FS) (paths []string, err error) {
	if tree, inGit := files.(git.Tree); inGit {
		return tree.Paths()
	}
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, name)
		}
		return err
	})
	return paths, err
}

// Paths lists the files.
func (c *Content) Paths() ([]string, error) { return c.paths() }

// Lines reads a file. It gives no lines for one that is absent, or that may not be shown.
func (c *Content) Lines(file string) ([]string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if lines, known := c.lines[file]; known || !fs.ValidPath(file) || c.hidden(file) {
		return lines, nil
	}
	info, err := fs.Lstat(c.files, file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	data, err := fs.ReadFile(c.files, file)
	if err != nil || len(data) == 0 || len(data) > maxFile || !disk.IsText(data) {
		return nil, err
	}
	// The whole file is masked first, since a part of a secret cannot be recognised.
	c.lines[file] = strings.Split(strings.TrimSuffix(disk.Text(secret.MaskFile(file, data)), "\n"), "\n")
	return c.lines[file], nil
}

// Grep calls found with at least each line that has one of the words. That text may not be masked, and must not be sent.
func (c *Content) Grep(ctx context.Context, words []string, found func(file string, line int, text string)) error {
	if len(words) == 0 {
		return nil
	}
	if tree, inGit := c.files.(git.Tree); inGit {
		err := tree.GrepWords(ctx, words, found)
		if errors.Is(err, proc.ErrOutputLimit) {
			return nil // the names are so common that more of their lines would tell nothing
		}
		return err
	}
	paths, err := c.paths()
	for _, file := range paths {
		lines, readErr := c.Lines(file)
		for i, text := range lines {
			found(file, i+1, text)
		}
		err = errors.Join(err, readErr)
	}
	return err
}

// mayHold lists the files that may hold a text. Only their masked lines can tell whether they do.
func (c *Content) mayHold(ctx context.Context, text string) ([]string, error) {
	if tree, inGit := c.files.(git.Tree); inGit {
		return tree.FilesWith(ctx, text)
	}
	return c.paths()
}
