// Package prompt words what a reviewer is asked. It takes values and returns text.
//
// A round's Material is its diff, with the sections that explain it: the task, the spec, the project's rules and so on.
// Fit lays that out for one back end's budget, and the Layout gives each reviewer's prompt for each part of the diff.
package prompt

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/review/reply"
	"parecer/internal/text/diff"
	"parecer/internal/text/safe"
)

// Topic is what a section is about. The topics are in order of worth: where the budget is small, the last is the first to go.
type Topic int

// The topics.
const (
	Task Topic = iota
	LaterCriteria
	TestResult
	EarlierFindings
	Spec
	Untested
	Files
	Guidance
	Architecture
	Glossary
	Messages
	TestOutput
	Requirements // only for a model that cannot open the page itself, and only whole
)

// ToCheck marks an earlier finding that the reviewer is asked to look at again.
const ToCheck = "TO CHECK"

// Section is one text that goes with the diff. Its secrets are masked already.
type Section struct {
	Topic      Topic
	Name, Text string
}

func (s Section) size() int { return FenceSize(s.Name) + len(s.Text) }

// Material is all that a round's prompts are made of.
type Material struct {
	Kind       record.Kind
	Language   config.Language
	Challenged bool // a challenge will check the findings that block
	Reviewers  []panel.Reviewer

	Diff     []diff.File
	Sections []Section // in the order in which they are sent
	Related  Related   // it is called only when a model that cannot open files is asked
}

// Related gives the code around some files' changes, in at most room bytes.
type Related func(change []diff.File, room int) []Section

// Fence marks text as data. The tag is the text's own digest, so the text cannot close its fence.
func Fence(name, text string) string {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "?"), "?")
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("BEGIN DATA %x (%s)\n%s\nEND DATA %x", sum[:8], safe.Name(name), strings.TrimSuffix(text, "\n"), sum[:8])
}

// FenceSize is what a fenced text takes in a prompt, besides the text itself.
func FenceSize(name string) int { return len(Fence(name, "")) + len(between) }

const (
	between = "\n\n"
	ending  = between + reply.RequestEnd + "\n"
)

// Join makes a prompt of some blocks of text, between the two lines that start and end every prompt.
func Join(blocks ...string) string { return Extend(reply.RequestStart, blocks...) }

// Extend adds blocks to the end of a prompt.
func Extend(prompt string, blocks ...string) string {
	return strings.TrimSuffix(prompt, ending) + between + strings.Join(blocks, between) + ending
}
