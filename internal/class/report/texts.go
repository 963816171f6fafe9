package report

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"parecer/internal/config"
	"parecer/internal/gate/coverage"
	"parecer/internal/review/panel"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/builtin"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// bodyOf is the text that a reviewer is sent of a file. Its header is not sent.
func bodyOf(file, text string) string {
	document, err := config.ParseDocument(file, text)
	if err != nil {
		return text
	}
	return document.Body
}

// digestOf identifies a reviewer's text, as a round's text_digest does.
func digestOf(file, text string) string { return panel.Digest(bodyOf(file, text)) }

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

// builtInTexts holds "NAME DIGEST" for the reviewers of every release.
var builtInTexts = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	texts, _ := builtin.EveryText("parecer") // they are embedded, and no reviewer's text names the prefix
	for _, text := range texts {
		if agents.IsReviewerText(text.Path) {
			known[agents.NameOf(text.Path)+" "+digestOf(text.Path, string(text.Content))] = true
		}
	}
	return known
})

// hasReviewer reports whether the settings have a role review anything.
func hasReviewer(cfg config.Config, name string) bool {
	names := slices.Concat(cfg.Review.Change, cfg.Review.Final, cfg.Review.Plan, cfg.Review.Tests)
	for _, paths := range cfg.Paths {
		names = append(names, paths.Reviewers...)
	}
	return slices.ContainsFunc(names, func(listed string) bool { return config.SameRole(listed, name) })
}

// manifestAt is empty where a commit has none that can be read.
func (a *analysis) manifestAt(ctx context.Context, id git.ID) reconcile.Manifest {
	text, _ := disk.ReadText(a.repo.Tree(ctx, id), reconcile.ManifestPath)
	m, _ := reconcile.ParseManifest([]byte(text))
	return m
}

// flagTexts flags each reviewer's text that the course did not give: in a commit, or else in a round that was run with it.
func (a *analysis) flagTexts(ctx context.Context, stories []*story) error {
	flagged := map[string]bool{} // by "NAME DIGEST"
	for _, n := range a.history.Commits() {
		if !n.SetUp || a.Policy.hasCommit(n.ID) {
			continue
		}
		for _, change := range n.Own {
			if !agents.IsReviewerText(change.Path) {
				continue
			}
			if err := a.flagText(ctx, n, change, flagged); err != nil {
				return err
			}
		}
	}
	for _, s := range stories {
		for _, e := range s.entries {
			a.flagTextsSent(e, flagged)
		}
	}
	return a.flagGuidance(ctx, stories)
}

func (a *analysis) flagText(ctx context.Context, n *coverage.Node, change diff.Change, flagged map[string]bool) error {
	name := agents.NameOf(change.Path)
	r, err := a.rulesAt(ctx, n)
	if err != nil {
		return err
	}
	// A reviewer that the student adds can only make the gate stricter.
	if a.course != nil && !a.course.hasReviewer(name) || a.course == nil && !hasReviewer(r.own, name) {
		return nil
	}
	// A text may have moved to another file, so it is looked up by the reviewer's name.
	document, err := agents.Reviewer(a.repo.Tree(ctx, n.ID), name)
	if msg.Is(err, msg.GitFailedID) {
		return err
	}
	digest := panel.Digest(document.Body)
	if flagged[name+" "+digest] {
		return nil
	}
	switch {
	case document.Path == "" && !hasReviewer(r.own, name): // no longer asked for, which is for the settings to answer
	case document.Path == "":
		flagged[name+" "+digest] = true
		a.flag(ReviewerTextChanged, n, msg.FlagTextRemoved(change.Path, name))
	case !a.isGiven(ctx, n, change, document):
		flagged[name+" "+digest] = true
		before, _ := agents.Reviewer(a.repo.Tree(ctx, firstID(n)), name)
		if a.course != nil {
			before.Body = cmp.Or(a.course.newest[name], before.Body)
		}
		a.flag(ReviewerTextChanged, n, msg.FlagTextEdited(document.Path, name)).Compared = compareTexts(document.Path, before.Body, document.Body)
	}
	return nil
}

// isGiven reports whether a text is the course's. Without a policy we can only ask the manifest, which the student could
// have edited.
func (a *analysis) isGiven(ctx context.Context, n *coverage.Node, change diff.Change, document agents.Document) bool {
	digest := panel.Digest(document.Body)
	if a.course != nil {
		return a.course.knows(document.Name, digest)
	}
	if builtInTexts()[document.Name+" "+digest] {
		return true
	}
	// Only a change to an existing text is flagged. The project's first texts, and a new reviewer's, replace none.
	before, _ := agents.Reviewer(a.repo.Tree(ctx, firstID(n)), document.Name)
	if before.Path == "" || !isGated(n) || panel.Digest(before.Body) == digest {
		return true
	}
	text, _ := agents.ReadText(a.repo.Tree(ctx, n.ID), change.Path)
	return a.manifestAt(ctx, n.ID).Templates[change.Path].Has([]byte(text))
}

func firstID(n *coverage.Node) git.ID {
	if n.First() == nil {
		return ""
	}
	return n.First().ID
}

// flagTextsSent finds what no commit shows: settings or a text that were changed only in the work tree.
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
