package importer

import (
	"path"
	"strings"

	"parecer/internal/setup/agents"
)

// index is what .agents/ will hold once the copies so far are written. With it, each
// new thing is compared with all the others in one look-up.
type index struct {
	named map[name]string
	rules map[meaning]string
}

// name is a document's or a skill's name in lower case, within its folder.
type name struct{ folder, lower string }

// meaning is all that two documents must share to be the same.
type meaning struct{ trigger, globs, body string }

func (d document) meaning() meaning {
	return meaning{d.header.text("trigger"), d.header.list("globs"), d.body}
}

// indexSource reads what .agents/ has, the first time that something is to be brought.
func (s *search) indexSource() error {
	if s.named != nil {
		return nil
	}
	s.index = index{map[name]string{}, map[meaning]string{}}
	for _, folder := range []string{agents.RulesDir, agents.WorkflowsDir, agents.RolesDir, agents.ReviewersDir, agents.SkillsDir} {
		files, err := s.Project.Files(folder)
		if err != nil {
			return err
		}
		for _, file := range files {
			s.addToIndex(file)
		}
	}
	return nil
}

func (s *search) addToIndex(file string) {
	folder := agents.FolderOf(file)
	switch {
	case folder != "":
		s.named[name{folder, strings.ToLower(agents.NameOf(file))}] = file
	case path.Base(file) == agents.SkillFile && path.Dir(path.Dir(file)) == agents.SkillsDir:
		s.named[name{agents.SkillsDir, strings.ToLower(path.Base(path.Dir(file)))}] = file
	}
	if folder == agents.RulesDir {
		rule, _ := s.readDocument(file, "") // sync names one that cannot be read
		if s.rules[rule.meaning()] == "" {
			s.rules[rule.meaning()] = file
		}
	}
}

// namesake gives the file of .agents/ that keeps a thing of this kind from taking a name; "" where the name is free.
func (i index) namesake(kind Kind, wanted string) string {
	folders := []string{agents.WorkflowsDir, agents.SkillsDir} // some tools get each workflow as a skill
	switch kind {
	case Rule:
		folders = []string{agents.RulesDir}
	case Role:
		folders = []string{agents.RolesDir, agents.ReviewersDir} // a role would be asked in place of the reviewer of its name
	}
	for _, folder := range folders {
		if file := i.named[name{folder, strings.ToLower(wanted)}]; file != "" {
			return file
		}
	}
	return ""
}
