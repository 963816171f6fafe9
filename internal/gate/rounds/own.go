package rounds

import (
	"context"
	"slices"

	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/safe"
)

// Fresh reads the rounds that the base does not have yet: a folder's, or all for "".
func (f Finder) Fresh(ctx context.Context, folder string) ([]record.Round, error) {
	names, err := f.FreshNames(ctx, folder)
	if err != nil {
		return nil, err
	}
	return f.Read(names)
}

// FreshNames names the branch's rounds that the base does not have yet, in one story's folder or, for "", in all.
//
// They come from three sources: the branch's commits, the rounds that were run under the branch's name, and the rounds of
// other branches whose work it holds. The third is the slowest to find, so it is skipped where it cannot add anything.
func (f Finder) FreshNames(ctx context.Context, folder string) ([]store.Name, error) {
	own, err := f.Folder()
	if err != nil {
		return nil, err
	}
	names := f.committedNames(ctx)
	lookFurther := folder == "" || folder != own
	if own != "" && (folder == "" || folder == own) {
		// Branches such as fix/login and chore/login share a folder, and so do a branch's old name and its new one.
		open, err := f.openIn(ctx, own, func(round record.Round) bool {
			isOwn := round.Branch == safe.UTF8(f.Branch) || f.wasRenamedFrom(round)
			lookFurther = lookFurther || !isOwn
			return isOwn
		})
		if err != nil {
			return nil, err
		}
		names = append(names, open...)
	}
	if lookFurther {
		joined, err := f.joinedNames(ctx)
		if err != nil {
			return nil, err
		}
		names = append(names, joined...)
	}
	return slices.DeleteFunc(distinct(names), func(name store.Name) bool {
		return folder != "" && name.Folder != folder || f.baseHasRecord(ctx, name.Dir)
	}), nil
}

// wasRenamedFrom reports whether this clone ran a round on a branch that it no longer has.
func (f Finder) wasRenamedFrom(round record.Round) bool {
	isBranch := func(ref git.Ref) bool { return ref.Name == git.BranchRef(round.Branch) }
	return f.local && !slices.ContainsFunc(f.Refs, isBranch) && store.Has(f.kept().FS(), round.Dir)
}

// committedNames names the rounds that the content adds to the base, less those that only lie in the work tree so far.
func (f Finder) committedNames(ctx context.Context) []store.Name {
	return f.addedNames(func(dir string) bool { return !f.isUncommitted(ctx, dir) })
}

func (f Finder) addedNames(keep func(dir string) bool) []store.Name {
	var names []store.Name
	for _, change := range f.Changes {
		if name, isRecord := store.Owner(change.Path); isRecord && IsAddedBy(change) && keep(name.Dir) {
			names = append(names, name)
		}
	}
	return names
}

// isUncommitted reports whether a round of the content was run in this clone, and no commit has taken it yet.
func (f Finder) isUncommitted(ctx context.Context, dir string) bool {
	has := func(commit git.ID) bool { return store.Has(f.Repo.Tree(ctx, commit), dir) }
	if f.Committed || slices.ContainsFunc(f.Parents, has) {
		return false
	}
	if _, known := f.ranOn[dir]; !known {
		round, err := store.Read(f.kept().FS(), dir)
		if err != nil {
			return false
		}
		f.ranOn[dir] = round.Branch
	}
	// A squash and a soft reset bring committed rounds in as if they were new.
	return !has(git.ID(git.BranchRef(f.ranOn[dir]))) && !has("ORIG_HEAD")
}

// Foreign names the rounds in the content that belong to another branch, whose review left them in the work tree.
func (f Finder) Foreign(ctx context.Context) ([]store.Name, error) {
	var foreign []store.Name
	for _, name := range f.addedNames(func(dir string) bool { return f.isUncommitted(ctx, dir) }) {
		own, err := f.FreshNames(ctx, name.Folder)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(own, name) {
			foreign = append(foreign, name)
		}
	}
	return foreign, nil
}

// openIn names the rounds of a folder that are not known to have reached the base. Every such round in a commit counts. One
// that lies outside the commits counts only if wanted accepts it.
func (f Finder) openIn(ctx context.Context, folder string, wanted func(record.Round) bool) ([]store.Name, error) {
	old, err := store.List(f.Repo.Tree(ctx, f.Bases[0]), folder)
	if err != nil {
		return nil, err
	}
	inCommits := map[store.Name]bool{}
	for _, name := range old {
		inCommits[name] = true
	}
	var open []store.Name
	for i, place := range f.all() {
		names, err := store.List(place, folder)
		if err != nil {
			return nil, err
		}
		names = slices.DeleteFunc(names, func(name store.Name) bool { return inCommits[name] })
		if i < len(f.commits) {
			// The work tree's copy of a kept round says nothing about whose it is.
			names = slices.DeleteFunc(names, func(name store.Name) bool {
				return !store.Has(f.Repo.Tree(ctx, f.Head), name.Dir) && f.local && store.Has(f.kept().FS(), name.Dir)
			})
			for _, name := range names {
				inCommits[name] = true
			}
		} else if names, err = f.sinceLanding(ctx, names, wanted); err != nil {
			return nil, err
		}
		open = append(open, names...)
	}
	return open, nil
}
