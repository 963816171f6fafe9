package report

import (
	"context"
	"hash/maphash"
	"slices"

	"parecer/internal/class/roster"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/coverage"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// analysis reads one isolated repository.
type analysis struct {
	Request
	timeline
	repo       *git.Repo
	project    *branch.Project // under the settings of the trunk
	paths      gate.Paths      // likewise
	needsSpecs bool            // the settings that it is judged by ask for stories
	course     *course         // nil without a policy
	people     *people

	history *coverage.Graph
	commits []*coverage.Node        // those that some branch has, parents first
	facts   []commitFacts           // by a commit's index
	earlier map[*coverage.Node]bool // the commits that --earlier excuses
	apart   map[string][]brought    // the rounds of the records branch, by the files that they name
	lines   []*line
	found   Repo

	// These remember what was read.
	rules   map[string]*rules
	panels  coverage.Panels
	specs   map[diff.Version]*spec.Spec
	texts   map[string][]text
	code    git.Blobs // of the work that is being measured
	areCode map[string]bool
	seed    maphash.Seed
}

func newAnalysis(ctx context.Context, req Request, repo *git.Repo, r row) (*analysis, error) {
	t, err := readTimeline(ctx, repo, req.Until)
	if err != nil {
		return nil, err
	}
	a := &analysis{
		Request: req, timeline: t, repo: repo, found: NewRepo(r.dir, r.name()),
		rules: map[string]*rules{}, panels: coverage.Panels{}, specs: map[diff.Version]*spec.Spec{}, texts: map[string][]text{},
		areCode: map[string]bool{}, seed: maphash.MakeSeed(),
	}
	a.found.Shallow, a.found.Address = repo.Shallow, roster.Key(git.OriginOf(r.dir))
	if req.Policy != nil {
		a.course = req.Policy.fixed
	}
	if req.Policy != nil && a.course == nil {
		a.course = req.Policy.courseFor(a.manifestAt(ctx, t.trunk.ID).Source.Answers)
	}
	a.history, err = coverage.History(ctx, repo, t.ends())
	if err != nil {
		return nil, err
	}
	current, err := a.rulesAt(ctx, a.history.Commit(t.trunk.ID))
	if err != nil {
		return nil, err
	}
	a.project, a.paths, a.needsSpecs = branch.New(repo, current.own, t.branches(), ""), current.paths, current.judge.Gate.RequireSpec
	a.findSharedBranches(current)
	var own []git.Note
	for _, n := range a.history.Commits() {
		if !t.live[n.ID] {
			continue
		}
		a.commits, a.found.SetUp = append(a.commits, n), a.found.SetUp || n.SetUp
		if !a.Policy.hasCommit(n.ID) {
			own = append(own, t.notes[n.ID])
		}
	}
	a.people = newPeople(r.team.Students, own)
	return a, nil
}

// measureAll reads the stories, asks the gate about each work, and gives every line of code its state.
func (a *analysis) measureAll(ctx context.Context) ([]*story, error) {
	stories, err := a.readStories(ctx)
	if err != nil {
		return nil, err
	}
	works, err := a.judge(ctx, stories)
	if err != nil {
		return nil, err
	}
	noteAudits(stories, works)
	a.earlier = a.earlierHistory()
	if err := a.measure(ctx, works); err != nil {
		return nil, err
	}
	return stories, a.count(ctx, stories)
}

func (a *analysis) finish(ctx context.Context) (Reading, error) {
	stories, err := a.measureAll(ctx)
	if err != nil {
		return Reading{}, err
	}
	for _, s := range stories {
		if err := a.describeStory(ctx, s); err != nil {
			return Reading{}, err
		}
	}
	a.flagStart()
	a.flagNoWork()
	a.flagUnread()
	a.flagOutsideStories(stories)
	a.flagDropped(stories)
	if err := a.flagSettings(ctx); err != nil {
		return Reading{}, err
	}
	if err := a.flagTexts(ctx, stories); err != nil {
		return Reading{}, err
	}
	if a.Policy != nil && a.found.SetUp {
		a.found.TemplateBehind = a.Policy.versions.Behind(a.repo.Tree(ctx, a.trunk.ID))
	}
	approved := a.pieces(stories)
	a.compareOpinions(approved)
	a.found.Authors = a.people.list()
	return Reading{a.found, approved, a.ownRounds(stories)}, nil
}

// judge asks the gate about each work.
func (a *analysis) judge(ctx context.Context, stories []*story) ([]*work, error) {
	works, err := a.findWorks(ctx, stories)
	if err != nil {
		return nil, err
	}
	// Only the gate can tell a revert from damage to the records, and a damaged round covers nothing.
	lostRound, err := a.findDamage(ctx, stories, works)
	if err != nil || !lostRound {
		return works, err
	}
	return a.findWorks(ctx, stories)
}

// count gives each line and each commit to its author and its story, and flags the code that was merged with no review.
func (a *analysis) count(ctx context.Context, stories []*story) error {
	byFolder, linesIn := map[string]*story{}, map[*coverage.Node][]*line{}
	for _, s := range stories {
		byFolder[s.Folder] = s
	}
	unreviewedIn := map[*coverage.Node]int{}
	for _, l := range a.lines {
		linesIn[l.writtenIn()] = append(linesIn[l.writtenIn()], l)
		unreviewedIn[l.commit] += one(l.state == Unreviewed)
		if s := byFolder[l.folder()]; s != nil {
			s.lines = append(s.lines, l)
		}
	}
	for _, n := range a.commits {
		if a.Policy.hasCommit(n.ID) {
			continue
		}
		author, facts := a.people.of(a.notes[n.ID]), a.facts[n.Index]
		c := a.credit(author, n, linesIn[n])
		due, err := a.wasDue(ctx, n)
		if err != nil {
			return err
		}
		a.found.Commits, author.Commits = a.found.Commits+one(due), author.Commits+one(due)
		switch {
		case !due || facts.covered:
		case facts.work.unavailable:
			a.found.Unavailable = append(a.found.Unavailable, c)
		default:
			c.Draft = !facts.work.landed
			a.found.Uncovered, author.Unreviewed = append(a.found.Uncovered, c), author.Unreviewed+1
			if s := byFolder[facts.work.folder]; s != nil {
				s.uncovered = append(s.uncovered, c)
			}
			if facts.touchesCode && !c.Draft {
				a.flag(UnreviewedWork, n, msg.FlagNoRound(c.Subject)).Lines = unreviewedIn[n]
			}
		}
	}
	return nil
}

// credit adds a commit and its lines to what its author and the repository have done.
func (a *analysis) credit(author *Author, n *coverage.Node, lines []*line) Commit {
	c := a.commitOf(n)
	for _, l := range lines {
		c.Lines.add(l.state)
		author.Lines.add(l.state)
		a.found.Lines.add(l.state)
	}
	if len(lines) > 0 {
		c.File = mainFile(lines)
	}
	if a.facts[n.Index].touchesCode {
		author.Work = append(author.Work, c)
		a.people.noteHelpers(a.notes[n.ID])
	}
	if c.Time.After(author.LastActivity) {
		author.LastActivity = c.Time
	}
	if c.Time.After(a.found.Progress.LastActivity) && !isBot(author.Name) {
		a.found.Progress.LastActivity = c.Time
	}
	return c
}

// wasDue reports whether a commit needed a review. What came before the settings, and the commit that added them, are not ours to judge.
func (a *analysis) wasDue(ctx context.Context, n *coverage.Node) (bool, error) {
	facts := a.facts[n.Index]
	if facts.work == nil || !isGated(n) || facts.work.Reverts || !facts.covered && a.isHandedOut(n) {
		return false, nil
	}
	if len(n.Parents) > 1 {
		// A merge is due for what it adds itself. It has added something if it fails where its parents pass.
		parentFails := slices.ContainsFunc(n.Parents, func(parent *coverage.Node) bool {
			return a.facts[parent.Index].work == facts.work && !a.facts[parent.Index].covered
		})
		return facts.touchesCode || len(n.Own) > 0 && !facts.covered && !parentFails, nil
	}
	r, err := a.rulesOf(ctx, facts.work)
	return err == nil && slices.ContainsFunc(n.Own, r.paths.Covers), err
}

// tips lists the commits that no commit of any branch follows, newest first.
func (a *analysis) tips() []*coverage.Node {
	var tips []*coverage.Node
	for _, n := range slices.Backward(a.commits) {
		if !slices.ContainsFunc(n.Children, func(child *coverage.Node) bool { return a.live[child.ID] }) {
			tips = append(tips, n)
		}
	}
	return tips
}

func (a *analysis) commitOf(n *coverage.Node) Commit {
	note := a.notes[n.ID]
	return Commit{ID: string(n.ID), Time: note.Time, Author: a.people.of(note).Name, Subject: note.Subject}
}
