package report

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/gate/coverage"
	"parecer/internal/text/msg"
)

// This file raises the flags that are about lines of code. Lines that are still a draft get none.

// flag raises a flag on a commit and its author. The caller may fill in more of it, until the next flag is raised.
func (a *analysis) flag(kind FlagKind, n *coverage.Node, sentence msg.Message) *Flag {
	return a.flagPerson(kind, n, "", sentence)
}

// flagPerson raises a flag on the person whom a record names by git's user name. With no name, it is on the commit's author.
func (a *analysis) flagPerson(kind FlagKind, n *coverage.Node, userName string, sentence msg.Message) *Flag {
	c := a.commitOf(n)
	who := cmp.Or(a.people.named(userName), c.Author)
	a.result.Flags = append(a.result.Flags, Flag{Kind: kind, Message: a.Say(sentence), Commit: c.ID, Who: who, Time: c.Time})
	return &a.result.Flags[len(a.result.Flags)-1]
}

// flagLines raises one flag on some lines, at the commit of the last of them.
func (a *analysis) flagLines(kind FlagKind, lines []*line, sentence msg.Message) {
	a.flag(kind, lines[len(lines)-1].writtenIn(), sentence).Lines = len(lines)
}

// mainFile is the file that holds most of some lines.
func mainFile(lines []*line) string {
	counts := map[string]int{}
	for _, l := range lines {
		counts[l.now]++
	}
	return slices.MinFunc(slices.Collect(maps.Keys(counts)), func(x, y string) int { return cmp.Or(counts[y]-counts[x], strings.Compare(x, y)) })
}

// flagUnread flags a repository in which more than a fifth of the code was never sent to a reviewer.
func (a *analysis) flagUnread() {
	unread := filter(a.lines, func(l *line) bool { return l.state == Unread })
	if 5*len(unread) > len(a.lines) {
		a.flagLines(UnreadCode, unread, msg.FlagNeverSent(len(unread), mainFile(unread), len(a.lines)))
	}
}

// flagOutsideStories flags a repository in which more than half of the code belongs to no story with a spec.
func (a *analysis) flagOutsideStories() {
	lines := filter(a.lines, func(l *line) bool { return l.state != Draft && afterSetUp(l.commit) })
	if len(lines) == 0 || !a.current.enforced.Gate.RequireSpec {
		return
	}
	hasSpec := func(l *line) bool { return a.storyIn[l.folder()] != nil && a.storyIn[l.folder()].hadSpec }
	// The first code after the set-up is often the project's scaffold, which needs no spec.
	if first := lines[0]; !hasSpec(first) {
		lines = filter(lines, func(l *line) bool { return l.work != first.work || l.folder() != first.folder() })
	}
	outside := filter(lines, func(l *line) bool { return l.state != Unreviewed && !hasSpec(l) })
	if 2*len(outside) > len(lines) {
		a.flagLines(CodeOutsideStories, outside, msg.FlagNoStory(len(outside), mainFile(outside), len(lines)))
	}
}

// flagSpecAfterCode flags a story's code that was committed before its spec was approved. A squash puts both in one commit,
// and then only a round that ran with no spec shows that the code came first.
func (a *analysis) flagSpecAfterCode(s *story) {
	if s.approval == nil {
		return
	}
	var beforeApproval []bool // Finding these walks the whole history, and most stories never need them.
	early := filter(s.lines, func(l *line) bool {
		n := l.writtenIn()
		if l.state == Draft || !afterSetUp(n) {
			return false
		}
		if n.Index < s.approval.Index && beforeApproval == nil {
			beforeApproval = a.history.Ancestry(s.approval)
		}
		ranWithNoSpec := l.round != nil && l.round.Spec == ""
		return ranWithNoSpec && n == s.approval || n.Index < s.approval.Index && beforeApproval[n.Index]
	})
	if len(early) > 0 {
		a.flagLines(SpecAfterCode, early, msg.FlagCodeFirst(len(early), path.Base(s.Folder)))
	}
}

// flagUnconfirmed flags a story's code that only unconfirmed reviewers read.
func (a *analysis) flagUnconfirmed(s *story) {
	lines := filter(s.lines, func(l *line) bool { return l.state == Unconfirmed && l.round != nil })
	backends := map[string]bool{}
	var last *entry
	for _, l := range lines {
		last = cmp.Or(l.round.repaidBy, l.round)
		for _, reply := range last.Replies {
			backends[reply.Backend] = true
		}
	}
	if last != nil {
		sentence := msg.FlagOnlyUnconfirmed(strings.Join(slices.Sorted(maps.Keys(backends)), ", "), len(lines), path.Base(s.Folder))
		a.flagPerson(UnconfirmedReviewer, last.added, last.Who, sentence).Lines = len(lines)
	}
}

// flagNoWork flags a repository with no code, or else each student of a team who wrote none of it.
func (a *analysis) flagNoWork() {
	if len(a.commits) == 0 || a.result.Shallow {
		return
	}
	newest := a.commits[len(a.commits)-1]
	if len(a.lines) == 0 {
		a.flag(NoWork, newest, msg.FlagNoCode()).Who = a.result.Name
		return
	}
	idle, unlisted := a.people.idle()
	for _, name := range idle {
		sentence := msg.FlagNoOwnCode(name)
		if len(unlisted) > 0 {
			sentence = msg.FlagNoOwnCodeKnown(name, strings.Join(unlisted, ", "))
		}
		f := a.flag(NoWork, newest, sentence)
		f.Who, f.Lines = name, len(a.lines)/len(a.people.students)
	}
}
