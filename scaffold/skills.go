package scaffold

import (
	"context"
	"maps"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/git"
)

// planSkills wants a copy of the user's skills, file by file, for each tool that does not read .agents/skills/ itself.
func (j *Job) planSkills() error {
	tools := slices.DeleteFunc(aitool.Among(j.tools), func(t aitool.Tool) bool { return t.Skills == "" })
	if len(tools) == 0 {
		return nil
	}
	files, err := j.skillFiles()
	if err != nil {
		return err
	}
	for _, file := range j.withoutIgnored(files, tools[0].Skills) {
		content, _, err := j.tree.read(file)
		if err != nil {
			j.warn(err)
			continue
		}
		for _, t := range tools {
			name := t.Skills + strings.TrimPrefix(file, agents.SkillsDir)
			if j.tree.locate(name).target == j.tree.locate(file).target {
				continue // a link already shows the tool this very file
			}
			j.shells.wanted[name] = reconcile.Want{Content: content}
			j.shells.from[name] = document{Path: file}
			j.tree.scripts[name] = j.tree.isExecutable(file)
		}
	}
	return nil
}

// skillFiles lists the files of the user's own skills. What git ignores is left out, since a clone would lack it.
func (j *Job) skillFiles() ([]string, error) {
	all, err := j.tree.files(agents.SkillsDir)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, nil
	}
	ignore := j.tree.ignoreRules()
	all = slices.DeleteFunc(all, func(file string) bool {
		_, hidden := ignore.Hides(file)
		// The manifest cannot name such a path, and Windows cannot hold it.
		return hidden || strings.ContainsAny(file, `\:`)
	})
	var files []string
	for _, file := range all {
		name, _, _ := strings.Cut(strings.TrimPrefix(file, agents.SkillsDir+"/"), "/")
		main := agents.SkillsDir + "/" + name + "/" + agents.SkillFile
		_, isSkill := slices.BinarySearch(all, main)
		// The other tools get each workflow as a skill in this same folder.
		_, isShell := j.stored.Shells[main]
		isWorkflow := slices.ContainsFunc(j.source.Workflows, func(d document) bool { return d.Name == name })
		if isSkill && !isShell && !isWorkflow {
			files = append(files, file)
		}
	}
	return files, nil
}

// withoutIgnored drops the files that git ignores for a reason besides the root .gitignore, since git would
// not ignore their copies. Git is asked only about files that have no copy yet, so most runs start no process.
func (j *Job) withoutIgnored(files []string, copies string) []string {
	var fresh []string
	for _, file := range files {
		_, copied := j.stored.Shells[copies+strings.TrimPrefix(file, agents.SkillsDir)]
		if p := j.tree.locate(file); !copied && p.err == nil {
			fresh = append(fresh, p.target)
		}
	}
	if len(fresh) == 0 {
		return files
	}
	ignored := map[string]bool{}
	for _, hidden := range git.Ignored(context.Background(), j.tree.root, fresh) {
		ignored[hidden.Path] = true
	}
	return slices.DeleteFunc(files, func(file string) bool { return ignored[j.tree.locate(file).target] })
}

// storedShells gives the manifest's entries that may be acted on.
func (j *Job) storedShells() reconcile.Entries {
	entries := credible(j.stored.Shells, aitool.IsSynced)
	// Once a link joins a copy to its source, removing the copy would remove the source.
	tools := aitool.All()
	maps.DeleteFunc(entries, func(name string, _ reconcile.Entry) bool {
		return slices.ContainsFunc(tools, func(t aitool.Tool) bool {
			rest, isCopy := strings.CutPrefix(name, t.Skills+"/")
			return isCopy && j.tree.locate(name).target == j.tree.locate(agents.SkillsDir+"/"+rest).target
		})
	})
	return entries
}
