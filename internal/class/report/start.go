package report

import (
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/gate/coverage"
	"parecer/internal/setup/reconcile"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// isGated reports whether a commit was made with parecer already set up.
func isGated(n *coverage.Node) bool {
	return slices.ContainsFunc(n.Parents, func(parent *coverage.Node) bool { return parent.SetUp })
}

// settlingIn holds the commits right after init that touch only its files. The gate takes those
// with no round until the first push, and no history tells when that was.
func (a *auditor) settlingIn() map[*coverage.Node]bool {
	settling := map[*coverage.Node]bool{}
	for _, n := range a.commits {
		follows := len(n.Parents) == 1 && (!isGated(n.First()) || settling[n.First()])
		if follows && n.Round == nil && a.paths.FitsProtected(n.Own, true) {
			settling[n] = true
		}
	}
	return settling
}

// isHandedOut reports whether a commit is the instructor's, or only brings in the instructor's files.
func (a *auditor) isHandedOut(n *coverage.Node) bool {
	if a.Policy == nil {
		return false
	}
	if a.Policy.commits[n.ID] {
		return true
	}
	given := func(c diff.Change) bool {
		return c.New.Exists() && a.Policy.blobs[c.New.ID] && strings.HasPrefix(c.Path, ".agents/")
	}
	follows := func(c diff.Change) bool {
		return c.Path == reconcile.ManifestPath || aitool.IsShell(c.Path) || aitool.IsCopy(c.Path)
	}
	return n.Unreviewed() && slices.ContainsFunc(n.Own, given) && !slices.ContainsFunc(n.Own, func(c diff.Change) bool { return !given(c) && !follows(c) })
}

// flagStart flags a repository that never set parecer up, and code that came before it did.
func (a *auditor) flagStart() {
	if len(a.commits) == 0 {
		a.found.Flags = append(a.found.Flags, Flag{Kind: NotSetUp, Message: a.Say(msg.FlagNoCommits()), Who: a.found.Name})
		return
	}
	if !a.found.SetUp {
		a.flag(NotSetUp, a.commits[len(a.commits)-1], msg.FlagNeverSetUp())
		return
	}
	// A shallow clone's oldest commit seems to add every file at once.
	if a.found.Shallow {
		return
	}
	excused := a.earlierHistory()
	var last *coverage.Node
	count, example := 0, ""
	for _, n := range a.commits {
		if isGated(n) || excused[n] || len(n.Parents) > 1 {
			continue
		}
		i := slices.IndexFunc(n.Own, a.isOwnCode)
		if i >= 0 {
			count, last, example = count+1, n, n.Own[i].Path
		}
	}
	if count > 0 {
		a.flag(LateStart, last, msg.FlagEarlyCode(example, count))
	}
}

// earlierHistory holds the commits from before parecer that are no late start: those up to the last
// verdict that the team kept by hand, and those of a published site, which is built rather than written.
func (a *auditor) earlierHistory() map[*coverage.Node]bool {
	excused := map[*coverage.Node]bool{}
	for _, n := range slices.Backward(a.commits) {
		addsVerdict := !isGated(n) && slices.ContainsFunc(n.Own, func(c diff.Change) bool { return c.New.Exists() && isOlderVerdict(c.Path) })
		excused[n] = excused[n] || addsVerdict
		for _, parent := range n.Parents {
			excused[parent] = excused[parent] || excused[n]
		}
	}
	for _, ref := range a.branches() {
		if branchName(ref) == "gh-pages" && len(a.project.Tips) > 0 {
			trunk := a.coverage.Ancestry(a.coverage.Commit(a.project.TrunkFirst()[0].ID))
			for n := a.coverage.Commit(ref.ID); n != nil && !trunk[n.Index]; n = n.First() {
				excused[n] = true
			}
		}
	}
	return excused
}

// isOwnCode leaves out the instructor's starter code, and what any new repository has: prose, a licence and settings.
func (a *auditor) isOwnCode(c diff.Change) bool {
	if !c.New.Exists() || a.Policy != nil && a.Policy.blobs[c.New.ID] {
		return false
	}
	name := strings.ToLower(path.Base(c.Path))
	isProse := slices.Contains([]string{".md", ".txt", ".pdf"}, path.Ext(name)) || strings.HasPrefix(name, "licen") || strings.HasPrefix(c.Path, "docs/")
	isSetting := strings.HasPrefix(c.Path, ".") || strings.HasPrefix(name, ".")
	return !isProse && !isSetting && !a.paths.IsSetup(c.Path)
}
