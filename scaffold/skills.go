package scaffold

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/reconcile"
	"parecer/internal/text/frontmatter"
	"parecer/internal/text/msg"
)

// planSkills gives the user's skills to the project's tools.
func (j *Job) planSkills() error {
	files, err := j.skillFiles()
	if err != nil {
		return err
	}
	tools := j.tools()
	j.planManualSkills(files, tools)
	if tools = slices.DeleteFunc(tools, func(t aitool.Tool) bool { return t.Skills == "" }); len(tools) > 0 {
		j.copySkills(files, tools)
	}
	return nil
}

// skillPolicy is the file, inside a skill, in which Codex looks for who may start it.
const skillPolicy = "/agents/openai.yaml"

// planManualSkills deals with the skills that only a person may start. A tool that reads a
// policy file gets one for each, and a tool that cannot hide them from its model gets a warning.
func (j *Job) planManualSkills(files []string, tools []aitool.Tool) {
	tools = slices.DeleteFunc(slices.Clone(tools), func(t aitool.Tool) bool { return t.ManualSkills == aitool.ManualByHeader })
	if len(tools) == 0 {
		return
	}
	var names []string
	for _, file := range files {
		if name := agents.SkillOf(file); name != "" && j.tree.isManualSkill(file) {
			names = append(names, name)
		}
	}
	for _, t := range tools {
		if t.ManualSkills != aitool.ManualByPolicy && len(names) > 0 {
			j.warnings = append(j.warnings, msg.SyncManualSkills(strings.Join(names, ", "), t.Name))
			continue
		}
		for _, name := range names {
			folder := agents.SkillsDir + "/" + name
			if _, isUsers := slices.BinarySearch(files, folder+skillPolicy); !isUsers {
				j.shells.wanted[folder+skillPolicy] = reconcile.Want{Content: []byte("policy:\n  allow_implicit_invocation: false\n")}
				j.shells.from[folder+skillPolicy] = document{Path: folder + "/" + agents.SkillFile}
			}
		}
	}
}

func (t *tree) isManualSkill(file string) bool {
	const key = "disable-model-invocation"
	content, _, _ := t.read(file) // one that cannot be read is offered to no model
	if !bytes.Contains(content, []byte(key)) {
		return false
	}
	// The header is searched line by line, since the tools also take a header that is not valid YAML.
	return regexp.MustCompile(`(?im)^` + key + `: *["']?true`).MatchString(frontmatter.Split(string(content)).Header)
}

// copySkills wants a copy of each file, for the tools that do not read .agents/skills/ themselves.
func (j *Job) copySkills(files []string, tools []aitool.Tool) {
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
			if _, copied := j.stored.Shells[name]; copied || j.tree.isExecutable(file) {
				j.setExecutable(name, j.tree.isExecutable(file))
			}
		}
	}
}

// skillFiles lists the files of the user's own skills. What git ignores is left out, since a clone would lack it.
func (j *Job) skillFiles() ([]string, error) {
	all, err := j.tree.files(agents.SkillsDir)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	ignore := j.tree.ignoreRules()
	all = slices.DeleteFunc(all, func(file string) bool {
		_, hidden := ignore.Hides(file)
		// The manifest cannot name such a path, and Windows cannot hold it.
		return hidden || strings.ContainsAny(file, `\:`)
	})
	workflows := map[string]bool{}
	for _, workflow := range j.source.Workflows {
		workflows[workflow.Name] = true
	}
	var files []string
	for _, file := range all {
		name, _, _ := strings.Cut(strings.TrimPrefix(file, agents.SkillsDir+"/"), "/")
		main := agents.SkillsDir + "/" + name + "/" + agents.SkillFile
		_, isSkill := slices.BinarySearch(all, main)
		// The other tools get each workflow as a skill in this same folder.
		_, isShell := j.stored.Shells[main]
		_, isPolicy := j.stored.Shells[file]
		if isSkill && !isShell && !isPolicy && !workflows[name] {
			files = append(files, file)
		}
	}
	return files, nil
}

// withoutIgnored drops the files that git ignores for a reason besides the root .gitignore, since git would
// not ignore their copies. Git is asked only about files that have no copy yet, so most runs start no process.
func (j *Job) withoutIgnored(files []string, copies string) []string {
	fresh := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, copied := j.stored.Shells[copies+strings.TrimPrefix(file, agents.SkillsDir)]
		return copied
	})
	return slices.DeleteFunc(files, j.ignoredAmong(fresh))
}
