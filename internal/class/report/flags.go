package report

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/gate/coverage"
	"parecer/internal/record/store"
	"parecer/internal/text/msg"
)

// This file raises the flags that are about lines of code. A draft raises none.

// flag raises a flag on a commit and its author. The caller may add to it until the next is raised.
func (a *analysis) flag(kind FlagKind, n *coverage.Node, sentence msg.Message) *Flag {
	return a.flagPerson(kind, n, "", sentence)
}

// flagPerson raises a flag on whoever a record names; with no name, on the commit's author.
func (a *analysis) flagPerson(kind FlagKind, n *coverage.Node, userName string, sentence msg.Message) *Flag {
	c := a.commitOf(n)
	who := cmp.Or(a.people.named(userName), c.Author)
	a.found.Flags = append(a.found.Flags, Flag{Kind: kind, Message: a.Say(sentence), Commit: c.ID, Who: who, Time: c.Time})
	return &a.found.Flags[len(a.found.Flags)-1]
}

// flagLines raises one flag on some lines, at the commit of the last of them.
func (a *analysis) flagLines(kind FlagKind, lines []*line, sentence msg.Message) {
	a.flag(kind, lines[len(lines)-1].writtenIn(), sentence).Lines = len(lines)
}

// where picks some of the lines.
func where(lines []*line, wanted func(*line) bool) (picked []*line) {
	for _, l := range lines {
		if wanted(l) {
			picked = append(picked, l)
		}
	}
	return picked
}

// mainFile is the file that holds most of some lines.
func mainFile(lines []*line) string {
	counts := map[string]int{}
	for _, l := range lines {
		counts[l.now]++
	}
	return slices.MinFunc(slices.Collect(maps.Keys(counts)), func(x, y string) int { return cmp.Or(counts[y]-counts[x], strings.Compare(x, y)) })
}

func (a *analysis) flagUnread() {
	unread := where(a.lines, func(l *line) bool { return l.state == Unread })
	if 5*len(unread) > len(a.lines) {
		a.flagLines(UnreadCode, unread, msg.FlagNeverSent(len(unread), mainFile(unread), len(a.lines)))
	}
}

// flagOutsideStories leaves out the first code that the gate saw, if it had no spec: a project's scaffold is a chore.
func (a *analysis) flagOutsideStories(stories []*story) {
	hasSpec := map[string]bool{}
	for _, s := range stories {
		hasSpec[s.Folder] = s.hadSpec
	}
	lines := where(a.lines, func(l *line) bool { return l.state != Draft && isGated(l.commit) })
	if len(lines) == 0 || !a.needsSpecs {
		return
	}
	if first := lines[0]; !hasSpec[first.folder()] {
		lines = where(lines, func(l *line) bool { return l.work != first.work || l.folder() != first.folder() })
	}
	outside := where(lines, func(l *line) bool { return l.state != Unreviewed && !hasSpec[l.folder()] })
	if 2*len(outside) > len(lines) {
		a.flagLines(CodeOutsideStories, outside, msg.FlagNoStory(len(outside), mainFile(outside), len(lines)))
	}
}

// flagSpecAfterCode goes by the order of the commits. Where a squash has lost that, a round that ran with no spec still shows it.
func (a *analysis) flagSpecAfterCode(s *story) {
	if s.approval == nil {
		return
	}
	var beforeApproval []bool
	early := where(s.lines, func(l *line) bool {
		n := l.writtenIn()
		if l.state == Draft || !isGated(n) {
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

func (a *analysis) flagUnconfirmed(s *story) {
	lines := where(s.lines, func(l *line) bool { return l.state == Unconfirmed && l.round != nil })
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
	if len(a.commits) == 0 || a.found.Shallow {
		return
	}
	newest := a.commits[len(a.commits)-1]
	if len(a.lines) == 0 {
		a.flag(NoWork, newest, msg.FlagNoCode()).Who = a.found.Name
		return
	}
	idle, strangers := a.people.idle()
	for _, name := range idle {
		sentence := msg.FlagNoOwnCode(name)
		if len(strangers) > 0 {
			sentence = msg.FlagNoOwnCodeKnown(name, strings.Join(strangers, ", "))
		}
		f := a.flag(NoWork, newest, sentence)
		f.Who, f.Lines = name, len(a.lines)/len(a.people.students)
	}
}

// ownRound is a round of a repository that the policy does not have, as flagCopies compares it.
type ownRound struct {
	identity string
	flag     Flag // raised if another repository has the round too
	dir      string
}

// identity is the same for two copies of a round, wherever they were moved to and whatever name was put in them.
func (e *entry) identity() string {
	return fmt.Sprint(e.Subject, e.Base, e.Head, e.Fingerprint, e.Created.Unix())
}

func (a *analysis) ownRounds(stories []*story) (rounds []ownRound) {
	for _, s := range stories {
		linesOf := map[*entry]int{}
		for _, l := range s.lines {
			linesOf[l.round]++
		}
		for _, e := range s.entries {
			if e.review.Result != Altered && !a.Policy.has(path.Join(e.Dir, store.RoundFile), e.version) {
				c := a.commitOf(e.added)
				rounds = append(rounds, ownRound{e.identity(), Flag{Kind: CopiedRecords, Commit: c.ID, Who: c.Author, Time: c.Time, Lines: linesOf[e]}, e.Dir})
			}
		}
	}
	return rounds
}

// flagCopies flags every repository that shares a round with another. The records cannot say who copied whom.
func flagCopies(readings []Reading, say msg.Translator) {
	holders := map[string][]int{}
	for i, reading := range readings {
		for _, round := range reading.rounds {
			holders[round.identity] = append(holders[round.identity], i)
		}
	}
	const mostNamed = 5
	for i := range readings {
		shared := slices.DeleteFunc(readings[i].rounds, func(round ownRound) bool { return len(holders[round.identity]) < 2 })
		if len(shared) == 0 {
			continue
		}
		f := shared[0].flag
		f.Message, f.Who, f.Lines = say(msg.FlagSameRounds(shared[0].dir, len(shared))), readings[i].Name, 0
		for _, round := range shared {
			f.Lines += round.flag.Lines
			others := holders[round.identity]
			for _, other := range others[:min(len(others), mostNamed+1)] {
				if other != i && len(f.With) < mostNamed && !slices.Contains(f.With, readings[other].Name) {
					f.With = append(f.With, readings[other].Name)
				}
			}
		}
		readings[i].Flags = append(readings[i].Flags, f)
	}
}
