package report

import (
	"context"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/coverage"
	"parecer/internal/record"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// auditor reads one isolated repository.
type auditor struct {
	Request
	timeline
	repo     *git.Repo
	project  *branch.Project // under the settings of the checked-out commit
	paths    gate.Paths      // likewise
	coverage *coverage.Graph
	commits  []*coverage.Node // those that some branch has, parents first
	standard *standard        // nil without a policy
	rules    map[string]*rules
	panels   coverage.Panels
	specs    map[diff.Version]*spec.Spec
	people   *people
	found    Repo
}

func newAuditor(ctx context.Context, req Request, repo *git.Repo, r row) (*auditor, error) {
	t, err := readTimeline(ctx, repo, req.Until)
	if err != nil {
		return nil, err
	}
	a := &auditor{
		Request: req, timeline: t, repo: repo, rules: map[string]*rules{}, panels: coverage.Panels{}, specs: map[diff.Version]*spec.Spec{},
		people: newPeople(r.team.Students), found: NewRepo(r.dir, r.name()),
	}
	a.found.Shallow = repo.Shallow
	if req.Policy != nil {
		a.standard = req.Policy.fixed
	}
	if req.Policy != nil && a.standard == nil {
		a.standard = req.Policy.standard(a.manifestAt(ctx, t.head).Source.Answers)
	}
	cfg, err := branch.Settings(ctx, repo, gate.Report, t.head)
	if err != nil {
		return nil, err
	}
	a.project, a.paths = branch.New(repo, cfg, t.branches(), ""), branch.PathsOf(cfg)
	a.coverage, err = coverage.History(ctx, repo, t.ends(), a.project.Tips)
	if err != nil {
		return nil, err
	}
	for _, n := range a.coverage.Commits() {
		if t.live[n.ID] {
			a.commits = append(a.commits, n)
			a.found.SetUp = a.found.SetUp || n.SetUp
			a.people.of(t.notes[n.ID])
		}
	}
	return a, nil
}

func (a *auditor) audit(ctx context.Context) (Audit, error) {
	stories, err := a.readStories(ctx)
	if err != nil {
		return Audit{}, err
	}
	if err := a.judge(ctx, stories); err != nil {
		return Audit{}, err
	}
	uncovered := a.countCommits(stories)
	for _, s := range stories {
		if err := a.describeStory(ctx, s, uncovered[s.Folder]); err != nil {
			return Audit{}, err
		}
	}
	a.flagStart()
	a.flagDropped(stories)
	if err := a.flagSettings(ctx); err != nil {
		return Audit{}, err
	}
	if err := a.flagTexts(ctx, stories); err != nil {
		return Audit{}, err
	}
	approved := a.pieces(stories)
	a.compareOpinions(approved)
	a.found.Authors = a.people.list()
	return Audit{a.found, approved}, nil
}

// judge has the gate's own coverage say which round covers each commit.
func (a *auditor) judge(ctx context.Context, stories []*story) error {
	if err := a.cover(ctx, stories); err != nil {
		return err
	}
	// Damage is told from a revert only once the commits are judged, and a damaged round covers nothing.
	lostCover, err := a.findDamage(ctx, stories)
	if err != nil {
		return err
	}
	if !lostCover {
		return nil
	}
	for _, n := range a.coverage.Commits() {
		n.Due, n.Round, n.Reverts = false, nil, false
	}
	return a.cover(ctx, stories)
}

func (a *auditor) cover(ctx context.Context, stories []*story) error {
	var passing []record.Round
	for _, s := range stories {
		for _, e := range s.entries {
			if e.covers() {
				passing = append(passing, e.Round)
			}
		}
	}
	return a.coverage.Judge(ctx, passing, a.pathsAt(ctx))
}

// countCommits gives the unreviewed commits of each story.
func (a *auditor) countCommits(stories []*story) map[string][]Commit {
	folders, settling, uncovered := a.foldersOf(stories), a.settlingIn(), map[string][]Commit{}
	for _, n := range a.commits {
		if !n.Due || a.isHandedOut(n) {
			continue
		}
		author := a.people.of(a.notes[n.ID])
		a.found.Commits++
		author.Commits++
		if n.Unreviewed() {
			author.Unreviewed++
			c := a.commitOf(n)
			a.found.Uncovered, uncovered[folders[n]] = append(a.found.Uncovered, c), append(uncovered[folders[n]], c)
		}
		if n.Unreviewed() && !settling[n] {
			a.flag(UnreviewedWork, n, msg.FlagNoRound(a.notes[n.ID].Subject))
		}
	}
	return uncovered
}

// foldersOf gives a commit the story that it touches, or else that of its neighbours on a work branch.
func (a *auditor) foldersOf(stories []*story) map[*coverage.Node]string {
	folders, shared := map[*coverage.Node]string{}, map[*coverage.Node]bool{}
	for _, s := range stories {
		for _, n := range s.touches {
			folders[n] = s.Folder
		}
	}
	for _, ref := range a.project.Tips {
		for n := a.coverage.Commit(ref.ID); n != nil && !shared[n]; n = n.First() {
			shared[n] = true
		}
	}
	inherit := func(to, from *coverage.Node) {
		if to != nil && from != nil && folders[to] == "" && !shared[to] && !shared[from] {
			folders[to] = folders[from]
		}
	}
	for _, n := range a.commits {
		inherit(n, n.First())
	}
	for _, n := range slices.Backward(a.commits) {
		inherit(n.First(), n)
	}
	return folders
}

// tips lists the commits that no commit of any branch follows, newest first.
func (a *auditor) tips() []*coverage.Node {
	var tips []*coverage.Node
	for _, n := range slices.Backward(a.commits) {
		if !slices.ContainsFunc(n.Children, func(child *coverage.Node) bool { return a.live[child.ID] }) {
			tips = append(tips, n)
		}
	}
	return tips
}

func (a *auditor) commitOf(n *coverage.Node) Commit {
	note := a.notes[n.ID]
	return Commit{ID: string(n.ID), Time: note.Time, Author: a.people.of(note).Name, Subject: note.Subject}
}

// flag raises a flag on a commit and its author.
func (a *auditor) flag(kind FlagKind, n *coverage.Node, sentence msg.Message) {
	a.flagPerson(kind, n, "", sentence)
}

// flagPerson raises a flag on whoever a record names; with no name, on the commit's author.
func (a *auditor) flagPerson(kind FlagKind, n *coverage.Node, userName string, sentence msg.Message) {
	c := a.commitOf(n)
	if userName != "" {
		c.Author = a.people.named(userName)
	}
	a.found.Flags = append(a.found.Flags, Flag{Kind: kind, Message: a.Say(sentence), Commit: c.ID, Who: c.Author, Time: c.Time})
}
