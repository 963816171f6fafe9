package scaffold

import (
	"maps"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/manifest"
	"parecer/internal/reconcile"
	"parecer/templates"
)

// GitHub is the CI service that init can write a workflow for.
const GitHub = "github"

const githubWorkflow = ".github/workflows/parecer.yml"

// setupFiles renders the ignore blocks and, if asked, the CI workflow.
func setupFiles(language config.Language, ci bool) (map[string]reconcile.Want, error) {
	files, err := loadShells(templates.Project, "project/files")
	if err != nil {
		return nil, err
	}
	if ci {
		workflow, err := loadShells(templates.Project, "project/ci/"+GitHub)
		if err != nil {
			return nil, err
		}
		files = append(files, workflow...)
	}
	patterns, err := shellPatterns()
	if err != nil {
		return nil, err
	}
	r, err := newRenderer(language)
	if err != nil {
		return nil, err
	}
	wanted := map[string]reconcile.Want{}
	for _, file := range files {
		if wanted[file.path], err = want(r, file, "setup", struct{ ShellPatterns []string }{patterns}); err != nil {
			return nil, err
		}
	}
	return wanted, nil
}

// shellPatterns covers the shells of every tool, so that a switch of tools changes no ignore file.
func shellPatterns() ([]string, error) {
	shells, err := shellsOf(ToolIDs())
	anyName := strings.NewReplacer("{role}", "*", "{workflow}", "*", "{rule}", "*")
	var patterns []string
	for _, s := range shells {
		if !strings.HasPrefix(s.path, ".agents/") {
			patterns = append(patterns, anyName.Replace(s.path))
		}
	}
	slices.Sort(patterns)
	return patterns, err
}

func (j *Job) storedSetup() manifest.Entries {
	return credible(j.stored.Setup, func(name string) bool { return name == githubWorkflow })
}

// planSetup plans the ignore blocks and the workflow. Unless restore is set,
// only what is there is brought up to date, so that a deletion stands.
func (j *Job) planSetup(language config.Language, ci, restore bool) error {
	last := j.storedSetup()
	_, hadCI := last[githubWorkflow]
	_, hasCI, _ := j.tree.read(githubWorkflow)
	wanted, err := setupFiles(language, ci || (hadCI && (hasCI || j.stored.Unfinished)))
	if err != nil {
		return err
	}
	maps.DeleteFunc(wanted, func(name string, w reconcile.Want) bool {
		content, _, _ := j.tree.read(name)
		_, block, _, err := reconcile.Cut(content)
		return !restore && w.Kind == manifest.Block && block == nil && err == nil
	})
	j.during.Setup, j.after.Setup = j.own(wanted, last, false)
	if restore {
		// A file that could not take its block is tried again by the next init.
		j.during.Unfinished = true
		j.after.Unfinished = slices.ContainsFunc(j.owned, func(s reconcile.Step) bool { return s.Action == reconcile.Unreadable })
	}
	return nil
}
