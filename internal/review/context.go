package review

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/review/prompt"
	"parecer/internal/story/spec"
	"parecer/internal/story/trace"
	"parecer/internal/sys/proc"
	"parecer/internal/text/secret"
)

// A list is cut here, so that a long one leaves room for what is worth less.
const (
	maxListed   = 200
	maxMessages = 50
)

// add puts a section after the others, unless it is empty. Sections are added in
// the order in which they are sent: what changes least comes first, for services to cache.
func (b *Brief) add(t prompt.Topic, name, text string) {
	if strings.TrimSpace(text) != "" {
		text, _ = secret.Mask(text)
		b.context = append(b.context, prompt.Section{Topic: t, Name: name, Text: text})
	}
}

func (b *Brief) addGuidance(source panel.Source) error {
	guidance, err := source.Guidance(panel.ChangeOf(b.Round).Paths)
	for _, text := range guidance.Texts {
		b.add(prompt.Guidance, text.Path, text.Body)
	}
	b.noteOverruled(guidance.Overruled...)
	b.warnings = append(b.warnings, guidance.Unreadable...)
	return err
}

func (b *Brief) addContext(ctx context.Context, messages func() (string, error)) error {
	err := errors.Join(
		b.addDocument(ctx, prompt.Architecture, gate.ArchitecturePage), b.addDocument(ctx, prompt.Glossary, gate.GlossaryPage),
		b.addDocument(ctx, prompt.Requirements, gate.RequirementsPage),
	)
	if err != nil {
		return err
	}
	b.add(prompt.Spec, path.Join(b.story.Folder, gate.SpecFile), b.story.SpecText)
	if err := b.addUntested(ctx); err != nil {
		return err
	}
	var tasks []string
	for _, task := range b.tasks {
		tasks = append(tasks, task.Text)
	}
	b.add(prompt.Task, "the task", strings.Join(tasks, "\n"))
	b.add(prompt.LaterCriteria, "criteria that belong to later tasks", b.laterCriteria())

	said, err := messages()
	if err != nil {
		return err
	}
	b.add(prompt.Messages, "the branch's commit messages", said)
	earlier, err := b.earlierFindings(ctx)
	if err != nil {
		return err
	}
	b.add(prompt.EarlierFindings, "earlier findings", earlier)
	b.add(prompt.Files, "files in this review", b.fileList())
	b.openContent(ctx, b.state.Tree, b.unrelatedFiles())
	return nil
}

// addDocument reads the base's version, so that a branch cannot write what its own reviewers take as given.
// Its edits to the architecture page and the glossary are part of the diff.
func (b *Brief) addDocument(ctx context.Context, t prompt.Topic, file string) error {
	text, faults, err := panel.ReadOptional(b.state.Repo.Tree(ctx, b.state.Base), file)
	if err != nil {
		return err
	}
	b.warnings = append(b.warnings, faults...)
	if !panel.IsBlank(text) {
		b.add(t, file, text)
	}
	return nil
}

// laterCriteria lists the criteria that no task up to this round's names, and a task that is still to do does.
func (b *Brief) laterCriteria() string {
	if len(b.tasks) == 0 || b.story.Spec == nil {
		return ""
	}
	isDue := func(number string) bool {
		task, _ := b.story.Plan.Task(number)
		return task.Done || slices.ContainsFunc(b.tasks, func(t spec.Task) bool { return t.Number == number })
	}
	var lines []string
	for _, link := range spec.Trace(*b.story.Spec, b.story.Plan, nil) {
		if len(link.Tasks) > 0 && !slices.ContainsFunc(link.Tasks, isDue) {
			lines = append(lines, fmt.Sprintf("- %s (task %s): %s", link.ID, strings.Join(link.Tasks, ", "), link.Text))
		}
	}
	return strings.Join(lines, "\n")
}

// addUntested tells the final auditor which criteria no test names.
func (b *Brief) addUntested(ctx context.Context) error {
	if b.kind() != record.Final {
		return nil
	}
	links, err := trace.Links(ctx, b.state)
	untested := spec.Untested(links)
	var lines []string
	for _, link := range links {
		if slices.Contains(untested, link.ID) {
			lines = append(lines, "- "+link.ID+": "+link.Text)
		}
	}
	b.add(prompt.Untested, "criteria that no test names", strings.Join(lines, "\n"))
	return err
}

// commitMessages starts reading them, since git can do that beside the patch.
func (b *Brief) commitMessages(ctx context.Context) func() (string, error) {
	state := b.state
	return proc.Ahead(func() (string, error) {
		// A commit that only stores records or ticks the plan says nothing about the code.
		messages, err := state.Repo.RecentMessages(ctx, state.Base, state.Head, maxMessages, gate.Specs)
		for i, message := range messages {
			messages[i] = "- " + strings.ReplaceAll(strings.TrimSpace(message), "\n", "\n  ")
		}
		return strings.Join(messages, "\n"), err
	})
}

func (b *Brief) fileList() string {
	var unread, exempt []string
	for _, u := range b.Round.Unread {
		unread = append(unread, fmt.Sprintf("%s (changed, not sent: %s)", u.File, u.Why))
	}
	for _, change := range b.state.Changes {
		if !gate.InSpecFolder(change.Path) && !b.state.Paths.Covers(change) && !slices.Contains(b.Round.Files, change.Path) {
			exempt = append(exempt, change.Path+" (changed, not sent: exempt from review)")
		}
	}
	lines := slices.Concat(shortened(b.Round.Files), shortened(unread), shortened(exempt))
	if b.Round.NoEvidence {
		lines = append(lines, "(the plan comes with no evidence)")
	}
	return strings.Join(lines, "\n")
}

func shortened(lines []string) []string {
	if len(lines) <= maxListed {
		return lines
	}
	return append(slices.Clone(lines[:maxListed]), fmt.Sprintf("(and %d more)", len(lines)-maxListed))
}

// withCuts notes, after the files that were not sent, the sections that were shortened to fit.
func withCuts(unread []record.Unread, sections []string) []record.Unread {
	unread = slices.Clone(unread)
	for _, name := range sections {
		if cut := (record.Unread{File: name, Why: record.CutContext}); !slices.Contains(unread, cut) {
			unread = append(unread, cut)
		}
	}
	return unread
}
