package hooks

import (
	"path/filepath"

	"parecer/internal/disk"
	"parecer/internal/git"
	"parecer/internal/hookmanager"
	"parecer/internal/msg"
)

const (
	huskyDir = hookmanager.HuskyDir
	// huskyHeader starts a hook that the project did not have. If nothing else is left, the file goes.
	huskyHeader = "#!/usr/bin/env sh\n# Add the project's own commands below.\n"
)

// huskyLayout reports whether a hooks folder is husky's, and whether git runs
// the committed files itself, as up to husky 8, and not through .husky/_.
func huskyLayout(repo *git.Repo, hooksDir string) (direct, husky bool) {
	own := filepath.Join(repo.Root, huskyDir)
	return hooksDir == own, hooksDir == own || hooksDir == filepath.Join(own, "_")
}

// addHuskyLine needs only the folder, since a fresh clone has it before "npm install" turns husky on.
func (p *plan) addHuskyLine(name string) {
	dir := filepath.Join(p.repo.Root, huskyDir)
	file := filepath.Join(dir, name)
	h := readHook(file)
	if !isFolder(dir) {
		return
	}
	if !h.exists() {
		h = hookFile{path: file, text: huskyHeader, mode: 0o755}
	}
	p.addLines(h, hookmanager.AddHuskyLines(h.text, name))
}

func (p *plan) removeHuskyLine(name string) {
	p.giveBack(readHook(filepath.Join(p.repo.Root, huskyDir, name)), hookmanager.RemoveMarked, huskyHeader)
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
