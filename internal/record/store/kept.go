package store

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/record"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
)

// Kept is the clone's own copy of every round that it has run or decided on. It is a folder of
// the git directory that all work trees share, so no stash, clean, reset or switch can lose a round.
type Kept struct{ dir string }

// indexFile has a line for each kept round, oldest first.
const indexFile = "index"

// KeptIn gives a repository's kept rounds.
func KeptIn(repo *git.Repo) Kept { return Kept{filepath.Join(repo.CommonDir, "parecer", "rounds")} }

// FS reads them, under the paths that they have in a commit.
func (k Kept) FS() fs.FS { return os.DirFS(k.dir) }

// Path is where a round's folder is on the disk.
func (k Kept) Path(dir string) string { return filepath.Join(k.dir, filepath.FromSlash(dir)) }

// Lock lets one process at a time write this clone's records.
func (k Kept) Lock(ctx context.Context, waiting func()) (unlock func(), err error) {
	return disk.Lock(ctx, filepath.Join(filepath.Dir(k.dir), "lock"), waiting)
}

// Index lists the kept rounds, oldest first.
func (k Kept) Index() []Indexed {
	text, _ := fs.ReadFile(k.FS(), indexFile) // there is none before the first round
	return ParseIndex(string(text))
}

// Keep stores a round, or the decisions on it that are new. The caller holds the lock.
func (k Kept) Keep(c Copy) error {
	if err := k.Renumber(c.Round); err != nil {
		return err
	}
	root, err := disk.Create(k.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	// The index comes first, since a line with no round behind it does no harm.
	if !Has(k.FS(), c.Dir) {
		index, _ := fs.ReadFile(k.FS(), indexFile)
		if err := root.Write(indexFile, append(index, IndexLine(c.Round)...), 0o666); err != nil {
			return err
		}
	}
	return c.WriteTo(root)
}

// Renumber gives a kept round the next free number, if other has the same name and is a different round. The caller holds
// the lock.
func (k Kept) Renumber(other record.Round, places ...fs.FS) error {
	if !Clashes(k.FS(), other) {
		return nil
	}
	// A kept round that cannot be read has nothing to save.
	if own, err := Load([]fs.FS{k.FS()}, other.Dir); err == nil {
		has := func(place fs.FS) bool { return Has(place, own.Dir) }
		for slices.ContainsFunc(append(places, k.FS()), has) {
			own.Number++
			own.Dir = path.Join(path.Dir(own.Dir), own.Name())
		}
		renumbered, err := Encode(own.Round, own.Files[VerdictFile])
		if err != nil {
			return err
		}
		if err := k.Keep(renumbered); err != nil {
			return err
		}
	}
	return os.RemoveAll(k.Path(other.Dir))
}

// Indexed is a round as an index lists it. With an index, the rounds that may be about some
// commits are found without reading any. The records branch has one too, in its commit messages.
type Indexed struct {
	Name
	Sums []uint64 // the line sums of its steps
	Tree string   // the content that it saw
}

// IndexKey starts each line of an index.
const IndexKey = "Round: "

// IndexLine lists a round, as in "Round: specs/012-login/reviews/change-r1-3f9a1c (00c0ffee00c0ffee TREE)".
func IndexLine(round record.Round) string {
	var sums []string
	for _, step := range round.Steps {
		sums = append(sums, step.Lines)
	}
	return IndexKey + round.Dir + " (" + strings.Join(append(sums, round.Tree), " ") + ")\n"
}

// ParseIndex reads the index lines of a text, and skips all others.
func ParseIndex(text string) []Indexed {
	var index []Indexed
	for line := range strings.Lines(text) {
		line, listed := strings.CutPrefix(line, IndexKey)
		end := strings.LastIndex(line, " (")
		name, named := ParseName(line[:max(end, 0)])
		if !listed || !named {
			continue
		}
		entry := Indexed{Name: name}
		for word := range strings.FieldsSeq(strings.Trim(line[end:], " ()\r\n")) {
			if sum, err := strconv.ParseUint(word, 16, 64); err == nil {
				entry.Sums = append(entry.Sums, sum)
			} else {
				entry.Tree = word // An object id is too long to be a sum.
			}
		}
		index = append(index, entry)
	}
	return index
}
