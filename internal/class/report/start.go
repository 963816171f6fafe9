package report

import (
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/gate/coverage"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/reconcile"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// afterSetUp reports whether a commit was made with parecer already set up.
func afterSetUp(n *coverage.Node) bool {
	return slices.ContainsFunc(n.Parents, func(parent *coverage.Node) bool { return parent.SetUp })
}

// isHandedOut reports whether a commit only brings in the instructor's files, and what sync makes of them.
func (a *analysis) isHandedOut(n *coverage.Node) bool {
	given := func(c diff.Change) bool {
		return a.Policy.has(c.Path, c.New) && strings.HasPrefix(c.Path, agents.Dir+"/")
	}
	isOwn := func(c diff.Change) bool {
		return !given(c) && c.Path != reconcile.ManifestPath && !aitool.IsShell(c.Path) && !aitool.IsCopy(c.Path)
	}
	return slices.ContainsFunc(n.Own, given) && !slices.ContainsFunc(n.Own, isOwn)
}

// flagStart flags a repository that never set parecer up, and code that was merged before it did.
func (a *analysis) flagStart() {
	if len(a.commits) == 0 {
		a.result.Flags = append(a.result.Flags, Flag{Kind: NotSetUp, Message: a.Say(msg.FlagNoCommits()), Who: a.result.Name})
		return
	}
	if !a.result.SetUp {
		a.flag(NotSetUp, a.commits[len(a.commits)-1], msg.FlagNeverSetUp()).Lines = len(a.lines)
		return
	}
	// Files whose names start with a dot are left out, since any new repository has some for its tools.
	early := filter(a.lines, func(l *line) bool {
		return l.state == Unreviewed && !afterSetUp(l.commit) && !strings.Contains("/"+l.now, "/.")
	})
	if len(early) > 0 {
		a.flagLines(LateStart, early, msg.FlagEarlyCode(mainFile(early), len(early)))
		return
	}
	if i := slices.IndexFunc(a.commits, a.addsOlderVerdict); i >= 0 && !a.Earlier {
		a.flag(LateStart, a.commits[i], msg.FlagEarlyVerdicts())
	}
}

// addsOlderVerdict reports whether a commit from before parecer brings a verdict that the team kept by hand.
func (a *analysis) addsOlderVerdict(n *coverage.Node) bool {
	return !afterSetUp(n) && slices.ContainsFunc(n.Own, func(c diff.Change) bool {
		return c.New.Exists() && isOlderVerdict(c.Path) && !a.Policy.has(c.Path, c.New)
	})
}
