package scaffold

import (
	"maps"
	"os"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/setup/ci"
	"parecer/internal/setup/reconcile"
	"parecer/internal/text/marked"
	"parecer/internal/text/msg"
	"parecer/templates"
)

// setupData is what the templates of the set-up files are given. Those files are the
// CI job, and our blocks in files such as .gitignore and .gitattributes.
type setupData struct {
	ShellPatterns, DependencyFolders []string
	CI                               ci.Job
}

// setupFiles renders the ignore blocks and the job of each forge.
func (j *Job) setupFiles(forges []ci.Forge) (map[string]reconcile.Want, error) {
	files, err := loadShells(templates.Project, "project/files")
	if err != nil {
		return nil, err
	}
	for _, forge := range forges {
		workflow, err := loadShells(templates.Project, "project/ci/"+string(forge))
		if err != nil {
			return nil, err
		}
		files = append(files, workflow...)
	}
	patterns, err := shellPatterns()
	if err != nil {
		return nil, err
	}
	data := setupData{patterns, gate.DependencyFolders, j.ciJob(forges)}
	wanted := map[string]reconcile.Want{}
	for _, file := range files {
		wanted[file.path], err = want(j.renderer, file, "setup", data)
		if err != nil {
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
		patterns = append(patterns, anyName.Replace(s.path))
	}
	for _, t := range aitool.All() {
		patterns = append(patterns, t.Copies...)
		if t.Skills != "" {
			patterns = append(patterns, t.Skills+"/")
		}
	}
	patterns = slices.DeleteFunc(patterns, func(pattern string) bool { return strings.HasPrefix(pattern, ".agents/") })
	slices.Sort(patterns)
	return slices.Compact(patterns), err
}

func (j *Job) storedSetup() reconcile.Entries {
	return removable(j.stored.Setup, func(name string) bool { return name == ci.GitHub.File() || name == ci.GitLab.File() })
}

// forges are the one that was asked for, and those whose job is still in the project.
func (j *Job) forges(asked ci.Forge) []ci.Forge {
	return slices.DeleteFunc(ci.Forges(), func(forge ci.Forge) bool {
		_, had := j.storedSetup()[forge.File()]
		_, has, _ := j.tree.read(forge.File())
		kept := had && (has || j.stored.Unfinished)
		return forge != asked && !kept
	})
}

// ciJob fits the job to the project. It is committed, so one person's local settings play no part.
func (j *Job) ciJob(forges []ci.Forge) ci.Job {
	if len(forges) == 0 {
		return ci.Job{}
	}
	cfg := j.Config
	if shared, err := config.Read(os.DirFS(j.tree.root)); err == nil {
		cfg.Backends = shared.Backends
	}
	job := ci.NewJob(cfg, os.DirFS(j.tree.root), j.tree.ownText(ci.GitLab.File()))
	if len(job.Unread) > 0 && slices.Contains(forges, ci.GitLab) {
		j.warnings = append(j.warnings, msg.CiUnreadIncludes(strings.Join(job.Unread, ", ")))
	}
	return job
}

// planSetup plans the ignore blocks and the workflow. Unless restore is set,
// only what is there is brought up to date, so that a block which the user deleted stays deleted.
func (j *Job) planSetup(asked ci.Forge, restore bool) error {
	wanted, err := j.setupFiles(j.forges(asked))
	if err != nil {
		return err
	}
	maps.DeleteFunc(wanted, func(name string, w reconcile.Want) bool {
		content, _, _ := j.tree.read(name)
		_, block, _, err := marked.Cut(content)
		return !restore && name != asked.File() && w.Kind == reconcile.Block && block == nil && err == nil
	})
	j.during.Setup, j.after.Setup = j.own(wanted, j.storedSetup(), false)
	if restore {
		// A file that could not take its block is tried again by the next init.
		j.during.Unfinished = true
		j.after.Unfinished = slices.ContainsFunc(j.owned, func(s reconcile.Step) bool { return s.Action == reconcile.Unreadable })
	}
	return nil
}
