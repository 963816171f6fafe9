package hookmanager

import (
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"parecer/internal/text/marked"
)

// StagedFile, in a work tree's git directory, names the tree that was staged before the
// project's pre-commit jobs ran. After that line come the files that had unstaged edits, parted by NUL.
// The gate uses it to tell a formatter's rewrite from a person's edit.
const StagedFile = "parecer-staged"

// noteStaged writes that file where a hook manager runs the jobs before the gate. It needs no parecer, and never fails.
// The path may hold spaces and the line no double quote, so IFS is emptied.
const noteStaged = "(IFS=; (git write-tree; git diff-files --name-only -z) >$(git rev-parse --git-dir)/" + StagedFile + ") 2>/dev/null || true"

// addHuskyNote puts noteStaged ahead of the commands that come before the gate.
func addHuskyNote(text string) string {
	start := huskyStart(text)
	above := text
	if blocks := marked.Find(text); len(blocks) > 0 {
		above = text[:blocks[0].Start]
	}
	hasCommands := false
	for i, line := range strings.Split(above, "\n") {
		line = strings.TrimSpace(line)
		hasCommands = hasCommands || i >= start && line != "" && !strings.HasPrefix(line, "#")
	}
	if !hasCommands || strings.Contains(text, StagedFile) {
		return text
	}
	return marked.Insert(text, start, "", []string{noteStaged + " # so that a formatter costs no second review"})
}

// addLefthookNote puts noteStaged ahead of the jobs that come before the gate, in a YAML config.
// It has the gate's name, so that whatever leaves the gate's job out leaves it out too.
func addLefthookNote(file, text string) string {
	isYAML := filepath.Ext(file) == ".yml" || filepath.Ext(file) == ".yaml"
	if !isYAML || strings.Contains(text, StagedFile) {
		return text
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return text
	}
	_, hook := member(document.Content[0], PreCommit)
	if hook == nil {
		return text
	}
	key, jobs := member(hook, "jobs")
	if jobs == nil || len(jobs.Content) < 2 {
		return text
	}
	edited := marked.Insert(text, key.Line, spaces(jobs.Column-1), []string{"- name: " + GateJob, "  run: " + noteStaged})
	if !sameApartFromGate(file, text, edited, PreCommit) {
		return text
	}
	return edited
}
