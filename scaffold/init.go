package scaffold

import (
	"cmp"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/ci"
	"parecer/internal/config"
	"parecer/internal/disk"
	"parecer/internal/msg"
	"parecer/internal/tool"
	"parecer/templates"
)

// Preset is a named way of working.
type Preset string

// The presets.
const (
	Course Preset = "course" // an approved spec, then two reviewers on each task
	Panel  Preset = "panel"  // no spec, and one reviewer for each topic
)

// Choices are the answers that init works from. What is left empty keeps the
// project's setting or, in a new project, takes the default.
type Choices struct {
	Tools     []string
	Backends  []string
	Preset    Preset
	Language  config.Language
	Test      *string
	Prefix    string
	CI        bool
	Forge     ci.Forge // whose job CI asks for; GitHub unless set
	Trunk     string
	MoveRules bool // move the text of CLAUDE.md and AGENTS.md into the rules
	Replace   bool // what sync does with force
}

// Init plans a new project, or the adoption of one, and gives its settings. In a
// project that is set up already, it changes only what the choices name.
func Init(root string, c Choices) (*Job, config.Config, error) {
	j, err := newJob(root, false)
	if err != nil {
		return nil, config.Config{}, err
	}
	cfg, err := j.planConfig(c)
	if err != nil {
		return nil, cfg, err
	}
	return j, cfg, j.planProject(cfg, c)
}

func (j *Job) planProject(cfg config.Config, c Choices) error {
	prefix := cmp.Or(j.tree.prefix(), c.Prefix, DefaultPrefix)
	if c.Prefix != "" && c.Prefix != prefix {
		j.warnings = append(j.warnings, msg.InitPrefixKept(prefix))
	}
	if len(j.stored.Templates) == 0 {
		texts, err := j.tree.texts(cmp.Or(j.tree.roleLanguage(), cfg.Language), prefix)
		if err != nil {
			return err
		}
		if _, err := j.planTexts(texts, false); err != nil {
			return err
		}
	}
	if c.MoveRules {
		if err := j.moveRules(); err != nil {
			return err
		}
	}
	if fresh := j.stored.Unfinished || len(j.stored.Setup) == 0; fresh || c.CI {
		if err := j.planSetup(cfg, c.forge(), fresh); err != nil {
			return err
		}
	}
	return j.planShells(cfg, c.Replace)
}

// planConfig writes config.toml, or edits the one that is there. It is the
// first write, so a run that stops later does not mistake our files for a team's.
func (j *Job) planConfig(c Choices) (config.Config, error) {
	content, exists, err := j.tree.read(config.Path)
	if err != nil {
		return config.Config{}, err
	}
	if !exists {
		if content, err = j.newConfig(c); err != nil {
			return config.Config{}, err
		}
	}
	was, err := config.Parse(disk.Text(content))
	if err != nil {
		return was, err
	}
	cfg := was
	c.applyTo(&cfg, j.tree.roleLanguage())
	return cfg, j.saveConfig(content, was, cfg)
}

func (j *Job) newConfig(c Choices) ([]byte, error) {
	language := cmp.Or(c.Language, j.tree.roleLanguage(), config.English)
	cfg := config.Default(cmp.Or(j.tree.roleLanguage(), language))
	cfg.Language, cfg.Review.Backends = language, nil
	if c.Trunk != "" && !slices.Contains(cfg.Gate.Protected, c.Trunk) {
		cfg.Gate.Protected[slices.Index(cfg.Gate.Protected, cfg.Gate.Trunk)] = c.Trunk
	}
	cfg.Gate.Trunk = cmp.Or(c.Trunk, cfg.Gate.Trunk)
	if cfg.Tools = nil; c.Tools == nil {
		c.Tools = j.tree.tools()
	}
	c.applyTo(&cfg, j.tree.roleLanguage())

	text, err := fs.ReadFile(templates.Project, "project/"+string(language)+"/config.toml.tmpl")
	if err != nil {
		return nil, err
	}
	r, err := newRenderer(language)
	if err != nil {
		return nil, err
	}
	w, err := want(r, shell{path: config.Path, text: string(text)}, "", cfg)
	return w.Content, err
}

// applyTo changes the settings that the choices name. roles is the language of the role files, if any.
func (c Choices) applyTo(cfg *config.Config, roles config.Language) {
	cfg.Language = cmp.Or(c.Language, cfg.Language)
	if c.Test != nil {
		cfg.Project.Test = *c.Test
	}
	if c.Tools != nil {
		for _, id := range c.Tools {
			if !slices.Contains(cfg.Tools, id) {
				addBackend(cfg, id)
			}
		}
		cfg.Tools = c.Tools
	}
	if c.Backends != nil {
		cfg.Review.Backends = c.Backends
	}
	switch course := config.Default(cmp.Or(roles, cfg.Language)); c.Preset {
	case Panel:
		cfg.Gate.RequireSpec, cfg.Gate.Protected, cfg.Review.Spread = false, nil, true
		cfg.Review.Change = []string{"logic", "security", "tests", "types", "side-effects", "general", "accessibility"}
	case Course:
		cfg.Gate.RequireSpec, cfg.Review.Spread, cfg.Review.Change = true, false, course.Review.Change
		if len(cfg.Gate.Protected) == 0 {
			cfg.Gate.Protected = slices.Compact(config.Globs{cfg.Gate.Trunk, "develop"})
		}
	}
}

func addBackend(cfg *config.Config, id string) {
	if t, ok := tool.Get(id); ok && !slices.Contains(cfg.Review.Backends, t.Backend) {
		cfg.Review.Backends = append(slices.Clone(cfg.Review.Backends), t.Backend)
	}
}

// saveConfig edits the keys that differ, in place.
func (j *Job) saveConfig(content []byte, was, cfg config.Config) error {
	if was.Language != cfg.Language {
		// The language picks the default roles, which must stay the ones that exist.
		defaults := config.Default(cfg.Language)
		was.Writers, was.Review.Change, was.Review.Final = defaults.Writers, defaults.Review.Change, defaults.Review.Final
	}
	before := settable(was)
	for i, s := range settable(cfg) {
		if s == before[i] {
			continue
		}
		text, err := config.Set(disk.Editable(content), s.key, s.value)
		if err != nil {
			return err
		}
		content = []byte(text)
	}
	return j.edit(config.Path, content)
}

type setting struct{ key, value string }

func settable(cfg config.Config) []setting {
	return []setting{
		{"language", quoted(string(cfg.Language))},
		{"tools", array(cfg.Tools)},
		{"writers", array(cfg.Writers)},
		{"project.test", quoted(cfg.Project.Test)},
		{"gate.protected", array(cfg.Gate.Protected)},
		{"gate.require_spec", strconv.FormatBool(cfg.Gate.RequireSpec)},
		{"review.backends", array(cfg.Review.Backends)},
		{"review.change", array(cfg.Review.Change)},
		{"review.final", array(cfg.Review.Final)},
		{"review.spread", strconv.FormatBool(cfg.Review.Spread)},
	}
}

// CheckPrefix refuses a prefix that some tool would not take in a command's name.
func CheckPrefix(prefix string) error {
	const limit = 32
	if len(prefix) > limit || strings.Trim(prefix, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || strings.Trim(prefix, "-") != prefix {
		return msg.Usage(msg.InitBadPrefix(prefix, limit))
	}
	return nil
}
