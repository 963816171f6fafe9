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
	"parecer/internal/story/spec"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/secret"
)

// topic is what a section of the context is about. The topics are in order of
// worth: where the budget is small, the last is the first to go.
type topic int

const (
	theTask topic = iota
	theTestResult
	theEarlierFindings
	theSpec
	theUntested
	theFiles
	theGuidance
	theArchitecture
	theGlossary
	theMessages
	theTestOutput

	// These stand in for the files that a reviewer with tools would open.
	aWholeFile
	theRequirements
)

func (t topic) isExtra() bool { return t >= aWholeFile }

// section is one piece of the context, besides the diff.
type section struct {
	topic      topic
	name, text string
}

// The project's documents that reviewers get.
const (
	architectureFile = "docs/architecture.md"
	glossaryFile     = "docs/glossary.md"
	requirementsFile = "docs/prd.md"
)

// A list is cut here, so that a long one leaves room for what is worth less.
const (
	maxListed   = 200
	maxMessages = 50
)

// add puts a section after the others, unless it is empty. Sections are added in
// the order in which they are sent: what changes least comes first, for services to cache.
func (b *Brief) add(t topic, name, text string) {
	if strings.TrimSpace(text) != "" {
		text, _ = secret.Mask(text)
		b.context = append(b.context, section{t, name, text})
	}
}

func (b *Brief) addGuidance(source panel.Source) error {
	guidance, err := source.Guidance(panel.ChangeOf(b.Round).Paths)
	for _, text := range guidance.Texts {
		b.add(theGuidance, text.Path, text.Body)
	}
	b.noteOverruled(guidance.Overruled...)
	b.warnings = append(b.warnings, guidance.Unreadable...)
	return err
}

func (b *Brief) addContext(ctx context.Context, about scope, messages func() (string, error)) error {
	err := errors.Join(b.addDocument(ctx, theArchitecture, architectureFile), b.addDocument(ctx, theGlossary, glossaryFile))
	if err != nil {
		return err
	}
	room := b.roomForExtras()
	if room > 0 {
		if err := b.addDocument(ctx, theRequirements, requirementsFile); err != nil {
			return err
		}
	}
	b.add(theSpec, path.Join(b.story.Folder, gate.SpecFile), b.story.SpecText)
	if err := b.addUntested(ctx); err != nil {
		return err
	}
	var tasks []string
	for _, task := range b.tasks {
		tasks = append(tasks, task.Text)
	}
	b.add(theTask, "the task", strings.Join(tasks, "\n"))

	said, err := messages()
	if err != nil {
		return err
	}
	b.add(theMessages, "the branch's commit messages", said)
	earlier, err := b.earlierFindings(ctx)
	if err != nil {
		return err
	}
	b.add(theEarlierFindings, "earlier findings", earlier)
	b.add(theFiles, "files in this review", b.fileList())
	return b.addWholeFiles(ctx, about, room)
}

// addDocument reads the base's version, so that a branch cannot write what its own reviewers take as given.
// Its edits to the architecture page and the glossary are part of the diff.
func (b *Brief) addDocument(ctx context.Context, t topic, file string) error {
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

// addUntested tells the final auditor which criteria no test names.
func (b *Brief) addUntested(ctx context.Context) error {
	if b.kind() != record.Final {
		return nil
	}
	links, err := b.state.Trace(ctx)
	untested := spec.Untested(links)
	var lines []string
	for _, link := range links {
		if slices.Contains(untested, link.ID) {
			lines = append(lines, "- "+link.ID+": "+link.Text)
		}
	}
	b.add(theUntested, "criteria that no test names", strings.Join(lines, "\n"))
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

// roomForExtras is the most that any back end without the files has left after the diff.
func (b *Brief) roomForExtras() int {
	budget := 0
	for _, s := range b.seats {
		for _, c := range usable(s.backends) {
			if !c.seesFiles {
				budget = max(budget, c.MaxInput)
			}
		}
	}
	return budget - b.patchSize()
}

// addWholeFiles reads the changed files that could fit in room. The diff already has all of a new one.
func (b *Brief) addWholeFiles(ctx context.Context, about scope, room int) error {
	if room <= 0 {
		return nil
	}
	for _, change := range about.changes {
		if !change.Old.Exists() || !change.New.IsFile() || !slices.Contains(b.Round.Files, change.Path) {
			continue
		}
		data, err := b.state.Repo.Blob(ctx, git.ID(change.New.ID), int64(room)+1)
		if err != nil {
			return err
		}
		if len(data) <= room {
			room -= len(data)
			b.addWholeFile(change.Path, data)
		}
	}
	return nil
}

func (b *Brief) addWholeFile(name string, data []byte) {
	// Masked first, since a number in front of each line could hide a secret's shape.
	text, _ := secret.Mask(disk.Text(data))
	var numbered strings.Builder
	n := 0
	for line := range strings.Lines(text) {
		n++
		fmt.Fprintf(&numbered, "%d %s", n, line)
	}
	b.add(aWholeFile, "the whole of "+name, numbered.String())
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
