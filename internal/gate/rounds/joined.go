package rounds

import (
	"context"

	"parecer/internal/record"
	"parecer/internal/record/store"
)

// maxIndexed is how many of the newest rounds of each place are looked at for other branches' work.
const maxIndexed = 2000

// joinedNames names the rounds outside the commits whose work the range holds: those of
// a branch that it is stacked on, has merged in, has picked from, or was renamed from.
func (f Finder) joinedNames(ctx context.Context) ([]store.Name, error) {
	index, err := f.index(ctx)
	if err != nil || len(index) == 0 || f.Work.Content.Empty() {
		return nil, err
	}
	runs, err := f.Work.Runs()
	if err != nil {
		return nil, err
	}
	var candidates, joined []store.Name
	for _, entry := range index {
		if runs.HasAny(entry.Sums) || runs.Has(entry.Tree) {
			candidates = append(candidates, entry.Name)
		}
	}
	rounds, err := f.Read(candidates)
	if err != nil {
		return nil, err
	}
	type origin struct{ folder, branch string }
	newest := map[origin]int{} // the sequence of each branch's last round that the range holds
	for _, round := range rounds {
		if !runs.Hold(round) {
			continue
		}
		landed, err := f.hasLanded(ctx, round)
		if err != nil {
			return nil, err
		}
		if name, _ := store.ParseName(round.Dir); !landed {
			from := origin{name.Folder, round.Branch}
			joined, newest[from] = append(joined, name), max(newest[from], round.Sequence)
		}
	}
	// The rounds that led up to those come along, and so do any that were run on the range's commits.
	for from, last := range newest {
		names, err := f.openIn(ctx, from.folder, func(round record.Round) bool { return round.Branch == from.branch })
		if err != nil {
			return nil, err
		}
		rounds, err := f.Read(names)
		if err != nil {
			return nil, err
		}
		for _, round := range rounds {
			if name, _ := store.ParseName(round.Dir); round.Sequence <= last || runs.Has(round.Head) {
				joined = append(joined, name)
			}
		}
	}
	return joined, nil
}

// index lists the newest rounds outside the commits.
func (f Finder) index(ctx context.Context) ([]store.Indexed, error) {
	var index []store.Indexed
	if f.local {
		index = f.kept().Index()
		index = index[max(0, len(index)-maxIndexed):]
	}
	for _, tree := range f.RecordTrees(ctx) {
		if _, known := f.indexes[tree.ID]; !known {
			lines, err := f.Repo.MessageLines(ctx, tree.ID, store.IndexKey, maxIndexed)
			if err != nil {
				return nil, err
			}
			f.indexes[tree.ID] = store.ParseIndex(lines)
		}
		index = append(index, f.indexes[tree.ID]...)
	}
	return index, nil
}
