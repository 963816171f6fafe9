// Package unread holds the closed list of what passes with no reviewer reading it, besides exempt files: what the base
// calls generated, files that are not text, and a routine change to a lock file. Where a rule cannot tell, the change is read.
package unread

import (
	"context"
	"path"
	"slices"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/gate/lockfile"
	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// Blobs reads the versions of files.
type Blobs interface {
	Blob(ctx context.Context, id git.ID, limit int64) ([]byte, error)
}

const (
	// maxSorted is how much of a file is read to tell what it is. No round can send more.
	maxSorted = 32 << 20
	// maxWholeLock is the size up to which a lock file that has to be read is sent as any other file is.
	maxWholeLock = 8 << 10
	// maxAddresses is the number of new places past which an excerpt would be most of the file.
	maxAddresses = 500
)

// Selection sorts changes into those that a reviewer is sent and those that pass unread.
type Selection struct {
	// Sent are the changes to make a patch of. That of a long lock file starts from a made-up version: see inspection.
	Sent   []diff.Change
	Unread []record.Unread
	// OnlyGenerated says that Sent holds generated files. With no source change to explain them, they may be edits by hand.
	OnlyGenerated bool
}

// All reports whether every change passes unread, and then gives the reasons.
// It does not ask which files are generated, since those are sent where nothing else is.
func All(ctx context.Context, repo Blobs, paths gate.Paths, changes []diff.Change) (reasons []record.Unread, all bool, err error) {
	for _, change := range changes {
		found, err := inspect(ctx, repo, paths, change)
		if err != nil || found.why == "" {
			return nil, false, err
		}
		reasons = append(reasons, record.Unread{File: change.Path, Why: found.why})
	}
	return reasons, true, nil
}

// Select sorts the changes of a round.
func Select(ctx context.Context, repo *git.Repo, paths gate.Paths, changes []diff.Change, marks *panel.Marks) (Selection, error) {
	var s Selection
	var generated []diff.Change
	for _, change := range changes {
		found, err := inspect(ctx, repo, paths, change)
		if err != nil {
			return Selection{}, err
		}
		marked, err := marks.Generated(change.Path)
		if err != nil {
			return Selection{}, err
		}
		switch {
		case found.why != "":
		case found.excerptFrom != nil:
			id, err := repo.WriteBlob(ctx, *found.excerptFrom)
			if err != nil {
				return Selection{}, err
			}
			change.Old = diff.Version{Mode: change.New.Mode, ID: string(id)}
			found.why, s.Sent = record.LockFile, append(s.Sent, change)
		case marked && isFile(change) && !lockfile.Is(change.Path) && !paths.IsLoaded(change.Path):
			found.why, generated = record.Generated, append(generated, change)
		default:
			s.Sent = append(s.Sent, change)
			continue
		}
		s.Unread = append(s.Unread, record.Unread{File: change.Path, Why: found.why})
	}
	if len(s.Sent) == 0 && len(generated) > 0 {
		s.Sent, s.OnlyGenerated = generated, true
		s.Unread = slices.DeleteFunc(s.Unread, func(u record.Unread) bool { return u.Why == record.Generated })
	}
	return s, nil
}

// isFile is false for a link and for a submodule, which are always read.
func isFile(c diff.Change) bool {
	return (!c.Old.Exists() || c.Old.IsFile()) && (!c.New.Exists() || c.New.IsFile())
}

// inspection is what a change's bytes say about it. The zero value is a change that is read whole.
type inspection struct {
	why record.Omission // it passes unread
	// excerptFrom is a long lock file's new text less the lines that matter. A patch that
	// starts from there shows just those lines, at their true line numbers.
	excerptFrom *string
}

func inspect(ctx context.Context, repo Blobs, paths gate.Paths, change diff.Change) (inspection, error) {
	if !isFile(change) {
		return inspection{}, nil
	}
	var versions [2][]byte
	for i, version := range []diff.Version{change.Old, change.New} {
		if version.Exists() {
			data, err := repo.Blob(ctx, git.ID(version.ID), maxSorted)
			if err != nil {
				return inspection{}, err
			}
			versions[i] = data
		}
	}
	before, after := versions[0], versions[1]
	if lockfile.Is(change.Path) {
		return inspectLockFile(change, before, after), nil
	}
	// A file that was text is read once more, since a program stays a program with some noise at its end.
	isText := func(data []byte) bool { return len(data) > 0 && disk.IsText(data) }
	if len(before)+len(after) == 0 || isText(before) || isText(after) {
		return inspection{}, nil
	}
	// A picture among a skill's files is no instruction, but a page is one whatever bytes it has.
	isPage := slices.Contains([]string{"", ".md", ".mdc", ".txt", ".json", ".toml"}, strings.ToLower(path.Ext(change.Path)))
	if isPage && paths.IsLoaded(change.Path) {
		return inspection{}, nil
	}
	return inspection{why: record.Binary}, nil
}

func inspectLockFile(change diff.Change, before, after []byte) inspection {
	if !change.New.Exists() {
		return inspection{why: record.LockFile}
	}
	addresses, err := lockfile.NewSources(change.Path, disk.Text(before), disk.Text(after))
	switch {
	case err != nil:
		return inspection{}
	case len(addresses) == 0:
		return inspection{why: record.LockFile}
	case len(after) <= maxWholeLock || len(addresses) > maxAddresses:
		return inspection{}
	}
	rest, found := withoutLinesOf(string(after), addresses)
	if !found { // An address is spelled with escapes.
		return inspection{}
	}
	return inspection{excerptFrom: &rest}
}

// withoutLinesOf removes from a text the first few lines that hold each address, and reports whether each was found.
func withoutLinesOf(text string, addresses []string) (rest string, found bool) {
	const perAddress = 5
	seen := map[string]int{}
	var kept strings.Builder
	for line := range strings.Lines(text) {
		i := slices.IndexFunc(addresses, func(address string) bool { return seen[address] < perAddress && strings.Contains(line, address) })
		if i < 0 {
			kept.WriteString(line)
			continue
		}
		seen[addresses[i]]++
	}
	return kept.String(), !slices.ContainsFunc(addresses, func(address string) bool { return seen[address] == 0 })
}
