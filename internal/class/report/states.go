package report

import (
	"cmp"
	"context"
	"slices"

	"parecer/internal/gate/coverage"
	"parecer/internal/sys/git"
)

// LineState says how far a line of code was reviewed.
type LineState int

// The states of a line, from the best to the worst.
const (
	Model       LineState = iota // a tool or a remote endpoint read it
	Unconfirmed                  // only a command, a local endpoint or a pasted reply did
	WaivedLine                   // a waiver that is still open let it through
	Unread                       // it passed without being sent, as generated or exempt files do
	Draft                        // it is not merged yet, and no round has passed it
	Unreviewed                   // it was merged with no passing round
)

// Lines counts lines of code by their state.
type Lines struct {
	Model       int `json:"model"`
	Unconfirmed int `json:"unconfirmed"`
	Waived      int `json:"waived"`
	Unread      int `json:"unread"`
	Draft       int `json:"draft"`
	Unreviewed  int `json:"unreviewed"`
}

// Counts lists the counts in the order of the states.
func (l Lines) Counts() []int {
	return []int{l.Model, l.Unconfirmed, l.Waived, l.Unread, l.Draft, l.Unreviewed}
}

// Total is the number of lines in any state.
func (l Lines) Total() int {
	return l.Model + l.Unconfirmed + l.Waived + l.Unread + l.Draft + l.Unreviewed
}

func (l *Lines) add(state LineState) {
	*[]*int{&l.Model, &l.Unconfirmed, &l.Waived, &l.Unread, &l.Draft, &l.Unreviewed}[state]++
}

// mention is a passing round that names a file.
type mention struct {
	round *entry
	state LineState // that it gives the file's lines
	upTo  int       // the index of the last commit that the round can have seen
}

// setStates gives each line of a work its state. The gate has said which commits are covered, and the records say who read each file.
func (a *analysis) setStates(ctx context.Context, w *work, lines []*line) {
	mentions := a.mentionsIn(ctx, w)
	// If a round was altered, a later one may still cover the work, but no record says who read the files that only the
	// altered round named. Those files count as not reviewed.
	lostRound := slices.ContainsFunc(w.rounds, func(e *entry) bool { return e.review.Result == Altered })
	var last *line
	for _, l := range lines {
		switch {
		case last != nil && last.commit == l.commit && last.file == l.file && last.now == l.now:
			l.state, l.round = last.state, last.round // This only saves working out the same answer again.
		case a.facts[l.commit.Index].covered && (!lostRound || len(mentions[l.now]) > 0):
			l.state, l.round = stateBy(l.commit, slices.Concat(mentions[l.file], mentions[anyFile]))
			if l.round == nil {
				l.state, l.round = stateBy(l.commit, mentions[l.now])
			}
		case w.unavailable, a.excused[l.commit]:
			l.state = Unconfirmed
		case w.landed:
			l.state = Unreviewed
		default:
			l.state = Draft
		}
		last = l
	}
}

// anyFile stands for the files of a waiver of format 1, which does not list them.
const anyFile = ""

// mentionsIn lists, for each file, the passing rounds of a work that name it, oldest first.
func (a *analysis) mentionsIn(ctx context.Context, w *work) map[string][]mention {
	mentions := map[string][]mention{}
	for _, e := range w.rounds {
		if !e.passes || !e.isAboutCode() || e.FormattedFrom != "" {
			continue
		}
		upTo := a.lastSeenBy(ctx, e, w)
		note := func(state LineState, files ...string) {
			for _, file := range files {
				mentions[file] = append(mentions[file], mention{e, state, upTo})
			}
		}
		switch {
		case e.Waiver != nil && e.Waiver.FilesUnknown:
			note(WaivedLine, anyFile)
		case e.Waiver != nil:
			note(WaivedLine, e.Waiver.Files...)
		default:
			note(e.lineState(), e.Files...)
		}
	}
	return mentions
}

// lastSeenBy is the index of the last commit of a work that a round can have seen.
func (a *analysis) lastSeenBy(ctx context.Context, e *entry, w *work) int {
	if w.has[e.added] {
		return e.added.Index
	}
	// The round's record is on the records branch, or came after the work. The round was then about the commit that was
	// checked out when it ran, or about uncommitted changes, which the next commit holds.
	head := a.history.Commit(git.ID(e.Head))
	if !w.has[head] && (head == nil || !slices.Contains(w.bases, head)) {
		return w.head.Index
	}
	if tree, _ := a.repo.TreeOf(ctx, head.ID); string(tree) != e.Tree {
		if i := slices.IndexFunc(head.Children, func(child *coverage.Node) bool { return w.has[child] }); i >= 0 {
			return head.Children[i].Index
		}
	}
	return head.Index
}

// lineState is the state of the lines that a round was sent.
func (e *entry) lineState() LineState {
	if e.review.Unconfirmed {
		return Unconfirmed
	}
	return Model
}

// stateBy gives the state of a commit's lines in one file, and the round that gives it, from the rounds that name that file.
func stateBy(n *coverage.Node, mentions []mention) (LineState, *entry) {
	// Rounds from before the commit count only if none came after it.
	if after := filter(mentions, func(m mention) bool { return m.upTo >= n.Index }); len(after) > 0 {
		mentions = after
	}
	// Audits and repayments read code for a second time, so they count only if no other round names the file.
	readers := filter(mentions, func(m mention) bool { return m.round.reviewsCode() && len(m.round.Repays) == 0 })
	if len(readers) == 0 {
		readers = mentions
	}
	if len(readers) == 0 {
		return Unread, nil
	}
	for i := range readers {
		if repaid := readers[i].round.repaidBy; repaid != nil {
			readers[i].state = repaid.lineState()
		}
	}
	// A round is sent only what is new, so the first after the commit is the one that read these lines.
	// Where one commit holds the work of several rounds, as a squash does, the worst of them counts.
	first := slices.MinFunc(readers, func(x, y mention) int { return cmp.Or(x.upTo-y.upTo, int(y.state-x.state)) })
	// An audit is sent the whole story, so it makes up for an unconfirmed round. It does not repay a waiver, though.
	isAuditByModel := func(m mention) bool { return !m.round.reviewsCode() && m.state == Model }
	if first.state == Unconfirmed && slices.ContainsFunc(mentions, isAuditByModel) {
		return Model, first.round
	}
	return first.state, first.round
}
