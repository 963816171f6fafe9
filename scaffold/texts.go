package scaffold

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/builtin"
	"parecer/internal/setup/handover"
	"parecer/internal/setup/reconcile"
	"parecer/internal/text/msg"
)

// textChoice picks the built-in texts that a project gets, beside those of its template.
type textChoice struct {
	job       *Job
	prefix    string
	template  []string // its paths
	layout    agents.Layout
	reviewers []string // that the settings name
	// onlyReviewers is set where the project has its own rules and workflows. It then gets only the reviewers that its settings name.
	onlyReviewers bool
}

// wantedTexts gives the template's files, if there is one, and the built-in texts that go with them.
func (j *Job) wantedTexts(cfg config.Config, prefix string, h *handover.Rendered) ([]handover.File, error) {
	c := textChoice{job: j, prefix: prefix, reviewers: cfg.NamedReviewers(), onlyReviewers: j.after.Preset == string(Review)}
	var files []handover.File
	if h != nil {
		files, c.template = slices.Clone(h.Files), h.Paths()
		c.onlyReviewers = c.onlyReviewers || h.Complete
		if next, err := config.Parse(h.Source.Settings); err == nil && h.Source.Settings != "" {
			c.reviewers = append(c.reviewers, next.NamedReviewers()...)
		}
	}
	c.layout = agents.LayoutOf(slices.Concat(j.tree.documents(), c.template))
	named := agents.Layout{Roles: slices.Concat(c.reviewers, cfg.Writers)}
	texts, err := builtin.Texts(cmp.Or(c.layout.Language(), named.Language(), cfg.Language), prefix)
	if err != nil {
		return nil, err
	}
	for _, text := range texts {
		if j.after.Preset == string(Review) {
			// As a role it would get a shell in every tool, for a way of working that the team does not use.
			text.Path = strings.Replace(text.Path, agents.RolesDir, agents.ReviewersDir, 1)
		}
		if j.after.Preset == string(Review) && agents.FolderOf(text.Path) == agents.RulesDir && !slices.Contains(c.template, text.Path) {
			// The built-in rules are replaced by a few lines on what to do when a push is blocked.
			short, err := builtin.Read(cmp.Or(named.Language(), cfg.Language), "presets/review.md", prefix)
			if err != nil {
				return nil, err
			}
			files = append(files, handover.File{Path: text.Path, Content: []byte(short), BuiltIn: true})
		} else if c.takes(text, texts) {
			files = append(files, handover.File{Path: text.Path, Content: text.Content, BuiltIn: true})
		}
	}
	return files, nil
}

// takes reports whether the project gets a built-in text. It does not where the template or the team has its own in that place.
func (c textChoice) takes(text builtin.Text, all []builtin.Text) bool {
	_, handed := c.job.stored.Templates[text.Path]
	isNamesake := func(file string) bool { return agents.IsReviewerText(file) && agents.NameOf(file) == text.Name }
	isReviewer := agents.IsReviewerText(text.Path)
	switch {
	case slices.Contains(c.template, text.Path), isReviewer && slices.ContainsFunc(c.template, isNamesake):
		return false
	case c.onlyReviewers && (!isReviewer || !slices.Contains(c.reviewers, text.Name)):
		return false
	case handed || c.job.tree.locate(text.Path).info != nil:
		return true
	case isReviewer:
		return !slices.ContainsFunc(c.job.tree.documents(), isNamesake)
	case agents.FolderOf(text.Path) == agents.WorkflowsDir:
		// A team that has our roles may already have this workflow under another name.
		hasIt := func(name string) bool { return slices.Contains(c.layout.Workflows, name) }
		_, planned := c.job.tree.edited[text.Path]
		return planned || c.layout.Language() == "" || !slices.ContainsFunc(agents.NamesOf(c.prefix, text.Name), hasIt)
	case isDocsPage(text.Path):
		return !c.job.tree.hasOwnDocsPages(all)
	}
	return true
}

func isDocsPage(name string) bool { return strings.HasPrefix(name, "docs/") }

// hasOwnDocsPages reports whether docs/ holds anything but our blank pages and a file that only keeps the folder.
func (t *tree) hasOwnDocsPages(texts []builtin.Text) bool {
	found := false
	_ = fs.WalkDir(os.DirFS(t.root), "docs", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(name, ".parecer-tmp") {
			return nil
		}
		content, _, _ := t.read(name)
		found = !slices.ContainsFunc(texts, func(text builtin.Text) bool { return reconcile.Sum(text.Content) == reconcile.Sum(content) })
		if found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// planTexts plans the texts that are handed over, and gives the decision on each.
func (j *Job) planTexts(cfg config.Config, prefix string, mode handover.Mode, o handover.Options) ([]handover.Step, error) {
	wanted, err := j.wantedTexts(cfg, prefix, o.Template)
	if err != nil {
		return nil, err
	}
	request := handover.Request{Mode: mode, Wanted: wanted, Last: maps.Clone(j.stored.Templates), Drop: o.Template != nil}
	if o.Template != nil && len(o.Template.Found) > 0 {
		request.Last = maps.Clone(o.Template.Found)
		for name, entry := range j.stored.Templates {
			if _, found := request.Last[name]; !found {
				request.Last[name] = entry
			}
		}
	}
	request.Merger, err = j.merger(o.Merger, cfg.Language, prefix)
	if err != nil {
		return nil, err
	}
	unread := j.readTexts(&request)
	if o.Template == nil {
		// A built-in page of docs/ is a blank form. Once it is filled in, a newer form is not merged into it.
		request.Wanted = slices.DeleteFunc(request.Wanted, func(file handover.File) bool {
			content, exists := request.Present[file.Path]
			isBlank := reconcile.Sum(content) == reconcile.Sum(file.Content) || request.Last[file.Path].Has(content)
			return isDocsPage(file.Path) && exists && !isBlank
		})
	}
	steps, entries, err := handover.Plan(request)
	if err != nil {
		return nil, err
	}
	maps.Copy(entries, unread)
	j.during.Templates, j.after.Templates = entries, entries
	j.recordSource(o.Template)
	// The removals come last in a plan, so by then the settings are as the job leaves them.
	for i, step := range steps {
		if step.Outcome == handover.Removed && j.isNeededReviewer(cfg, step.Path) {
			steps[i].Outcome, entries[step.Path] = handover.Current, request.Last[step.Path]
			j.warnings = append(j.warnings, msg.UpgradeStillNamed(step.Path))
			continue
		}
		if err := j.planText(step); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// isNeededReviewer reports whether a file is the only text of a reviewer that the settings name. Every review would fail without it.
func (j *Job) isNeededReviewer(cfg config.Config, file string) bool {
	// Settings that cannot be read stop the job later.
	cfg, _ = j.plannedConfig(cfg)
	name := agents.NameOf(file)
	return slices.Contains(cfg.NamedReviewers(), name) && slices.Equal(j.tree.reviewerTexts(name), []string{file})
}

// reviewerTexts lists the files that a reviewer of this name can take its text from.
func (t *tree) reviewerTexts(name string) []string {
	return slices.DeleteFunc(t.documents(), func(file string) bool { return !agents.IsReviewerText(file) || agents.NameOf(file) != name })
}

// readTexts fills in what the project has. It takes each file that cannot be read out of
// the request, and gives the manifest's entries for those files, which must be kept.
func (j *Job) readTexts(r *handover.Request) (unread reconcile.Entries) {
	names := slices.Sorted(maps.Keys(r.Last))
	for _, file := range r.Wanted {
		names = append(names, file.Path)
	}
	r.Present, unread = map[string][]byte{}, reconcile.Entries{}
	for _, name := range names {
		content, exists, err := j.tree.read(name)
		if exists {
			r.Present[name] = content
		}
		// Whatever stands where a conflict file belongs is in its way, a link or a folder too.
		if p := j.tree.locate(name + handover.ConflictSuffix); p.info != nil || p.err != nil {
			r.Present[name+handover.ConflictSuffix] = nil
		}
		if err == nil {
			continue
		}
		j.warn(err)
		if entry, ok := r.Last[name]; ok {
			unread[name] = entry
		}
		delete(r.Last, name)
		r.Wanted = slices.DeleteFunc(r.Wanted, func(file handover.File) bool { return file.Path == name })
	}
	return unread
}

// merger adds the earlier versions that a merge can start from without git: the recorded settings, and every release's texts.
func (j *Job) merger(m handover.Merger, language config.Language, prefix string) (handover.Merger, error) {
	builtIn := func(string) ([][]byte, error) {
		versions := [][]byte{[]byte(j.stored.Source.Settings)}
		texts, err := builtin.EveryText(prefix)
		for _, text := range texts {
			versions = append(versions, text.Content)
		}
		return versions, err
	}
	m.Versions = slices.Insert(slices.Clone(m.Versions), 0, builtIn)
	var err error
	m.Settings, err = renderConfig(config.Initial(language))
	return m, err
}

func (j *Job) recordSource(h *handover.Rendered) {
	if h == nil {
		return
	}
	source := h.Source
	if settings, ok := h.Settings(); !ok || !j.after.Templates[config.Path].Has(settings) {
		source.Settings = j.stored.Source.Settings // the new settings were not taken, so a later merge starts from the old ones
	}
	j.during.Source, j.after.Source = source, source
}

func (j *Job) planText(step handover.Step) error {
	if step.NewMode {
		j.setExecutable(step.Path, step.Executable)
	}
	switch step.Outcome {
	case handover.Written, handover.Merged:
		return j.edit(step.Path, append([]byte{}, step.Content...)) // an empty text is not nil, which would remove it
	case handover.Removed:
		return j.edit(step.Path, nil)
	case handover.Conflict:
		return j.edit(step.Path+handover.ConflictSuffix, append([]byte{}, step.Marked...))
	}
	return nil
}

// prefixFor is the start of the commands' names: the template's where it has workflows, else the project's.
func (t *tree) prefixFor(h *handover.Rendered) string {
	if layout := agents.LayoutOf(h.Paths()); len(layout.Workflows) > 0 && layout.Prefix() != "" {
		return layout.Prefix()
	}
	return t.layout().Prefix()
}
