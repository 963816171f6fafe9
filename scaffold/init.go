package scaffold

import (
	"cmp"
	"os"
	"strings"

	"parecer/internal/config"
	"parecer/internal/setup/ci"
	"parecer/internal/setup/handover"
	"parecer/internal/setup/migrate"
	"parecer/internal/text/msg"
)

// Preset is a named way of working.
type Preset string

// The presets.
const (
	Course Preset = "course" // an approved spec, then two reviewers on each task
	Panel  Preset = "panel"  // no spec, and one reviewer for each topic
	Review Preset = "review" // the gate and one reviewer, for a team with its own process
)

// Choices are the answers that init works from. What is left empty keeps the
// project's setting or, in a new project, takes the template's or the default.
type Choices struct {
	Tools         []string
	Backends      []string
	Preset        Preset
	Language      config.Language
	Test          *string
	Prefix        string
	Forge         ci.Forge // whose CI job to write
	Trunk         string
	Branch        string
	RecordsBranch *string
	From          *handover.Rendered // the template to start from
	MoveRules     bool               // move the text of CLAUDE.md and AGENTS.md into the rules
	Replace       bool               // replace the files that stand where a shell belongs, as sync --force does
	Migrate       bool               // make a course repository's texts work with the gate

	Background bool // turn review.background on
}

// Init plans a new project, or the adoption of one. In a project that is set up
// already, it changes only what the choices name.
func Init(root string, c Choices) (*Job, error) {
	j, err := newJob(root, false)
	if err != nil {
		return nil, err
	}
	prefix := cmp.Or(j.tree.prefixFor(c.From), c.Prefix, DefaultPrefix)
	if c.Prefix != "" && c.Prefix != prefix {
		j.warnings = append(j.warnings, msg.InitPrefixKept(prefix))
	}
	var migration migrate.Migration
	if c.Migrate {
		migration, err = migrate.Plan(os.DirFS(j.tree.root), prefix)
		if err != nil {
			return nil, err
		}
	}
	cfg, err := j.planConfig(c, migration)
	if err != nil {
		return nil, err
	}
	if err := j.migrate(migration); err != nil {
		return nil, err
	}
	if err := j.handOver(cfg, prefix, c); err != nil {
		return nil, err
	}
	if err := j.configure(cfg); err != nil {
		return nil, err
	}
	if c.From != nil {
		j.warnOfMissingReviewers()
	}
	return j, j.planProject(c)
}

// warnOfMissingReviewers reports a wrong name in a template's settings now, and not at each student's first review.
func (j *Job) warnOfMissingReviewers() {
	for _, name := range j.Config.NamedReviewers() {
		if len(j.tree.reviewerTexts(name)) == 0 {
			j.warnings = append(j.warnings, msg.DoctorNoRole(name))
		}
	}
}

// handOver writes the rules, workflows and roles that the project starts with.
// A later init leaves them to upgrade, unless a choice asks for others.
func (j *Job) handOver(cfg config.Config, prefix string, c Choices) error {
	isFirst := len(j.stored.Templates) == 0
	switch {
	case c.Preset == Review && isFirst:
		j.during.Preset, j.after.Preset = string(Review), string(Review)
	case c.Preset != Review && c.Preset != "":
		j.during.Preset, j.after.Preset = "", ""
	}
	asksForMore := c.Migrate || j.after.Preset != j.stored.Preset
	switch {
	case c.From != nil:
		return j.startFrom(cfg, prefix, c.From, isFirst)
	case isFirst, asksForMore && j.stored.Source.URL == "":
		_, err := j.planTexts(cfg, prefix, handover.Add, handover.Options{})
		return err
	}
	return nil
}

// startFrom hands a template over. In a project that has texts already, it replaces those that nobody edited.
func (j *Job) startFrom(cfg config.Config, prefix string, h *handover.Rendered, isFirst bool) error {
	mode := handover.Renew
	if isFirst {
		mode = handover.Add
	}
	hadSettings := j.tree.locate(config.Path).info != nil
	steps, err := j.planTexts(cfg, prefix, mode, handover.Options{Template: h})
	if err != nil {
		return err
	}
	var kept, behind []string
	for _, step := range steps {
		switch {
		case step.Path == config.Path && !hadSettings:
			j.after.Templates[config.Path] = handover.AsEdited(step.Content, step.Old)
		case step.Outcome == handover.Edited && isFirst && h.Found[step.Path].Sums == nil:
			kept = append(kept, step.Path)
		case step.Outcome == handover.Behind:
			behind = append(behind, step.Path)
		}
	}
	if len(kept) > 0 {
		j.warnings = append(j.warnings, msg.TemplateKept(strings.Join(kept, ", ")))
	}
	if len(behind) > 0 {
		j.warnings = append(j.warnings, msg.TemplateBehind(strings.Join(behind, ", ")))
	}
	return nil
}

// planProject plans what follows from the settings and the texts: the set-up files and the shells.
func (j *Job) planProject(c Choices) error {
	if c.MoveRules {
		if err := j.moveRules(); err != nil {
			return err
		}
	}
	fresh := j.stored.Unfinished || len(j.stored.Setup) == 0
	// A change of language renews the set-up files too, because their blocks carry a comment in that language.
	if fresh || c.Forge != ci.None || c.Language != "" || j.IsAnotherReleases() {
		if err := j.planSetup(c.Forge, fresh); err != nil {
			return err
		}
	}
	if err := j.planShells(c.Replace || c.Migrate); err != nil {
		return err
	}
	if c.Migrate {
		return j.keepReplacedShells()
	}
	return nil
}

// CheckPrefix refuses a prefix that some tool would not take in a command's name.
func CheckPrefix(prefix string) error {
	const limit = 32
	if len(prefix) > limit || strings.Trim(prefix, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || strings.Trim(prefix, "-") != prefix {
		return msg.Usage(msg.InitBadPrefix(prefix, limit))
	}
	return nil
}
