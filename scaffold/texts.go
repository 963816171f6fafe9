package scaffold

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"parecer/internal/agents"
	"parecer/internal/config"
	"parecer/internal/manifest"
	"parecer/internal/reconcile"
	"parecer/templates"
)

// text is a rule, workflow, role, reviewer or document as this release words it.
// Once written it is the project's to edit.
type text struct {
	path    string
	content []byte
}

// formerNames are what an earlier edition of the course's method called a workflow.
var formerNames = map[string]string{"task": "ciclo-tarefa", "issue": "utf-workflow"}

// texts renders the templates, less those that the project has under another name.
// Roles and rules come first, so that a run
// which stops halfway has already left its language and prefix to be found.
func (t *tree) texts(language config.Language, prefix string) ([]text, error) {
	folder := "agents/" + string(language)
	roles, workflows := t.names(agents.RolesDir), t.names(agents.WorkflowsDir)
	follows := t.roleLanguage() != ""
	var texts []text
	for _, kind := range []string{"agents", "rules", "workflows", "reviewers", "docs"} {
		files, err := fs.Glob(templates.Agents, folder+"/"+kind+"/*.md")
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			name, target := stem(file), path.Join(".agents", kind, path.Base(file))
			elsewhere := false
			switch kind {
			case "docs":
				target = path.Join(kind, path.Base(file))
			case "agents":
				_, inPlace, _ := t.read(target)
				elsewhere = !inPlace && slices.Contains(roles, name)
			case "rules", "workflows":
				target = path.Join(".agents", kind, prefix+"-"+path.Base(file))
				elsewhere = follows && !slices.Contains(workflows, stem(target)) &&
					(slices.Contains(workflows, name) || slices.Contains(workflows, formerNames[name]))
			}
			content, err := renderText(file, prefix)
			if err != nil {
				return nil, err
			}
			if !elsewhere {
				texts = append(texts, text{target, content})
			}
		}
	}
	return texts, nil
}

func renderText(file, prefix string) ([]byte, error) {
	t, err := template.ParseFS(templates.Agents, file)
	if err != nil {
		return nil, err
	}
	return run(t, struct{ Prefix string }{prefix})
}

// planTexts writes the texts that were never handed over; one that the user
// deleted stays deleted. With renew it replaces those that were never edited.
// It returns the edited ones, each with the text that it might have had.
func (j *Job) planTexts(texts []text, renew bool) (edited reconcile.Plan, err error) {
	record := manifest.Entries{}
	maps.Copy(record, j.stored.Templates)
	for _, t := range texts {
		content, exists, err := j.tree.read(t.path)
		if err != nil {
			j.warn(err)
			continue
		}
		entry, known := record[t.path]
		sum := manifest.Sum(t.content)
		switch {
		case exists && manifest.Sum(content) == sum:
		case (!exists && !known) || (exists && renew && entry.Has(content)):
			if err := j.edit(t.path, t.content); err != nil {
				return nil, err
			}
		case exists && !strings.HasPrefix(t.path, "docs/"): // a document is there to be filled in
			edited = append(edited, reconcile.Step{Path: t.path, Action: reconcile.Edited, Old: content, New: t.content})
			fallthrough
		default:
			if known {
				continue
			}
		}
		record[t.path] = manifest.Entry{Sums: []string{sum}}
	}
	j.during.Templates, j.after.Templates = record, record
	return edited, nil
}
