package report

import (
	"slices"
	"time"

	"parecer/internal/gate/coverage"
	"parecer/internal/text/msg"
)

// This file adds up the lines, commits and rounds of a repository.

// countCommits gives each line and each commit to its author and its story, and flags the code that was merged with no review.
func (a *analysis) countCommits() {
	linesIn, unreviewedIn := map[*coverage.Node][]*line{}, map[*coverage.Node]int{}
	for _, l := range a.lines {
		linesIn[l.writtenIn()] = append(linesIn[l.writtenIn()], l)
		unreviewedIn[l.commit] += countIf(l.state == Unreviewed)
		if s := a.storyIn[l.folder()]; s != nil {
			s.lines = append(s.lines, l)
		}
	}
	for _, n := range a.studentCommits(a.commits) {
		author, facts := a.people.of(a.notes[n.ID]), a.facts[n.Index]
		c := a.addCommit(author, n, linesIn[n])
		if !a.neededReview(n) {
			continue
		}
		a.result.Commits++
		author.Commits++
		switch {
		case facts.covered:
		case facts.work.unavailable:
			a.result.Unavailable = append(a.result.Unavailable, c)
		default:
			c.Draft = !facts.work.landed
			author.Unreviewed++
			a.result.Uncovered = append(a.result.Uncovered, c)
			if s := a.storyIn[facts.work.folder]; s != nil {
				s.uncovered = append(s.uncovered, c)
			}
			if facts.touchesCode && !c.Draft {
				a.flag(UnreviewedWork, n, msg.FlagNoRound(c.Subject)).Lines = unreviewedIn[n]
			}
		}
	}
}

// addCommit adds a commit and its lines to the totals of its author and of the repository.
func (a *analysis) addCommit(author *Author, n *coverage.Node, lines []*line) Commit {
	c := a.commitOf(n)
	for _, l := range lines {
		c.Lines.add(l.state)
		author.Lines.add(l.state)
		a.result.Lines.add(l.state)
	}
	if len(lines) > 0 {
		c.File = mainFile(lines)
	}
	if a.facts[n.Index].touchesCode {
		author.Work = append(author.Work, c)
		a.people.noteCoAuthors(a.notes[n.ID])
	}
	if c.Time.After(author.LastActivity) {
		author.LastActivity = c.Time
	}
	if c.Time.After(a.result.Progress.LastActivity) && !isBot(author.Name) {
		a.result.Progress.LastActivity = c.Time
	}
	return c
}

// neededReview reports whether a commit had to be reviewed. The commit that set parecer up did not, nor did any before it.
func (a *analysis) neededReview(n *coverage.Node) bool {
	facts := a.facts[n.Index]
	if facts.work == nil || !afterSetUp(n) || facts.work.Reverts || !facts.covered && a.isHandedOut(n) {
		return false
	}
	if len(n.Parents) < 2 {
		return slices.ContainsFunc(n.Own, a.rulesOf(facts.work).paths.Covers)
	}
	// A merge needs a review only for what it adds itself. It has added something if it fails while its parents pass.
	parentFails := slices.ContainsFunc(n.Parents, func(parent *coverage.Node) bool {
		return a.facts[parent.Index].work == facts.work && !a.facts[parent.Index].covered
	})
	return facts.touchesCode || len(n.Own) > 0 && !facts.covered && !parentFails
}

// count fills in the totals of the repository and of each story. It is called once, when all flags have been raised.
func (r *Repo) count() {
	for i := range r.Stories {
		s := &r.Stories[i]
		s.addTo(&s.Tally, &s.Doubts)
		s.addTo(&r.Tally, &r.Doubts)
	}
	r.Unreviewed = len(r.Uncovered) // Some of these commits belong to no story.
	r.Progress = progressOf(r.Stories, r.Progress.LastActivity)
	r.rank()
}

// addTo counts what the story lists.
func (s *Story) addTo(t *Tally, d *Doubts) {
	t.Rounds += len(s.Reviews)
	t.Unreviewed += len(s.Uncovered)
	t.MissingAudits += countIf(s.Audit == AuditMissing)
	t.SpecEdits += len(s.Edits)
	t.Altered += len(s.Damage)
	t.Unverified += len(s.Older)
	for _, r := range s.Reviews {
		t.Waivers += countIf(r.Waiver != nil)
		t.Rejected += len(r.FindingsWith(Rejected))
		t.Independent += countIf(r.Independent)
		t.Relayed += countIf(r.Relayed)
		d.OpenWaivers += countIf(r.Waiver != nil && !r.Repaid)
		d.Unconfirmed += countIf(r.Unconfirmed)
	}
}

// Shown is the tally for the table and the page. JSON and CSV count a round as independent whenever its record says so. Here
// an unconfirmed round does not count, since a student's own script can claim to be of any model family.
func (r Repo) Shown() Tally {
	t := r.Tally
	t.Independent = 0
	for _, s := range r.Stories {
		t.Independent += s.ConfirmedIndependent()
	}
	return t
}

// ConfirmedIndependent counts the independent rounds, less the unconfirmed ones.
func (s Story) ConfirmedIndependent() int {
	return len(filter(s.Reviews, func(r Review) bool { return r.Independent && !r.Unconfirmed }))
}

// TasksDone counts the ticked tasks.
func (s Story) TasksDone() int { return len(filter(s.Tasks, func(t Task) bool { return t.Done })) }

// progressOf counts the stories that have a spec. A story is done when all its tasks are. One with no tasks is done when its
// audit has passed.
func progressOf(stories []Story, lastActivity time.Time) Progress {
	p := Progress{LastActivity: lastActivity}
	for _, s := range stories {
		if s.Spec != NoSpec && !s.handedOut {
			p.Stories++
			p.Tasks += len(s.Tasks)
			p.TasksDone += s.TasksDone()
			p.StoriesDone += countIf(s.TasksDone() == len(s.Tasks) && (len(s.Tasks) > 0 || s.Audit == AuditPassed))
		}
	}
	return p
}

func countIf(counts bool) int {
	if counts {
		return 1
	}
	return 0
}
