package scaffold

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/agents"
	"parecer/internal/disk"
	"parecer/internal/manifest"
	"parecer/internal/reconcile"
)

// instructionFiles are where people keep rules that only some tools read.
var instructionFiles = []string{"CLAUDE.md", "AGENTS.md"}

func (t *tree) movable() []string {
	return slices.DeleteFunc(slices.Clone(instructionFiles), func(name string) bool { return t.asRule(name) == "" })
}

// asRule gives the user's text in an instruction file as it should read in the
// rules folder. A link, a mere pointer and text that cannot be decoded give nothing.
func (t *tree) asRule(name string) string {
	text := t.ownText(name)
	if t.locate(name).isLink || strings.Contains(text, agents.RulesDir+"/") || strings.ContainsRune(text, '\ufffd') {
		return ""
	}
	var b strings.Builder
	for line := range strings.Lines(text) {
		imported, isImport := strings.CutPrefix(strings.TrimSpace(line), "@")
		if isImport && slices.Contains(instructionFiles, imported) {
			continue
		}
		// An import is relative to the file that holds it.
		if _, err := os.Stat(t.abs(imported)); isImport && imported != "" && err == nil {
			line = strings.Replace(line, "@", "@../../", 1)
		}
		b.WriteString(line)
	}
	return strings.TrimSpace(b.String())
}

// moveRules turns the text of each instruction file into a rule, which every tool gets.
func (j *Job) moveRules() error {
	for _, name := range j.tree.movable() {
		rule := []byte("---\ntrigger: always_on\n---\n\n" + j.tree.asRule(name) + "\n")
		if err := j.edit(j.freeRuleName(rule), rule); err != nil {
			return err
		}
		content, _, err := j.tree.read(name)
		if err != nil {
			return err
		}
		// Our block is written again, unless it holds an edit.
		_, block, _, _ := reconcile.Cut([]byte(disk.Text(content)))
		if j.stored.Untouched(name, block) {
			block = nil
		}
		if err := j.edit(name, block); err != nil {
			return err
		}
	}
	return nil
}

// freeRuleName is project.md or project-N.md: unused, or holding this very rule.
func (j *Job) freeRuleName(rule []byte) string {
	name := agents.RulesDir + "/project.md"
	for n := 2; ; n++ {
		if content, exists, _ := j.tree.read(name); !exists || manifest.Sum(content) == manifest.Sum(rule) {
			return name
		}
		name = agents.RulesDir + "/project-" + strconv.Itoa(n) + ".md"
	}
}
