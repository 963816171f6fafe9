package report

import (
	"context"
	"hash/maphash"
	"iter"
	"slices"

	"parecer/internal/class/roster"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/coverage"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
)

// analysis is the reading of one repository.
type analysis struct {
	Request
	timeline
	repo    *git.Repo
	history *coverage.Graph
	commits []*coverage.Node  // those of history that some branch still has, parents first
	rules   map[string]*rules // every version of the settings, by the id of its blob
	current *rules            // the trunk's version
	project *branch.Project   // under the trunk's own settings
	course  *course           // nil without a policy
	people  *people

	// The fields below are filled in by the steps of analyse, in this order.
	branchTips
	stories     []*story
	storyIn     map[string]*story       // by folder
	apartByFile map[string][]addedRound // the rounds of the records branch, by the files that they name
	facts       []commitFacts           // by a commit's index
	works       []*work                 // the landings, oldest first, and then the branches that have not landed
	excused     map[*coverage.Node]bool // the commits that --earlier excuses
	lines       []*line
	result      Repo

	// These are caches.
	panels  coverage.Panels
	specs   map[diff.Version]*spec.Spec
	areCode map[string]bool       // by path
	hashes  map[string][]lineHash // by the id of a blob
	seed    maphash.Seed          // of those hashes
	code    git.Blobs             // the files of the work that is being measured
}

// analyse reads a repository's stories, asks the gate about each work, and gives every line of code its state.
func analyse(ctx context.Context, req Request, repo *git.Repo, r row) (*analysis, error) {
	a := &analysis{
		Request: req, repo: repo, result: newRepo(r), panels: coverage.Panels{}, specs: map[diff.Version]*spec.Spec{},
		areCode: map[string]bool{}, hashes: map[string][]lineHash{}, seed: maphash.MakeSeed(),
	}
	a.result.Shallow, a.result.Address = repo.Shallow, roster.Key(git.OriginOf(r.dir))
	if err := a.readHistory(ctx, r.team); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{a.readStories, a.judgeWorks, a.measure} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	a.countCommits()
	return a, nil
}

// readHistory loads the commits, their authors and their settings.
func (a *analysis) readHistory(ctx context.Context, team roster.Team) (err error) {
	if a.timeline, err = readTimeline(ctx, a.repo, a.Until); err != nil {
		return err
	}
	if a.history, err = coverage.History(ctx, a.repo, a.ends()); err != nil {
		return err
	}
	a.commits = filter(a.history.Commits(), func(n *coverage.Node) bool { return a.live[n.ID] })
	a.result.SetUp = slices.ContainsFunc(a.commits, func(n *coverage.Node) bool { return n.SetUp })
	var notes []git.Note
	for _, n := range a.studentCommits(a.commits) {
		notes = append(notes, a.notes[n.ID])
	}
	a.people = newPeople(team.Students, notes)

	trunk := a.history.Commit(a.trunk.ID)
	if a.Policy != nil {
		a.course = a.Policy.courseFor(a.manifestAt(ctx, trunk).Source.Answers)
	}
	if err := a.readRules(ctx, trunk); err != nil {
		return err
	}
	a.current = a.rulesAt(trunk)
	a.project = branch.New(a.repo, a.current.own, a.branches(), "")
	a.sortBranches()
	return nil
}

// judgeWorks cuts the history into works, and asks the gate about each.
func (a *analysis) judgeWorks(ctx context.Context) error {
	if err := a.findWorks(ctx); err != nil {
		return err
	}
	// Only the gate can tell a revert from damage to the records, so damage is looked for after it has answered.
	// A damaged round covers nothing. If one of them had passed, the gate must answer again without it.
	lostPassing, err := a.findDamage(ctx)
	if err == nil && lostPassing {
		err = a.findWorks(ctx)
	}
	return err
}

// describe writes the report on the repository, with all flags that need no other repository.
func (a *analysis) describe(ctx context.Context) (Reading, error) {
	a.noteAudits()
	for _, s := range a.stories {
		if err := a.describeStory(ctx, s); err != nil {
			return Reading{}, err
		}
	}
	a.flagStart()
	a.flagNoWork()
	a.flagUnread()
	a.flagOutsideStories()
	a.flagDropped()
	a.flagSettings()
	if err := a.flagTexts(ctx); err != nil {
		return Reading{}, err
	}
	if a.Policy != nil && a.result.SetUp {
		a.result.TemplateBehind = a.Policy.versions.Behind(a.repo.Tree(ctx, a.trunk.ID))
	}
	approved := a.pieces()
	a.compareOpinions(approved)
	a.result.Authors = a.people.list()
	return Reading{a.result, approved, a.roundIDs()}, nil
}

// tips lists the commits that have no child on any branch, newest first.
func (a *analysis) tips() []*coverage.Node {
	tips := filter(a.commits, func(n *coverage.Node) bool {
		return !slices.ContainsFunc(n.Children, func(child *coverage.Node) bool { return a.live[child.ID] })
	})
	slices.Reverse(tips)
	return tips
}

// withAncestors is the set of some commits and all that came before them.
func withAncestors(commits []*coverage.Node) map[*coverage.Node]bool {
	set := map[*coverage.Node]bool{}
	for todo := slices.Clone(commits); len(todo) > 0; todo = todo[1:] {
		if n := todo[0]; n != nil && !set[n] {
			set[n], todo = true, append(todo, n.Parents...)
		}
	}
	return set
}

// studentCommits leaves out the commits that came from the instructor's repository.
func (a *analysis) studentCommits(commits []*coverage.Node) []*coverage.Node {
	return filter(commits, func(n *coverage.Node) bool { return a.Policy == nil || !a.Policy.commits[n.ID] })
}

// ownChanges yields each change that a commit makes itself, with that commit. It leaves out what a merge only brings in.
func ownChanges(commits []*coverage.Node) iter.Seq2[*coverage.Node, diff.Change] {
	return func(yield func(*coverage.Node, diff.Change) bool) {
		for _, n := range commits {
			for _, change := range n.Own {
				if !yield(n, change) {
					return
				}
			}
		}
	}
}

// treeAt gives the files of a commit, and none for nil.
func (a *analysis) treeAt(ctx context.Context, n *coverage.Node) git.Tree {
	if n == nil {
		return a.repo.Tree(ctx, "")
	}
	return a.repo.Tree(ctx, n.ID)
}

func (a *analysis) commitOf(n *coverage.Node) Commit {
	note := a.notes[n.ID]
	return Commit{ID: string(n.ID), Time: note.Time, Author: a.people.of(note).Name, Subject: note.Subject}
}

// filter gives the wanted items in a new slice.
func filter[T any](items []T, wanted func(T) bool) (picked []T) {
	for _, item := range items {
		if wanted(item) {
			picked = append(picked, item)
		}
	}
	return picked
}
