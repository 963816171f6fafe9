package ui

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

// Portuguese messages keep only git's and GitHub's own words, which the tutorial explains: commit, push, branch, merge, issue, pull request.
func TestPortugueseHasNoUntranslatedJargon(t *testing.T) {
	jargon := regexp.MustCompile(`(?i)\b(?:back[ -]?ends?|hooks?|specs?|jobs?|prompts?|guard|gate|shells?|staged?|refs|diffs?|logs?|lock|` +
		`login|sandbox|upstream|timeout|waivers?|findings?|templates?|workflows?|fingerprint|keyring|IDE)(?:\PL|$)`)
	// What the user types or looks for: a key, a placeholder, a command, a flag, a path or a setting.
	literal := regexp.MustCompile(`^[a-z0-9.-]+ = |\{\{.*?\}\}|\b(?:parecer|git) [a-z]+|--[a-z-]+|\S*[/_]\S*|\w+\.[a-z]\S*|\[\w+|\w+ = |name, prompt|NO FINDINGS`)
	files, _ := fs.Glob(messages, "messages/pt-BR/*.toml")
	if len(files) == 0 {
		t.Fatal("no catalogue")
	}
	for _, file := range files {
		data, _ := messages.ReadFile(file)
		for line := range strings.Lines(string(data)) {
			if word := jargon.FindString(literal.ReplaceAllString(line, " ")); word != "" {
				t.Errorf("%s has %q in: %s", file, word, line)
			}
		}
	}
}
