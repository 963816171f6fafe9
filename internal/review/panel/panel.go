// Package panel says who reviews a change, and with which texts. A change cannot choose its own reviewers:
// once the base has settings, the base's reviewers, texts and rules are used, and a branch can only add a reviewer.
package panel

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/setup/agents"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// accessibilityRole takes part only when the change touches UI files.
const accessibilityRole = "accessibility"

// Source is where a round's reviewers and texts come from.
type Source struct {
	own     version
	base    *version // nil while the base has no settings
	builtIn bool     // a reviewer that has no text gets this release's
}

// version is the project as the base or the branch has it, with its settings.
type version struct {
	files  fs.FS
	config config.Config
}

// Of is the source for a branch, whose own files and settings are given.
func Of(base, own fs.FS, cfg config.Config) (Source, error) {
	ofBase, err := baseVersion(base)
	return Source{own: version{own, cfg}, base: ofBase}, err
}

// Fixed is a source that someone other than the change's author chose. Built-in texts fill its gaps.
func Fixed(texts fs.FS, cfg config.Config) Source {
	return Source{own: version{texts, cfg}, builtIn: true}
}

func baseVersion(files fs.FS) (*version, error) {
	cfg, err := config.Read(files)
	switch {
	case config.IsMissing(err):
		return nil, nil
	case msg.ExitOf(err) == msg.ExitUsage:
		// Broken settings count as naming no reviewer. Otherwise the change that mends them could never pass.
		return &version{files: files}, nil
	case err != nil:
		return nil, err
	}
	return &version{files, cfg}, nil
}

// Change is what is known of a change when its reviewers are chosen.
type Change struct {
	Kind    record.Kind
	Sent    []string // the paths that reviewers read
	Paths   []string // those, and the ones that are only named
	HasSpec bool
}

// ChangeOf is the change that a round is about.
func ChangeOf(round record.Round) Change {
	return Change{Kind: round.Subject.Kind(), Sent: round.Files, Paths: round.Paths(), HasSpec: round.Spec != ""}
}

// Reviewer is a role's name with its instructions.
type Reviewer struct {
	Name, Text string
	// Overruled names the files where the branch reworded this reviewer, or took it off the panel.
	Overruled []string
}

// Digest identifies a reviewer's text, line ends aside.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	return hex.EncodeToString(sum[:])
}

// Reviewers gives the reviewers of a change: the base's, then any that the branch adds.
func (s Source) Reviewers(change Change) ([]Reviewer, error) {
	own := s.own.reviewerNames(change)
	var reviewers []Reviewer
	for _, name := range distinct(append(s.base.reviewerNames(change), own...)) {
		reviewer, found, err := s.reviewer(name)
		if err != nil {
			return nil, err
		}
		wanted := slices.Contains(own, name)
		switch {
		case !found && wanted:
			return nil, msg.Usage(msg.ReviewNoRole(name))
		case !found:
			continue // the base names a reviewer that nobody wrote, and the branch has mended that
		case !wanted:
			reviewer.Overruled = append(reviewer.Overruled, config.Path)
		}
		reviewers = append(reviewers, reviewer)
	}
	return reviewers, nil
}

// LacksSpec reports whether a reviewer of the change is left out because it needs a spec, and there is none.
func (s Source) LacksSpec(change Change) bool {
	return !change.HasSpec && slices.ContainsFunc(s.own.config.Reviewing(change.Kind, change.Paths), needsSpec)
}

// reviewerNames lists the reviewers that these settings choose for a change.
func (s *version) reviewerNames(change Change) []string {
	if s == nil {
		return nil
	}
	return distinct(slices.DeleteFunc(s.config.Reviewing(change.Kind, change.Paths), func(name string) bool {
		return needsSpec(name) && !change.HasSpec || name == accessibilityRole && !slices.ContainsFunc(change.Sent, diff.IsUI)
	}))
}

func needsSpec(name string) bool {
	return slices.ContainsFunc([]config.Language{config.English, config.Portuguese}, func(language config.Language) bool {
		roles := config.Roles(language)
		return name == roles.Conformance || name == roles.Auditor
	})
}

func (s Source) reviewer(name string) (reviewer Reviewer, found bool, err error) {
	ofBase, found, err := s.base.text(name)
	if err != nil {
		return Reviewer{}, false, err
	}
	own, err := agents.Reviewer(s.own.files, name)
	untouched := err == nil && own.Body == ofBase.Body
	switch {
	case found && !untouched:
		return Reviewer{Name: name, Text: ofBase.Body, Overruled: []string{ofBase.Path}}, true, nil
	case errors.Is(err, fs.ErrNotExist) && s.builtIn:
		return builtInReviewer(name, s.own.config.Language)
	case errors.Is(err, fs.ErrNotExist):
		return Reviewer{}, false, nil
	case err != nil:
		return Reviewer{}, false, err
	}
	return Reviewer{Name: name, Text: own.Body}, true, nil
}

// text reads a reviewer of the base. One that cannot be read counts as absent, so that a branch can mend it.
func (s *version) text(name string) (text agents.Document, found bool, err error) {
	if s == nil {
		return text, false, nil
	}
	text, err = agents.Reviewer(s.files, name)
	if isAbsent(err) || msg.ExitOf(err) == msg.ExitUsage {
		return text, false, nil
	}
	return text, err == nil, err
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, agents.ErrBadLink)
}

// distinct keeps the first of each name.
func distinct(names []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name], kept = true, append(kept, name)
		}
	}
	return kept
}
