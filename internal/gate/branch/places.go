package branch

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/safe"
)

// This file says which rounds are a branch's. One that a commit of the branch holds plainly is. Others lie
// outside any commit, in the git directory or on the records branch, among the rounds of all other branches.
// Such a round is the branch's if it was run on the branch, or if the branch holds its work. It stops
// being so once the base holds its work.

// maxIndexed is how many of the newest rounds of each place are looked at for other branches' work.
const maxIndexed = 2000

// places are the folders and trees in which a State looks for rounds.
type places struct {
	commits []fs.FS // the content, and for local records the work tree and HEAD
	outside []fs.FS // the records branch of each remote, and for local records the git directory
	local   bool
}

// listings keeps what git has listed of a tree, which never changes.
type listings struct {
	files map[git.ID][]string // see roundFiles
	index map[git.ID][]store.Indexed
}

func (p places) all() []fs.FS { return slices.Concat(p.commits, p.outside) }

// placesOf gives the places that anyone who has the remote can see. With local, it adds those that only this clone has.
func (state State) placesOf(ctx context.Context, local bool) places {
	p := places{commits: []fs.FS{state.Tree}, local: local}
	for _, tree := range state.RecordTrees(ctx) {
		p.outside = append(p.outside, tree)
	}
	if local {
		// HEAD's rounds are read too, so that deleting a failed round from the work tree does not get the content a new
		// review.
		p.commits = []fs.FS{state.Repo.OnDisk(ctx), state.Tree, state.Repo.Tree(ctx, state.Head)}
		p.outside = append(p.outside, state.Kept().FS())
	}
	return p
}

// Kept is the clone's own copy of its rounds.
func (p *Project) Kept() store.Kept { return store.KeptIn(p.Repo) }

// RecordsApart reports whether new records go to a branch of their own, and not into the work's commits.
func (p *Project) RecordsApart() bool { return p.Config.Gate.RecordsBranch != "" }

// IsRecordsRef reports whether a ref is the records branch, here or on a remote.
func (p *Project) IsRecordsRef(ref git.Ref) bool {
	return p.RecordsApart() && ref.Branch() == p.Config.Gate.RecordsBranch
}

// RefID is where a ref was when the branches were read; "" where there is none.
func (p *Project) RefID(name string) git.ID {
	if i := slices.IndexFunc(p.Refs, func(ref git.Ref) bool { return ref.Name == name }); i >= 0 {
		return p.Refs[i].ID
	}
	return ""
}

// SetRef notes that parecer has moved a ref since, or for "" removed it.
func (p *Project) SetRef(name string, id git.ID) {
	p.Refs = slices.DeleteFunc(slices.Clone(p.Refs), func(ref git.Ref) bool { return ref.Name == name })
	if id != "" {
		p.Refs = append(p.Refs, git.Ref{Name: name, ID: id})
	}
}

// RecordTrees gives the records branch as each remote had it when it was last fetched or pushed.
func (p *Project) RecordTrees(ctx context.Context) []git.Tree {
	var trees []git.Tree
	for _, ref := range p.Refs {
		// A local branch of that name was made by hand, unless this repository is the remote itself.
		published := ref.OfRemote() != "" || p.Repo.Bare()
		if published && p.IsRecordsRef(ref) && !slices.ContainsFunc(trees, func(t git.Tree) bool { return t.ID == ref.ID }) {
			trees = append(trees, p.Repo.Tree(ctx, ref.ID))
		}
	}
	return trees
}

// freshNames names the branch's rounds that the base does not have yet, in one story's folder or, for "", in all.
//
// They come from three sources: the branch's commits, the rounds that were run under the branch's name, and the rounds of
// other branches whose work it holds. The third is the slowest to find, so it is skipped where it cannot add anything.
func (state State) freshNames(ctx context.Context, folder string) ([]store.Name, error) {
	own, err := state.ownStory()
	if err != nil {
		return nil, err
	}
	names := state.committedNames(ctx)
	lookFurther := folder == "" || folder != own.Folder
	if own.Folder != "" && (folder == "" || folder == own.Folder) {
		// Branches such as fix/login and chore/login share a folder, and so do a branch's old name and its new one.
		open, err := state.openIn(ctx, own.Folder, func(round record.Round) bool {
			isOwn := round.Branch == safe.UTF8(state.Branch) || state.wasRenamedFrom(round)
			lookFurther = lookFurther || !isOwn
			return isOwn
		})
		if err != nil {
			return nil, err
		}
		names = append(names, open...)
	}
	if lookFurther {
		joined, err := state.joinedNames(ctx)
		if err != nil {
			return nil, err
		}
		names = append(names, joined...)
	}
	return slices.DeleteFunc(distinct(names), func(name store.Name) bool {
		return folder != "" && name.Folder != folder || state.baseHasRecord(ctx, name.Dir)
	}), nil
}

// wasRenamedFrom reports whether this clone ran a round on a branch that it no longer has.
func (state State) wasRenamedFrom(round record.Round) bool {
	return state.places.local && state.RefID(git.BranchRef(round.Branch)) == "" && store.Has(state.Kept().FS(), round.Dir)
}

func (state State) baseHasRecord(ctx context.Context, dir string) bool {
	return slices.ContainsFunc(state.Bases, func(base git.ID) bool { return store.Has(state.Repo.Tree(ctx, base), dir) })
}

// committedNames names the rounds that the content adds to the base, less those that only lie in the work tree so far.
func (state State) committedNames(ctx context.Context) []store.Name {
	return state.addedNames(func(dir string) bool { return !state.isUncommitted(ctx, dir) })
}

func (state State) addedNames(keep func(dir string) bool) []store.Name {
	var names []store.Name
	for _, change := range state.Changes {
		if name, isRecord := store.Owner(change.Path); isRecord && addsRound(change) && keep(name.Dir) {
			names = append(names, name)
		}
	}
	return names
}

// isUncommitted reports whether a round of the content was run in this clone, and no commit has taken it yet.
func (state State) isUncommitted(ctx context.Context, dir string) bool {
	has := func(commit git.ID) bool { return store.Has(state.Repo.Tree(ctx, commit), dir) }
	if state.Source == Committed || slices.ContainsFunc(state.Parents(), has) {
		return false
	}
	round, err := store.Read(state.Kept().FS(), dir)
	// A squash and a soft reset bring committed rounds in as if they were new.
	return err == nil && !has(git.ID(git.BranchRef(round.Branch))) && !has("ORIG_HEAD")
}

// ForeignRounds names the rounds in the content that belong to another branch, whose review left them in the work tree.
func (state State) ForeignRounds(ctx context.Context) ([]store.Name, error) {
	var foreign []store.Name
	for _, name := range state.addedNames(func(dir string) bool { return state.isUncommitted(ctx, dir) }) {
		own, err := state.freshNames(ctx, name.Folder)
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
func (state State) openIn(ctx context.Context, folder string, wanted func(record.Round) bool) ([]store.Name, error) {
	old, err := store.List(state.Repo.Tree(ctx, state.Base), folder)
	if err != nil {
		return nil, err
	}
	inCommits := map[store.Name]bool{}
	for _, name := range old {
		inCommits[name] = true
	}
	var open []store.Name
	for i, place := range state.places.all() {
		names, err := store.List(place, folder)
		if err != nil {
			return nil, err
		}
		names = slices.DeleteFunc(names, func(name store.Name) bool { return inCommits[name] })
		if i < len(state.places.commits) {
			// The work tree's copy of a kept round says nothing about whose it is.
			names = slices.DeleteFunc(names, func(name store.Name) bool {
				return !store.Has(state.Repo.Tree(ctx, state.Head), name.Dir) && state.places.local && store.Has(state.Kept().FS(), name.Dir)
			})
			for _, name := range names {
				inCommits[name] = true
			}
		} else if names, err = state.sinceLanding(ctx, names, wanted); err != nil {
			return nil, err
		}
		open = append(open, names...)
	}
	return open, nil
}

// sinceLanding keeps the rounds of one folder that came after the last one whose work reached the base.
//
// A folder is used again when a later branch has the same name, and may then hold thousands of rounds. So they are read from
// the newest back, and the reading of each subject stops at the first round that is too old.
func (state State) sinceLanding(ctx context.Context, names []store.Name, wanted func(record.Round) bool) ([]store.Name, error) {
	slices.SortStableFunc(names, func(a, b store.Name) int { return b.Number - a.Number })
	landedAt, sequences := 0, map[store.Name]int{}
	ended := map[record.Subject]bool{}
	for _, name := range names {
		if ended[name.Subject] {
			continue
		}
		rounds, err := state.Read([]store.Name{name})
		if err != nil {
			return nil, err
		}
		for _, round := range rounds {
			if !wanted(round) {
				continue
			}
			landed, err := state.hasLanded(ctx, round)
			if err != nil {
				return nil, err
			}
			sequences[name], ended[name.Subject] = round.Sequence, landed || round.Sequence < landedAt
			if landed {
				landedAt = max(landedAt, round.Sequence)
			}
		}
	}
	return slices.DeleteFunc(names, func(name store.Name) bool { return sequences[name] <= landedAt }), nil
}

// hasLanded reports whether the base holds a round's record, or the very change that it was about.
func (state State) hasLanded(ctx context.Context, round record.Round) (landed bool, err error) {
	switch {
	case state.baseHasRecord(ctx, round.Dir):
		return true, nil
	case store.Has(state.Repo.Tree(ctx, state.Head), round.Dir):
		return false, nil
	}
	return state.work.BaseHolds(ctx, round)
}

// InBase reports whether the base has the work that a round belongs to. That is so for a failed
// round too, once a later round of the same person on the same branch has reached the base.
func (state State) InBase(ctx context.Context, round record.Round) (bool, error) {
	const mostLater = 20
	if state.baseHasRecord(ctx, round.Dir) {
		return true, nil
	}
	names, err := state.Names(round.Folder())
	if err != nil {
		return false, err
	}
	names = slices.DeleteFunc(names, func(name store.Name) bool { return name.Subject == round.Subject && name.Number < round.Number })
	slices.SortStableFunc(names, func(a, b store.Name) int { return a.Number - b.Number })
	later, err := state.Read(names[:min(len(names), mostLater)])
	for _, other := range later {
		if other.Who != round.Who || other.Branch != round.Branch || other.Sequence < round.Sequence {
			continue
		}
		if landed, err := state.hasLanded(ctx, other); landed || err != nil {
			return landed, err
		}
	}
	return false, err
}

// joinedNames names the rounds outside the commits whose work the range holds: those of
// a branch that it is stacked on, has merged in, has picked from, or was renamed from.
func (state State) joinedNames(ctx context.Context) ([]store.Name, error) {
	index, err := state.index(ctx)
	if err != nil || len(index) == 0 || state.Content.Empty() {
		return nil, err
	}
	runs, err := state.work.Runs()
	if err != nil {
		return nil, err
	}
	var candidates, joined []store.Name
	for _, entry := range index {
		if runs.HasAny(entry.Sums) || runs.Has(entry.Tree) {
			candidates = append(candidates, entry.Name)
		}
	}
	rounds, err := state.Read(candidates)
	if err != nil {
		return nil, err
	}
	type origin struct{ folder, branch string }
	newest := map[origin]int{} // the sequence of each branch's last round that the range holds
	for _, round := range rounds {
		if !runs.Hold(round) {
			continue
		}
		landed, err := state.hasLanded(ctx, round)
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
		names, err := state.openIn(ctx, from.folder, func(round record.Round) bool { return round.Branch == from.branch })
		if err != nil {
			return nil, err
		}
		rounds, err := state.Read(names)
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
func (state State) index(ctx context.Context) ([]store.Indexed, error) {
	var index []store.Indexed
	if state.places.local {
		index = state.Kept().Index()
		index = index[max(0, len(index)-maxIndexed):]
	}
	for _, tree := range state.RecordTrees(ctx) {
		if _, known := state.listed.index[tree.ID]; !known {
			lines, err := state.Repo.MessageLines(ctx, tree.ID, store.IndexKey, maxIndexed)
			if err != nil {
				return nil, err
			}
			state.listed.index[tree.ID] = store.ParseIndex(lines)
		}
		index = append(index, state.listed.index[tree.ID]...)
	}
	return index, nil
}

// sameNames names the rounds that may have the content's fingerprint, going by the start of it in their folder's name. It
// looks in the branch's own folder and commits, and with everywhere among the rounds of all branches.
func (state State) sameNames(ctx context.Context, everywhere bool) ([]store.Name, error) {
	own, err := state.ownStory()
	if err != nil {
		return nil, err
	}
	names := state.committedNames(ctx)
	if own.Folder != "" {
		inFolder, err := state.Names(own.Folder)
		if err != nil {
			return nil, err
		}
		names = append(names, inFolder...)
	}
	short := record.Short(state.Content.Fingerprint)
	if everywhere {
		all, err := state.everyName(short)
		if err != nil {
			return nil, err
		}
		names = append(names, all...)
	}
	return distinct(slices.DeleteFunc(names, func(name store.Name) bool { return name.Short != short })), nil
}

// everyName names the rounds of every place whose folder's name has some ending, or all of them for "".
func (state State) everyName(ending string) ([]store.Name, error) {
	var names []store.Name
	if state.places.local {
		for _, entry := range state.Kept().Index() {
			names = append(names, entry.Name)
		}
	}
	for i, place := range state.places.all() {
		tree, isTree := place.(git.Tree)
		if !isTree {
			continue
		}
		// The commits differ little from each other, so they share one note. Each records branch has its own.
		files, err := state.roundFiles(tree, "rounds-"+strconv.Itoa(max(0, i+1-len(state.places.commits))))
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
func (state State) roundFiles(tree git.Tree, note string) ([]string, error) {
	specs, err := tree.Folder(gate.Specs)
	if err != nil {
		return nil, err
	}
	files, known := state.listed.files[specs.ID]
	if !known && specs.ID != state.Repo.EmptyTree() {
		files, err = specs.Matching(note, func(file string) bool { return path.Base(file) == store.RoundFile })
	}
	if err == nil {
		state.listed.files[specs.ID] = files
	}
	return files, err
}
