package report

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"parecer/internal/review/panel"
	"parecer/internal/setup/agents"
	"parecer/internal/text/msg"
)

// This file finds guidance that reviewers were sent, and that the course did not give. Guidance is a project's rules and
// instructions.

// isGuidance reports whether a file is one that reviewers may be sent as a rule or an instruction.
func isGuidance(file string) bool {
	return strings.HasPrefix(file, agents.Dir+"/rules/") || slices.Contains([]string{"REVIEW.md", "BUGBOT.md", "AGENTS.md", "CLAUDE.md"}, path.Base(file))
}

// flagGuidance flags each file of guidance once, at the first round that was sent a line which a student wrote in it.
func (a *analysis) flagGuidance(ctx context.Context) error {
	edited := map[string]bool{} // the files that a student changed, and that have no flag yet
	given := cmp.Or(a.course, newCourse())
	for n, change := range ownChanges(a.commits) {
		if !change.New.Exists() || !isGuidance(change.Path) || a.Policy.has(change.Path, change.New) {
			continue
		}
		// With no policy, what a repository starts with and what its template hands it are taken for the course's.
		if a.course == nil && (!afterSetUp(n) || a.isFromTemplate(ctx, n, change.Path)) {
			text, _ := agents.ReadText(a.treeAt(ctx, n), change.Path)
			given.addGuidance(text)
		} else {
			edited[change.Path] = true
		}
	}
	for _, s := range a.stories {
		checked := map[string]bool{}
		for _, e := range s.entries {
			// Rounds on one base get the same guidance for the same files. A rule may apply to one file of a folder and not to the next.
			key := e.Base + strings.Join(e.Files, "\x00")
			if len(edited) == 0 || len(e.Replies) == 0 || checked[key] {
				continue
			}
			checked[key] = true
			if err := a.flagGuidanceOf(ctx, e, edited, given); err != nil {
				return err
			}
		}
	}
	return nil
}

// flagGuidanceOf works out which guidance a round was sent. It flags each edited file of it that has a line which is neither
// given nor built in.
func (a *analysis) flagGuidanceOf(ctx context.Context, e *entry, edited map[string]bool, given *course) error {
	tree := a.treeAt(ctx, cmp.Or(e.base, a.committedOn(e)))
	source, err := panel.Of(tree, tree, e.rules.own)
	var sent panel.Guidance
	if err == nil {
		sent, err = source.Guidance(e.Files)
	}
	if msg.Is(err, msg.GitFailedID) {
		return err // Any other error is a fault in a rule's text, which was then not sent.
	}
	isOwn := func(line string) bool {
		line = strings.TrimSpace(line)
		return line != "" && !given.guidance[line] && !builtIn().guidance[line]
	}
	for _, text := range sent.Texts {
		if !edited[text.Path] || !slices.ContainsFunc(strings.Split(text.Body, "\n"), isOwn) {
			continue
		}
		delete(edited, text.Path)
		// Reviewers are not sent the block that sync writes.
		original, _, _ := strings.Cut(given.newest[text.Path], "<!-- parecer:begin")
		f := a.flagPerson(ReviewerTextChanged, e.added, e.Who, msg.FlagGuidanceSent(strings.TrimPrefix(e.Dir, "specs/"), text.Path))
		f.Compared = compareTexts(text.Path, original, text.Body)
	}
	return nil
}
