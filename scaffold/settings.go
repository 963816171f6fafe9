package scaffold

import (
	"cmp"
	"slices"
	"strconv"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/migrate"
	"parecer/internal/sys/disk"
	"parecer/templates"
)

// planConfig writes config.toml, or edits the one that is there. It is the first write, so a run
// that stops later does not mistake our files for a team's.
// What a migration found in a course's texts takes the place of our defaults.
func (j *Job) planConfig(c Choices, course migrate.Migration) (config.Config, error) {
	roles := agents.LayoutOf(slices.Concat(j.tree.documents(), c.From.Paths())).Language()
	content, exists, err := j.tree.read(config.Path)
	if err != nil {
		return config.Config{}, err
	}
	if !exists {
		content, err = j.firstConfig(&c, roles)
		if err != nil {
			return config.Config{}, err
		}
	}
	text, err := disk.UserText(config.Path, content)
	if err != nil {
		return config.Config{}, err
	}
	was, err := config.Parse(text)
	if err != nil {
		return was, err
	}
	cfg := was
	if !exists {
		setTrunk(&cfg, c.Trunk)
	}
	if cfg.Gate.Branch == config.DefaultBranch {
		cfg.Gate.Branch = cmp.Or(course.Branch, cfg.Gate.Branch)
	}
	if rounds := &cfg.Review.Rounds; rounds.Code == config.Default(cfg.Language).Review.Rounds.Code {
		rounds.Code = cmp.Or(course.Rounds, rounds.Code)
	}
	if c.Backends == nil && j.templatePicksBackends() {
		c.Backends = append([]string{}, was.Review.Backends...)
	}
	c.applyTo(&cfg, roles)
	if err := cfg.Gate.CheckRecordsBranch(); err != nil {
		return cfg, err
	}
	return cfg, j.saveConfig(content, was, cfg)
}

// templatePicksBackends reports whether the project's template says where code may go. A choice of tool then adds no back end.
func (j *Job) templatePicksBackends() bool {
	return config.Sets(j.stored.Source.Settings, "review.backends")
}

// firstConfig gives the text that a new project's settings start from, and completes the choices to go with it.
func (j *Job) firstConfig(c *Choices, roles config.Language) ([]byte, error) {
	language := cmp.Or(c.Language, roles, config.English)
	settings, fromTemplate := c.From.Settings()
	text := disk.Text(settings)
	if c.Tools == nil && !config.Sets(text, "tools") {
		c.Tools = j.tree.tools()
	}
	if !fromTemplate {
		cfg := config.Initial(cmp.Or(roles, language))
		cfg.Language, cfg.Tools, cfg.Review.Backends = language, nil, nil
		return renderConfig(cfg)
	}
	given, err := config.Parse(text)
	if err != nil {
		return nil, err
	}
	// A template that names its back ends decides where code is sent, whichever tools the project uses.
	if c.Backends == nil && config.Sets(text, "review.backends") {
		c.Backends = append([]string{}, given.Review.Backends...)
	}
	if c.Backends == nil {
		own := config.Config{Tools: c.Tools}
		if c.Tools == nil {
			own.Tools = given.Tools
		}
		for _, id := range own.Tools {
			addBackend(&own, id)
		}
		c.Backends = own.Review.Backends
	}
	if config.Sets(text, "language") {
		return settings, nil
	}
	// The language also picks the default roles, so it starts as the language of the roles that the template names.
	if config.Sets(text, "review.change") {
		roles = cmp.Or(roles, agents.Layout{Roles: given.Review.Change}.Language())
	}
	return setAll(settings, []config.Setting{{Key: "language", Value: quoted(string(cmp.Or(roles, language)))}})
}

func renderConfig(cfg config.Config) ([]byte, error) {
	r, err := newRenderer(cfg.Language)
	if err != nil {
		return nil, err
	}
	file := "project/" + string(cfg.Language) + "/config.toml.tmpl"
	w, err := want(r, shellTemplate{path: config.Path, fsys: templates.Project, file: file}, "", cfg)
	return w.Content, err
}

// setTrunk puts the repository's own trunk in place of "main". A template that names another has chosen it.
func setTrunk(cfg *config.Config, trunk string) {
	usual := config.Default(cfg.Language).Gate.Trunk
	if trunk == "" || cfg.Gate.Trunk != usual {
		return
	}
	cfg.Gate.Trunk = trunk
	if at := slices.Index(cfg.Gate.Protected, usual); at >= 0 && !slices.Contains(cfg.Gate.Protected, trunk) {
		cfg.Gate.Protected = slices.Clone(cfg.Gate.Protected)
		cfg.Gate.Protected[at] = trunk
	}
}

// applyTo changes the settings that the choices name. roles is the language of the role files, if any.
func (c Choices) applyTo(cfg *config.Config, roles config.Language) {
	cfg.Language = cmp.Or(c.Language, cfg.Language)
	cfg.Gate.Branch = cmp.Or(c.Branch, cfg.Gate.Branch)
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
	cfg.Review.Background = cfg.Review.Background || c.Background
	if c.Preset != "" {
		named := agents.Layout{Roles: slices.Concat(cfg.NamedReviewers(), cfg.Writers)}
		c.Preset.applyTo(cfg, cmp.Or(roles, named.Language(), cfg.Language))
	}
	if c.RecordsBranch != nil {
		cfg.Gate.RecordsBranch = *c.RecordsBranch
	}
}

func (p Preset) applyTo(cfg *config.Config, roles config.Language) {
	gate, review, usual := &cfg.Gate, &cfg.Review, config.Default(roles).Review
	gate.RequireSpec, review.Spread = p == Course, p == Panel
	review.Challenge = p != Course // in a course, deciding on a finding is the student's work
	// The review preset leaves only one kind of round, and the others bring the rest back.
	if len(review.Final)+len(review.Plan)+len(review.Tests) == 0 {
		review.Final, review.Plan, review.Tests = usual.Final, usual.Plan, usual.Tests
	}
	switch p {
	case Course:
		review.Change = usual.Change
		if len(gate.Protected) == 0 {
			gate.Protected = slices.Compact(config.Globs{gate.Trunk, "develop"})
		}
	case Panel:
		gate.Protected = nil
		review.Change = []string{"logic", "security", "tests", "types", "side-effects", "general", "accessibility"}
	case Review:
		gate.Protected, gate.WithoutParecer = nil, config.WarnWithout
		gate.RecordsBranch = cmp.Or(gate.RecordsBranch, config.DefaultRecordsBranch)
		review.Change = []string{config.Roles(roles).Code}
		review.Final, review.Plan, review.Tests = nil, nil, nil
	}
}

func addBackend(cfg *config.Config, id string) {
	if t, ok := aitool.Get(id); ok && !slices.Contains(cfg.Review.Backends, t.Backend) {
		cfg.Review.Backends = append(slices.Clone(cfg.Review.Backends), t.Backend)
	}
}

// saveConfig edits the keys that differ, in place.
func (j *Job) saveConfig(content []byte, was, cfg config.Config) error {
	if was.Language != cfg.Language {
		// The default roles depend on the language, but the role files keep their names. Comparing
		// with the new language's defaults makes the old names be written out.
		defaults, text := config.Default(cfg.Language), disk.Text(content)
		if !config.Sets(text, "writers") {
			was.Writers = defaults.Writers
		}
		if !config.Sets(text, "review.change") {
			was.Review.Change = defaults.Review.Change
		}
		if !config.Sets(text, "review.final") {
			was.Review.Final = defaults.Review.Final
		}
	}
	before := settable(was)
	changed := slices.DeleteFunc(settable(cfg), func(s config.Setting) bool { return slices.Contains(before, s) })
	content, err := setAll(content, changed)
	if err != nil {
		return err
	}
	return j.edit(config.Path, content)
}

func setAll(content []byte, settings []config.Setting) ([]byte, error) {
	for _, s := range settings {
		text, err := config.Set(disk.Editable(content), s.Key, s.Value)
		if err != nil {
			return nil, err
		}
		content = []byte(text)
	}
	return content, nil
}

// settable gives, as TOML, each setting that init or a change of tools may edit.
func settable(cfg config.Config) []config.Setting {
	return []config.Setting{
		{Key: "language", Value: quoted(string(cfg.Language))},
		{Key: "tools", Value: array(cfg.Tools)},
		{Key: "writers", Value: array(cfg.Writers)},
		{Key: "project.test", Value: quoted(cfg.Project.Test)},
		{Key: "gate.trunk", Value: quoted(cfg.Gate.Trunk)},
		{Key: "gate.protected", Value: array(cfg.Gate.Protected)},
		{Key: "gate.require_spec", Value: strconv.FormatBool(cfg.Gate.RequireSpec)},
		{Key: "gate.branch", Value: quoted(cfg.Gate.Branch)},
		{Key: "gate.records_branch", Value: quoted(cfg.Gate.RecordsBranch)},
		{Key: "gate.without_parecer", Value: quoted(string(cfg.Gate.WithoutParecer))},
		{Key: "review.backends", Value: array(cfg.Review.Backends)},
		{Key: "review.change", Value: array(cfg.Review.Change)},
		{Key: "review.final", Value: array(cfg.Review.Final)},
		{Key: "review.plan", Value: array(cfg.Review.Plan)},
		{Key: "review.tests", Value: array(cfg.Review.Tests)},
		{Key: "review.rounds.code", Value: strconv.Itoa(cfg.Review.Rounds.Code)},
		{Key: "review.spread", Value: strconv.FormatBool(cfg.Review.Spread)},
		{Key: "review.challenge", Value: strconv.FormatBool(cfg.Review.Challenge)},
		{Key: "review.background", Value: strconv.FormatBool(cfg.Review.Background)},
	}
}

// plannedConfig gives the settings as the job leaves them.
func (j *Job) plannedConfig(now config.Config) (config.Config, error) {
	content, edited := j.tree.edited[config.Path]
	if !edited {
		return now, nil
	}
	return config.Parse(disk.Text(content))
}
