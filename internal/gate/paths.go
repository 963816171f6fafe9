package gate

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"parecer/internal/gate/instructions"
	"parecer/internal/text/diff"
)

// The names inside a spec folder.
const (
	Specs    = "specs"
	SpecFile = "spec.md"
	PlanFile = "plan.md"
	Evidence = "evidence"
	Reviews  = "reviews"
)

// The project's own pages, which reviewers get from the base.
const (
	ArchitecturePage = "docs/architecture.md"
	GlossaryPage     = "docs/glossary.md"
	RequirementsPage = "docs/prd.md"
)

// Paths sorts a project's files into exempt, set-up and code.
type Paths struct {
	Exempt func(path string) bool // the base commit's gate.exempt
	Shell  func(path string) bool
	Copy   func(path string) bool // of a skill, an MCP server or a rule, for one tool; nil is none
	// Loaded reports whether an AI tool or a reviewer loads the file as instructions. nil goes by the file's name alone.
	Loaded func(path string) bool
}

// IsSetup reports whether init or sync writes the file.
func (p Paths) IsSetup(file string) bool {
	isHuskyHook := strings.HasSuffix(file, "/.husky/pre-commit") || strings.HasSuffix(file, "/.husky/pre-push")
	return p.isOwnSetup(file) || isHuskyHook || p.Copy != nil && p.Copy(file)
}

// isOwnSetup leaves the copies out. It helps to decide what a fingerprint holds, so a path added here would void stored rounds.
func (p Paths) isOwnSetup(file string) bool {
	return strings.HasPrefix(file, ".agents/") || isLefthookConfig(file) || p.Shell(file) || slices.Contains([]string{
		".gitignore", ".gitattributes", ".prettierignore", ".husky/pre-commit", ".husky/pre-push", ".github/workflows/parecer.yml", ".gitlab-ci.yml",
	}, file)
}

func isLefthookConfig(file string) bool {
	name := strings.TrimSuffix(file, path.Ext(file))
	return slices.Contains([]string{"lefthook", ".lefthook", ".config/lefthook"}, name) &&
		slices.Contains([]string{".yml", ".yaml", ".toml", ".json", ".jsonc"}, path.Ext(file))
}

// IsExempt reports whether the file needs no review. What steers an agent, a hook or CI always needs one.
func (p Paths) IsExempt(file string) bool {
	if !p.Exempt(file) || p.isOwnSetup(file) {
		return false
	}
	runs := path.Base(file) == ".gitlab-ci.yml" || strings.HasPrefix(file, ".github/workflows/") || strings.Contains("/"+file, "/.husky/")
	return !runs && !p.IsLoaded(file)
}

// IsLoaded reports whether an AI tool or a reviewer loads the file as instructions.
func (p Paths) IsLoaded(file string) bool {
	if p.Loaded == nil {
		return instructions.IsNamed(file)
	}
	return p.Loaded(file)
}

// Formerly sorts files as the releases did whose rounds lack covers_instructions. They knew two names, and followed no link.
func (p Paths) Formerly() Paths {
	p.Loaded = func(file string) bool {
		return !InSpecFolder(file) && (path.Base(file) == "AGENTS.md" || path.Base(file) == "CLAUDE.md")
	}
	return p
}

// InSpecFolder reports whether the file is a story's spec, plan, evidence or record.
func InSpecFolder(file string) bool {
	parts := strings.Split(file, "/")
	if len(parts) < 3 || parts[0] != Specs {
		return false
	}
	if len(parts) == 3 {
		return parts[2] == SpecFile || parts[2] == PlanFile
	}
	ext := path.Ext(file)
	return parts[2] == Evidence && ext == ".md" || parts[2] == Reviews && (ext == ".md" || ext == ".toml")
}

// InReviews reports whether a path is a story's reviews folder, or lies in one.
func InReviews(name string) bool {
	parts := strings.SplitN(name, "/", 4)
	return len(parts) > 2 && parts[0] == Specs && parts[2] == Reviews
}

// Covers reports whether a change is part of the fingerprint.
func (p Paths) Covers(c diff.Change) bool {
	switch {
	case !isPlain(c):
		return true
	case !InSpecFolder(c.Path):
		return !p.IsExempt(c.Path)
	case strings.Split(c.Path, "/")[2] == Reviews:
		// A reply is named after its reviewer, who may be called "claude". A round must not change its own fingerprint.
		return instructions.HasFileName(c.Path)
	}
	return p.IsLoaded(c.Path)
}

// isPlain reports whether a change leaves a regular file or nothing. A link or a submodule may lead anywhere, so it is never exempt.
func isPlain(c diff.Change) bool { return !c.New.Exists() || c.New.IsFile() }

// Content is the part of a tree difference that a verdict belongs to.
type Content struct {
	Changes     []diff.Change
	Fingerprint string
	HasCode     bool
}

// Empty reports whether there is nothing to review.
func (c Content) Empty() bool { return len(c.Changes) == 0 }

// Content fingerprints a raw tree difference. Object ids and modes go in, and no
// diff text, so that no setting matters and not one space is missed.
func (p Paths) Content(changes []diff.Change) Content {
	var c Content
	for _, change := range changes {
		if p.Covers(change) {
			c.Changes = append(c.Changes, change)
			c.HasCode = c.HasCode || !p.IsSetup(change.Path)
		}
	}
	slices.SortFunc(c.Changes, func(a, b diff.Change) int { return strings.Compare(a.Path, b.Path) })
	sum := sha256.New()
	for _, change := range c.Changes {
		_, _ = fmt.Fprintf(sum, "%s %s %s %s\x00%s\x00", change.Old.Mode, change.New.Mode, change.Old.ID, change.New.ID, change.Path)
	}
	c.Fingerprint = hex.EncodeToString(sum.Sum(nil))
	return c
}

// Code is some content without its set-up files.
func (p Paths) Code(c Content) Content {
	return p.Content(slices.DeleteFunc(slices.Clone(c.Changes), func(change diff.Change) bool { return p.IsSetup(change.Path) }))
}

// FitsProtected reports whether a protected branch takes these changes directly:
// exempt files, and set-up files while the project is starting out.
func (p Paths) FitsProtected(changes []diff.Change, starting bool) bool {
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(c diff.Change) bool {
		exempt := isPlain(c) && p.IsExempt(c.Path)
		setsUp := starting && (p.IsSetup(c.Path) || isSkeleton(c.Path))
		return !exempt && !setsUp
	})
}

func isSkeleton(file string) bool { return file == RequirementsPage || file == ArchitecturePage }
