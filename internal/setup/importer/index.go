package importer

import (
	"strings"

	"parecer/internal/setup/agents"
)

// index is what .agents/ will hold once the copies so far are written. With it, each
// new item is compared with all the others in one look-up.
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
func (s *search) indexSource() {
	if s.named != nil {
		return
	}
	s.index = index{map[name]string{}, map[meaning]string{}}
	for _, folder := range append(agents.Folders(), agents.SkillsDir) {
		for _, file := range s.files(folder) {
			s.addToIndex(file)
		}
	}
}

func (s *search) addToIndex(file string) {
	folder := agents.FolderOf(file)
	switch {
	case folder != "":
		s.named[name{folder, strings.ToLower(agents.NameOf(file))}] = file
	case agents.SkillOf(file) != "":
		s.named[name{agents.SkillsDir, strings.ToLower(agents.SkillOf(file))}] = file
	}
	if folder == agents.RulesDir {
		rule, _ := s.readDocument(file, "") // sync names one that cannot be read
		if s.rules[rule.meaning()] == "" {
			s.rules[rule.meaning()] = file
		}
	}
}

// namesake gives the file of .agents/ that keeps an item of this kind from taking a name; "" where the name is free.
func (s *search) namesake(kind Kind, wanted string) string {
	s.indexSource()
	folders := []string{agents.WorkflowsDir, agents.SkillsDir} // some tools get each workflow as a skill
	switch kind {
	case Rule:
		folders = []string{agents.RulesDir}
	case Role:
		folders = []string{agents.RolesDir, agents.ReviewersDir} // a role would be asked in place of the reviewer of its name
	}
	for _, folder := range folders {
		if file := s.named[name{folder, strings.ToLower(wanted)}]; file != "" {
			return file
		}
	}
	return ""
}
