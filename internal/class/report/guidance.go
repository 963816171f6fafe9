package report

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"parecer/internal/gate/coverage"
	"parecer/internal/review/panel"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/builtin"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// This file finds rules and instructions that reviewers were sent, and that the course did not give.

// isGuidance reports whether a file is one that reviewers may be sent as a rule or an instruction.
func isGuidance(file string) bool {
	return strings.HasPrefix(file, agents.Dir+"/rules/") || slices.Contains([]string{"REVIEW.md", "BUGBOT.md", "AGENTS.md", "CLAUDE.md"}, path.Base(file))
}

func addLines(lines map[string]bool, text string) {
	for one := range strings.Lines(text) {
		lines[strings.TrimSpace(one)] = true
	}
}

// builtInGuidance holds each line of the rules of every release.
var builtInGuidance = sync.OnceValue(func() map[string]bool {
	lines := map[string]bool{"": true}
	texts, _ := builtin.EveryText("parecer") // They are embedded.
	for _, text := range texts {
		if isGuidance(text.Path) {
			addLines(lines, string(text.Content))
		}
	}
	return lines
})

// flagGuidance flags each such file once, at the first round that was sent a line of the student's own in it.
func (a *analysis) flagGuidance(ctx context.Context, stories []*story) error {
	written := map[string][]diff.Version{} // the students' own versions of each file
	known := map[string]bool{}
	for _, n := range a.commits {
		for _, change := range n.Own {
			if !change.New.Exists() || !isGuidance(change.Path) || a.Policy.has(change.Path, change.New) {
				continue
			}
			// With no policy, what a repository starts with, and what its template hands it, stand for the course's.
			text, _ := agents.ReadText(a.repo.Tree(ctx, n.ID), change.Path)
			if a.course == nil && (!isGated(n) || a.manifestAt(ctx, n.ID).Templates[change.Path].Has([]byte(text))) {
				addLines(known, text)
			} else {
				written[change.Path] = append(written[change.Path], change.New)
			}
		}
	}
	for _, s := range stories {
		asked := map[string]bool{}
		for _, e := range s.entries {
			// Rounds on one base get the same texts for the same folders.
			key := e.Base + path.Dir(strings.Join(e.Files, " "))
			if len(written) == 0 || len(e.Replies) == 0 || asked[key] {
				continue
			}
			asked[key] = true
			if err := a.flagGuidanceOf(ctx, e, written, known); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *analysis) flagGuidanceOf(ctx context.Context, e *entry, written map[string][]diff.Version, known map[string]bool) error {
	base := cmp.Or(e.base, a.committedOn(e), &coverage.Node{})
	tree := a.repo.Tree(ctx, base.ID)
	source, err := panel.Of(tree, tree, e.rules.own)
	var sent panel.Guidance
	if err == nil {
		sent, err = source.Guidance(e.Files)
	}
	if msg.Is(err, msg.GitFailedID) {
		return err // Any other fault is in a rule's text, which was then not sent.
	}
	for _, text := range sent.Texts {
		isOwn := func(one string) bool {
			one = strings.TrimSpace(one)
			return !known[one] && !builtInGuidance()[one] && (a.course == nil || !a.course.guidance[one])
		}
		if written[text.Path] == nil || !slices.ContainsFunc(strings.Split(text.Body, "\n"), isOwn) {
			continue
		}
		delete(written, text.Path)
		course := ""
		if a.course != nil {
			course, _, _ = strings.Cut(a.course.newest[text.Path], "<!-- parecer:begin") // Sync's block is not sent.
		}
		f := a.flagPerson(ReviewerTextChanged, e.added, e.Who, msg.FlagGuidanceSent(strings.TrimPrefix(e.Dir, "specs/"), text.Path))
		f.Compared = compareTexts(text.Path, course, text.Body)
	}
	return nil
}
