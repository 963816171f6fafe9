package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/gate/coverage"
	"parecer/internal/review/panel"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// compareTexts sets two texts side by side, without most of what they share at their start and end.
func compareTexts(file, course, student string) []Comparison {
	const around, mostBytes = 1, 4000
	ours, theirs := strings.Split(strings.TrimSpace(course), "\n"), strings.Split(strings.TrimSpace(student), "\n")
	for min(len(ours), len(theirs)) > around && slices.Equal(ours[:around+1], theirs[:around+1]) {
		ours, theirs = ours[1:], theirs[1:]
	}
	for min(len(ours), len(theirs)) > around && slices.Equal(ours[len(ours)-around-1:], theirs[len(theirs)-around-1:]) {
		ours, theirs = ours[:len(ours)-1], theirs[:len(theirs)-1]
	}
	shown := func(lines []string) string {
		text := strings.Join(lines, "\n")
		if len(text) > mostBytes {
			return strings.ToValidUTF8(text[:mostBytes], "") + "…"
		}
		return text
	}
	return []Comparison{{file, shown(ours), shown(theirs)}}
}

// hasReviewer reports whether the settings name a role as a reviewer of anything.
func hasReviewer(cfg config.Config, name string) bool {
	cfg.Reviewers = nil // A table there only pins back ends.
	return slices.ContainsFunc(cfg.NamedReviewers(), func(listed string) bool { return config.SameRole(listed, name) })
}

// manifestAt gives the manifest that sync left in a commit. It is empty where there is none that can be read.
func (a *analysis) manifestAt(ctx context.Context, n *coverage.Node) reconcile.Manifest {
	text, _ := disk.ReadText(a.treeAt(ctx, n), reconcile.ManifestPath)
	m, _ := reconcile.ParseManifest([]byte(text))
	return m
}

// isFromTemplate reports whether a commit's manifest says that a template wrote a file as it is. A student could edit the
// manifest too, so this is asked only where there is no policy.
func (a *analysis) isFromTemplate(ctx context.Context, n *coverage.Node, file string) bool {
	text, _ := agents.ReadText(a.treeAt(ctx, n), file)
	return a.manifestAt(ctx, n).Templates[file].Has([]byte(text))
}

// flagTexts flags each text that reviewers were given, and that is not the course's. The flag is on the commit that
// changed it, or, if no commit did, on a round that was run with it.
func (a *analysis) flagTexts(ctx context.Context) error {
	flagged := map[string]bool{} // "NAME DIGEST" for a reviewer's text, and "NAME" for a reviewer who was left out
	for n, change := range ownChanges(a.studentCommits(a.history.Commits())) {
		if n.SetUp && agents.IsReviewerText(change.Path) {
			if err := a.flagText(ctx, n, change.Path, flagged); err != nil {
				return err
			}
		}
	}
	for _, e := range a.entries() {
		a.flagTextsSent(e, flagged)
	}
	return a.flagGuidance(ctx)
}

// flagText flags a commit that removes or edits the text of one of the course's reviewers.
func (a *analysis) flagText(ctx context.Context, n *coverage.Node, file string, flagged map[string]bool) error {
	name := agents.NameOf(file)
	inSettings := hasReviewer(a.rulesAt(n).own, name)
	// A reviewer that the student adds can only make the gate stricter.
	if a.course != nil && !a.course.hasReviewer(name) || a.course == nil && !inSettings {
		return nil
	}
	// A text may have moved to another file, so it is looked up by the reviewer's name.
	document, err := agents.Reviewer(a.treeAt(ctx, n), name)
	if msg.Is(err, msg.GitFailedID) {
		return err
	}
	switch key := name + " " + panel.Digest(document.Body); {
	case flagged[key]:
	case document.Path == "" && !inSettings: // The reviewer was taken out of the settings too, which flagSettings flags.
	case document.Path == "":
		flagged[key] = true
		a.flag(ReviewerTextChanged, n, msg.FlagTextRemoved(file, name))
	case !a.isGiven(ctx, n, file, document):
		flagged[key] = true
		before, _ := agents.Reviewer(a.treeAt(ctx, n.First()), name)
		if a.course != nil {
			before.Body = cmp.Or(a.course.newest[name], before.Body)
		}
		a.flag(ReviewerTextChanged, n, msg.FlagTextEdited(document.Path, name)).Compared = compareTexts(document.Path, before.Body, document.Body)
	}
	return nil
}

// isGiven reports whether a reviewer's text, as a commit has it, is the course's.
func (a *analysis) isGiven(ctx context.Context, n *coverage.Node, file string, document agents.Document) bool {
	digest := panel.Digest(document.Body)
	if a.course != nil {
		return a.course.knows(document.Name, digest)
	}
	if builtIn().knows(document.Name, digest) {
		return true
	}
	// With no policy, only a change to an existing text is flagged. The project's first texts, and a new reviewer's, replace none.
	before, _ := agents.Reviewer(a.treeAt(ctx, n.First()), document.Name)
	return before.Path == "" || !afterSetUp(n) || panel.Digest(before.Body) == digest || a.isFromTemplate(ctx, n, file)
}

// flagTextsSent flags a round that left out a reviewer, or that was run with another text than the course's. This finds
// changes that were made only in the work tree, which no commit shows.
func (a *analysis) flagTextsSent(e *entry, flagged map[string]bool) {
	dir := strings.TrimPrefix(e.Dir, "specs/")
	for _, lack := range e.lacks {
		if lack.Missing && !flagged[lack.Role] {
			flagged[lack.Role] = true
			a.flagPerson(GateLoosened, e.added, e.Who, msg.FlagReviewerAbsent(dir, lack.Role))
		}
	}
	for _, reply := range e.Replies {
		foreign := slices.Contains(e.lacks, panel.Lack{Role: reply.Role}) ||
			a.course != nil && reply.TextDigest != "" && a.course.hasReviewer(reply.Role) && !a.course.knows(reply.Role, reply.TextDigest)
		if foreign && !flagged[reply.Role+" "+reply.TextDigest] {
			flagged[reply.Role+" "+reply.TextDigest] = true
			a.flagPerson(ReviewerTextChanged, e.added, e.Who, msg.FlagTextSent(dir, reply.Role))
		}
	}
}
