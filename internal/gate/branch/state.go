package branch

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/coverage"
	"parecer/internal/gate/rounds"
	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
	"parecer/internal/text/secret"
)

// Source is where viewed content comes from.
type Source int

// The sources.
const (
	Committed Source = iota
	Staged
	WorkTree
)

// State is some content on a branch, with the rounds that are in sight. It is a value, so nobody who is handed one
// can change the caller's. To ask about other content or other rounds, make another with one of the With methods.
type State struct {
	*Project
	Branch  string   // "" for a tag or a detached HEAD
	Head    git.ID   // the commit that the content is, or stands on
	Merging []git.ID // the other parents of a merge under way
	Tree    git.Tree
	Base    git.ID
	Bases   []git.ID // Base first; several where it has merged protected branches that had gone apart
	Paths   gate.Paths
	Changes []diff.Change // from the base, of every path
	Content gate.Content
	Source  Source
	// Rules is the commit whose exempt list, reviewers and texts judge the work. It is the base,
	// unless the branch is older than the set-up. Then it is the trunk.
	Rules git.Tree

	sight   rounds.Sight
	trusted func(record.Round) bool // nil trusts every round

	// What is worked out only when it is asked for, and then once.
	story func() (Story, error)
	work  *coverage.Work
}

// Uncommitted views what a commit would hold now if staged, else the work tree with its new files.
func (p *Project) Uncommitted(ctx context.Context, staged bool) (State, error) {
	source, snapshot := WorkTree, p.Repo.WorkTree
	if staged {
		source, snapshot = Staged, p.Repo.Staged
	}
	branchName, head, err := p.Head(ctx)
	if err != nil {
		return State{}, err
	}
	snapped := proc.Ahead(func() (git.ID, error) { return snapshot(ctx) })
	state := State{Project: p, Branch: branchName, Head: head, Merging: p.Repo.Merging(), Source: source}
	baseErr := state.findBase(ctx)
	tree, err := snapped()
	if err := cmp.Or(err, baseErr); err != nil {
		return State{}, err
	}
	state.Tree = p.Repo.Tree(ctx, tree)
	if err := state.measure(ctx); err != nil {
		return State{}, err
	}
	return state.WithLocalRecords(ctx), nil
}

// At views a commit as the named branch, with the rounds that the commit and the records branch hold.
func (p *Project) At(ctx context.Context, branchName string, commit git.ID) (State, error) {
	state := State{Project: p, Branch: branchName, Head: commit, Tree: p.Repo.Tree(ctx, commit)}
	state.sight = rounds.Published(state.Tree, p.RecordTrees(ctx))
	if err := state.findBase(ctx); err != nil {
		return State{}, err
	}
	err := state.measure(ctx)
	return state, err
}

// WithLocalRecords is the same content with this clone's own rounds in sight too, read afresh.
func (state State) WithLocalRecords(ctx context.Context) State {
	local := state
	local.sight = state.Rounds().WithLocal(ctx).Sight
	return local
}

// Parents are the commits that the content stands on.
func (state State) Parents() []git.ID { return append([]git.ID{state.Head}, state.Merging...) }

// OwnChanges is what uncommitted content changes itself: in a merge, what differs from every parent.
func (state State) OwnChanges(ctx context.Context) ([]diff.Change, error) {
	if state.Head == state.Base && len(state.Merging) == 0 {
		return state.Changes, nil
	}
	changes, err := state.Repo.Changes(ctx, cmp.Or(state.Head, state.Repo.EmptyTree()), state.Tree.ID)
	for _, parent := range state.Merging {
		theirs := state.Repo.Tree(ctx, parent)
		changes = slices.DeleteFunc(changes, func(c diff.Change) bool {
			version, findErr := theirs.Version(c.Path)
			err = cmp.Or(err, findErr)
			return version == c.New
		})
	}
	return changes, err
}

// FitsShared reports whether the branch is the trunk or protected, and takes these changes with no spec and no round.
func (state State) FitsShared(ctx context.Context, changes []diff.Change) (bool, error) {
	if !state.IsShared(state.Branch) {
		return false, nil
	}
	starting, err := state.Starting(ctx)
	return state.Paths.FitsProtected(changes, starting), err
}

// Joined reports whether the range is made of whole pull requests: by a merge queue, or by the trunk itself.
func (state State) Joined() bool { return state.ofPullRequests || QueueTarget(state.Branch) != "" }

// QueueTarget is the branch that one of GitHub's "gh-readonly-queue/TARGET/pr-N-COMMIT" is to join; "" for any other name.
func QueueTarget(branchName string) string {
	rest, queued := strings.CutPrefix(branchName, "gh-readonly-queue/")
	if !queued || !strings.Contains(rest, "/") {
		return ""
	}
	return path.Dir(rest)
}

func (state *State) findBase(ctx context.Context) (err error) {
	state.Bases, err = state.nearestBases(ctx)
	if err != nil {
		return err
	}
	state.Base = state.Bases[0]
	state.Rules, err = state.rulesFor(ctx, state.Base)
	if err != nil {
		return err
	}
	state.Paths, err = state.PathsAt(ctx, state.Rules.ID)
	return err
}

func (p *Project) rulesFor(ctx context.Context, base git.ID) (git.Tree, error) {
	candidates := []git.ID{base}
	if len(p.Tips) > 0 && !p.Local {
		candidates = append(candidates, p.TrunkFirst()[0].ID)
	}
	for _, commit := range candidates {
		tree := p.Repo.Tree(ctx, commit)
		if isSetUp, err := tree.Has(config.Path); err != nil || isSetUp {
			return tree, err
		}
	}
	return p.Repo.Tree(ctx, base), nil
}

// measure compares the content with the base.
func (state *State) measure(ctx context.Context) (err error) {
	state.Changes, err = state.Repo.Changes(ctx, state.Base, state.Tree.ID)
	if err != nil {
		return err
	}
	state.Paths.Loaded, err = state.loadedFiles(ctx)
	if err != nil {
		return err
	}
	span := coverage.Range{
		Tree: state.Tree.ID, Head: state.Head, Merging: state.Merging, Bases: state.Bases,
		Changes: state.Changes, Paths: state.Paths, Joined: state.Joined(), Apart: state.RecordTrees(ctx),
	}
	if state.Source != Committed {
		span.Proposed = state.Repo.Proposed()
	}
	state.work = coverage.New(ctx, state.Repo, span)
	state.Content = state.work.Content
	state.findStoryLater()
	return nil
}

// nearestBases are the bases that the content will have once a merge under way is committed.
func (state State) nearestBases(ctx context.Context) ([]git.ID, error) {
	bases, err := state.bases(ctx, state.Branch, state.Head)
	if err != nil {
		return nil, err
	}
	if len(state.Merging) == 0 {
		return bases, nil
	}
	for _, parent := range state.Merging {
		others, err := state.bases(ctx, state.Branch, parent)
		if err != nil {
			return nil, err
		}
		bases = append(bases, others...)
	}
	return state.Repo.Newest(ctx, bases)
}

// PathsAt sorts files by a commit's exempt list, so that a branch cannot exempt its own work.
func (p *Project) PathsAt(ctx context.Context, commit git.ID) (gate.Paths, error) {
	cfg, err := PastSettings(ctx, p.Repo, commit)
	return PathsOf(cfg), err
}

// PathsOf sorts files as some settings do.
func PathsOf(cfg config.Config) gate.Paths {
	return gate.Paths{Exempt: cfg.Gate.Exempt.Match, Shell: aitool.IsShell, Copy: aitool.IsCopy}
}

// WarmUp loads the tables that measuring content will need, and scanning it, for a caller that is about to wait for git.
func WarmUp(forSecrets bool) {
	aitool.IsShell("README.md")
	if forSecrets {
		secret.Find("README.md", "some text")
	}
}

// The functions below each give a State that differs in one respect. The original stays as it is.

// WithContent views another tree as if it were staged on the same commit, with the same rounds in sight.
func (state State) WithContent(ctx context.Context, tree git.ID) (State, error) {
	other := state
	other.Tree, other.Source = state.Repo.Tree(ctx, tree), Staged
	err := other.measure(ctx)
	return other, err
}

// Trusting lets only some rounds cover or audit anything.
func (state State) Trusting(keep func(record.Round) bool) State {
	other := state
	other.trusted = keep
	return other
}

// Named gives a branch's name to content that has none, since a round needs a folder.
func (state State) Named(branchName string) State {
	other := state
	other.Branch = branchName
	other.findStoryLater()
	return other
}

// HeldTo has the content judged by another story's spec. Its rounds still go to the branch's own folder.
func (state State) HeldTo(story Story) State {
	other := state
	other.story = func() (Story, error) {
		own, err := state.Story()
		return Story{Folder: own.Folder, Spec: story.Spec, SpecText: story.SpecText}, err
	}
	return other
}
