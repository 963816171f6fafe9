package rounds

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
)

// This file lists rounds by the names of their folders, and reads none.

// Names lists the rounds of a spec folder, or of all of them for "", whichever branch they are of.
func (f Finder) Names(folder string) ([]store.Name, error) {
	if folder == "" {
		names, err := f.everyName("")
		return distinct(names), err
	}
	var names []store.Name
	for _, place := range f.all() {
		found, err := store.List(place, folder)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	return distinct(names), nil
}

func distinct(names []store.Name) []store.Name {
	slices.SortFunc(names, func(a, b store.Name) int { return cmp.Compare(a.Dir, b.Dir) })
	return slices.Compact(names)
}

// SameNames names the rounds that may have the content's fingerprint, going by the start of it in their folder's name. It
// looks in the branch's own folder and commits, and with everywhere among the rounds of all branches.
func (f Finder) SameNames(ctx context.Context, everywhere bool) ([]store.Name, error) {
	own, err := f.Folder()
	if err != nil {
		return nil, err
	}
	names := f.committedNames(ctx)
	if own != "" {
		inFolder, err := f.Names(own)
		if err != nil {
			return nil, err
		}
		names = append(names, inFolder...)
	}
	short := record.Short(f.Work.Content.Fingerprint)
	if everywhere {
		all, err := f.everyName(short)
		if err != nil {
			return nil, err
		}
		names = append(names, all...)
	}
	return distinct(slices.DeleteFunc(names, func(name store.Name) bool { return name.Short != short })), nil
}

// everyName names the rounds of every place whose folder's name has some ending, or all of them for "".
func (f Finder) everyName(ending string) ([]store.Name, error) {
	var names []store.Name
	if f.local {
		for _, entry := range f.kept().Index() {
			names = append(names, entry.Name)
		}
	}
	for i, place := range f.all() {
		tree, isTree := place.(git.Tree)
		if !isTree {
			continue
		}
		// The commits differ little from each other, so they share one note. Each records branch has its own.
		files, err := f.roundFiles(tree, "rounds-"+strconv.Itoa(max(0, i+1-len(f.commits))))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if strings.HasSuffix(file, ending+"/"+store.RoundFile) {
				names = append(names, store.ParseNames([]string{path.Join(gate.Specs, path.Dir(file))})...)
			}
		}
	}
	return names, nil
}

// roundFiles lists the round.toml files of a tree, by their paths inside specs/.
func (f Finder) roundFiles(tree git.Tree, note string) ([]string, error) {
	specs, err := tree.Folder(gate.Specs)
	if err != nil {
		return nil, err
	}
	files, known := f.files[specs.ID]
	if !known && specs.ID != f.Repo.EmptyTree() {
		files, err = specs.Matching(note, func(file string) bool { return path.Base(file) == store.RoundFile })
	}
	if err == nil {
		f.files[specs.ID] = files
	}
	return files, err
}
