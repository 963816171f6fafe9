package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/disk"
	"parecer/internal/git"
	"parecer/internal/msg"
)

const (
	huskyDir = ".husky"
	// huskyHeader starts a hook that the project did not have. If nothing else is left, the file goes.
	huskyHeader = "#!/usr/bin/env sh\n# Add the project's own commands below.\n"
)

// huskyLayout reports whether a hooks folder is husky's, and whether git runs
// the committed files itself, as up to husky 8, and not through .husky/_.
func huskyLayout(repo *git.Repo, hooksDir string) (direct, husky bool) {
	own := filepath.Join(repo.Root, huskyDir)
	return hooksDir == own, hooksDir == own || hooksDir == filepath.Join(own, "_")
}

// huskyLines are the gate in a husky hook. Each ends in a comment, which swallows the CR of a CRLF checkout.
func huskyLines(name string) []string {
	gate := viaLauncher + " hook " + name + " --via=husky"
	if name == PreCommit {
		return []string{
			`[ $? = 0 ] || exit 1 # a failure above still counts`,
			gate + ` || exit 1 # the review gate`,
		}
	}
	return []string{
		`refs=$(mktemp) && cat >"$refs" && exec <"$refs" || exit 1 # commands below still get git's input`,
		gate + ` "$@" <"$refs" || { rm -f "$refs"; exit 1; } # the review gate`,
		`rm -f "$refs" # it stays open`,
	}
}

// addHuskyLine needs only the folder, since a fresh clone has it before "npm install" turns husky on.
func (p *plan) addHuskyLine(name string) {
	dir := filepath.Join(p.repo.Root, huskyDir)
	file := filepath.Join(dir, name)
	h := readHook(file)
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || h.link || strings.Contains(h.text, "hook "+name+" --via=husky") {
		return
	}
	if !h.exists() {
		h.text, h.mode = huskyHeader, 0o755
	}
	p.write(p.about(msg.HooksAdded, file), file, insertMarked(h.text, huskyPlace(h.text, name), "", huskyLines(name)), h.mode)
}

// huskyPlace is the line where the gate goes. In pre-commit that is last, after
// any formatter, unless the script may never get there. In pre-push it is first,
// before anything has read git's input.
func huskyPlace(text, name string) int {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|{}", r) })
	strays := slices.ContainsFunc(words, func(word string) bool { return word == "exit" || word == "exec" || word == "cd" })
	if name == PreCommit && !strays {
		return lineCount(text)
	}
	place := 0
	for i, line := range slices.Collect(strings.Lines(text)) {
		if i == 0 && (strings.HasPrefix(line, "#!") || strings.HasPrefix(line, "\ufeff")) || strings.Contains(line, "/_/husky.sh") {
			place = i + 1
		}
	}
	return place
}

func (p *plan) removeHuskyLine(name string) {
	p.giveBack(readHook(filepath.Join(p.repo.Root, huskyDir, name)), removeMarked, huskyHeader)
}

// giveBack plans to undo our edit of a committed file, and to remove one that holds only our header.
func (p *plan) giveBack(h hookFile, undo func(string) string, header string) {
	switch text := undo(h.text); {
	case h.link || text == h.text:
	case disk.Text([]byte(text)) == header:
		p.remove(p.about(msg.HooksRemoved, h.path), h.path)
	default:
		p.write(p.about(msg.HooksTakenOut, h.path), h.path, text, h.mode)
	}
}

func huskyRunsLefthook(repo *git.Repo, name string) bool {
	return strings.Contains(readHook(filepath.Join(repo.Root, huskyDir, name)).text, "lefthook run")
}
