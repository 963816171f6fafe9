package branch

import (
	"context"
	"path"
	"slices"
	"strings"

	"parecer/internal/gate/lockfile"
	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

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
	// Sent are the changes to make a patch of. That of a long lock file starts from a made-up version: see sortLockFile.
	Sent   []diff.Change
	Unread []record.Unread
	// OnlyGenerated says that Sent holds generated files. With no source change to explain them, they may be edits by hand.
	OnlyGenerated bool
}

// Select applies the closed list of what passes unread: what the base calls generated, files that
// are not text, and a routine change to a lock file. Exempt files never get this far.
func (state *State) Select(ctx context.Context, changes []diff.Change, marks *panel.Marks) (Selection, error) {
	var s Selection
	var generated []diff.Change
	for _, change := range changes {
		why, sent, err := state.sortChange(ctx, change, marks)
		if err != nil {
			return Selection{}, err
		}
		if sent != nil {
			s.Sent = append(s.Sent, *sent)
		}
		if why != "" {
			s.Unread = append(s.Unread, record.Unread{File: change.Path, Why: why})
		}
		if why == record.Generated {
			generated = append(generated, change)
		}
	}
	if len(s.Sent) == 0 && len(generated) > 0 {
		s.Sent, s.OnlyGenerated = generated, true
		s.Unread = slices.DeleteFunc(s.Unread, func(u record.Unread) bool { return u.Why == record.Generated })
	}
	return s, nil
}

// sortChange gives the reason for which a change goes unread, and what is sent of it. A long lock file may have both.
func (state *State) sortChange(ctx context.Context, change diff.Change, marks *panel.Marks) (record.Omission, *diff.Change, error) {
	isLinkOrSubmodule := func(v diff.Version) bool { return v.Exists() && !v.IsFile() }
	if isLinkOrSubmodule(change.Old) || isLinkOrSubmodule(change.New) {
		return "", &change, nil
	}
	before, err := state.bytesOf(ctx, change.Old)
	if err != nil {
		return "", nil, err
	}
	after, err := state.bytesOf(ctx, change.New)
	if err != nil {
		return "", nil, err
	}
	var why record.Omission
	// A file that was text is read once more, since a program stays a program with some noise at its end.
	isText := func(data []byte) bool { return len(data) > 0 && disk.IsText(data) }
	switch {
	case lockfile.Is(change.Path):
		return state.sortLockFile(ctx, change, before, after)
	case len(before)+len(after) > 0 && !isText(before) && !isText(after):
		why = record.Binary
	default:
		generated, err := marks.Generated(change.Path)
		if err != nil {
			return "", nil, err
		}
		if generated {
			why = record.Generated
		}
	}
	// A picture among a skill's files is no instruction, but a page is one whatever bytes it has.
	isPage := why == record.Generated || slices.Contains([]string{"", ".md", ".mdc", ".txt", ".json", ".toml"}, strings.ToLower(path.Ext(change.Path)))
	if why == "" || isPage && state.Paths.IsLoaded(change.Path) {
		return "", &change, nil
	}
	return why, nil, nil
}

func (state *State) bytesOf(ctx context.Context, version diff.Version) ([]byte, error) {
	if !version.Exists() {
		return nil, nil
	}
	return state.Repo.Blob(ctx, git.ID(version.ID), maxSorted)
}

func (state *State) sortLockFile(ctx context.Context, change diff.Change, before, after []byte) (record.Omission, *diff.Change, error) {
	if !change.New.Exists() {
		return record.LockFile, nil, nil
	}
	addresses, unreadable := lockfile.NewSources(change.Path, disk.Text(before), disk.Text(after))
	if unreadable == nil && len(addresses) == 0 {
		return record.LockFile, nil, nil
	}
	if unreadable != nil || len(after) <= maxWholeLock || len(addresses) > maxAddresses {
		return "", &change, nil
	}
	rest, found := withoutLinesOf(string(after), addresses)
	if !found { // an address is spelled with escapes
		return "", &change, nil
	}
	// The patch starts from the new text less the lines that matter, so it shows just those, at their true line numbers.
	id, err := state.Repo.WriteBlob(ctx, rest)
	change.Old = diff.Version{Mode: change.New.Mode, ID: string(id)}
	return record.LockFile, &change, err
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
