package hookmanager

import (
	"io/fs"
	"slices"
	"strings"

	"parecer/internal/text/marked"
)

// AddHuskyLines puts the gate in a husky hook, unless it is there.
func AddHuskyLines(text, hook string) string {
	if !strings.Contains(text, "hook "+hook+" --via=husky") {
		text = marked.Insert(text, huskyPlace(text, hook), "", huskyLines(hook))
	}
	if hook == PreCommit {
		return addHuskyNote(text)
	}
	return text
}

// huskyLines are the gate in a husky hook. Each ends in a comment, so that the CR of a CRLF checkout is no part of the command.
func huskyLines(hook string) []string {
	if hook == PreCommit {
		return []string{
			`[ $? = 0 ] || exit 1 # a failure above still counts`,
			huskyCommand(hook) + ` || exit 1 # the review gate`,
		}
	}
	return []string{
		`refs=$(mktemp) && cat >"$refs" && exec <"$refs" || exit 1 # commands below still get git's input`,
		huskyCommand(hook) + ` || { rm -f "$refs"; exit 1; } # the review gate`,
		`rm -f "$refs" # it stays open`,
	}
}

// HuskyFolders lists husky's folders of committed hooks, in the project's root or one folder below it.
// A link is left out, since nothing is written through one.
func HuskyFolders(project fs.FS) []string {
	candidates := []string{HuskyDir}
	entries, _ := fs.ReadDir(project, ".") // a project that cannot be listed has no subfolders
	for _, entry := range entries {
		if _, err := fs.Lstat(project, entry.Name()+"/.git"); entry.IsDir() && err != nil {
			candidates = append(candidates, entry.Name()+"/"+HuskyDir)
		}
	}
	return slices.DeleteFunc(candidates, func(folder string) bool {
		info, err := fs.Lstat(project, folder)
		return err != nil || !info.IsDir()
	})
}

// HuskyRunsLefthook reports whether a husky hook starts lefthook itself.
func HuskyRunsLefthook(project fs.FS, hook string) bool {
	data, _ := fs.ReadFile(project, HuskyDir+"/"+hook) // a hook that is not there starts nothing
	return strings.Contains(string(data), "lefthook run")
}

// huskyPlace is the line where the gate goes. In pre-commit that is last, after
// any formatter, unless the script may never get there. In pre-push it is first,
// before anything has read git's input.
func huskyPlace(text, hook string) int {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|{}", r) })
	mayEndEarly := slices.ContainsFunc(words, func(word string) bool { return word == "exit" || word == "exec" || word == "cd" })
	if hook == PreCommit && !mayEndEarly {
		return lineCount(text)
	}
	return huskyStart(text)
}

// huskyStart is the first line at which a command can go: after any #! line, and after the line that loads husky.
func huskyStart(text string) int {
	place := 0
	for i, line := range slices.Collect(strings.Lines(text)) {
		if i == 0 && (strings.HasPrefix(line, "#!") || strings.HasPrefix(line, "\ufeff")) || strings.Contains(line, "/_/husky.sh") {
			place = i + 1
		}
	}
	return place
}

func lineCount(text string) int { return len(slices.Collect(strings.Lines(text))) }

// HuskyGate gives the gate's lines in a husky hook, which are its last block.
func HuskyGate(text string) (lines string, found bool) {
	blocks := marked.Find(text)
	if len(blocks) == 0 {
		return "", false
	}
	last := blocks[len(blocks)-1]
	return text[last.Start:last.End], true
}
