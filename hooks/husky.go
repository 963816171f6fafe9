package hooks

import (
	"os"
	"path/filepath"

	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/marked"
	"parecer/internal/text/msg"
)

// huskyHeader starts a hook that the project did not have. If nothing else is left, the file goes.
const huskyHeader = "#!/usr/bin/env sh\n# Add the project's own commands below.\n"

func huskyFolders(repo *git.Repo) []string { return hookmanager.HuskyFolders(os.DirFS(repo.Root)) }

// addHuskyLines puts the gate in husky's committed hooks, for the clones in which init never runs.
func (p *plan) addHuskyLines(name string) {
	for _, folder := range huskyFolders(p.repo) {
		file := filepath.Join(p.repo.Root, folder, name)
		h := readHook(file)
		if !h.exists() {
			h = hookFile{path: file, text: huskyHeader, mode: 0o755}
		}
		p.addLines(h, hookmanager.AddHuskyLines(h.text, name))
	}
}

func (p *plan) removeHuskyLines(name string) {
	for _, folder := range huskyFolders(p.repo) {
		p.undoEdit(readHook(filepath.Join(p.repo.Root, folder, name)), marked.RemoveAll, huskyHeader)
	}
}

// undoEdit plans to undo our edit of a committed file, and to remove one that holds only our header.
func (p *plan) undoEdit(h hookFile, undo func(string) string, header string) {
	switch text := undo(h.text); {
	case h.link || text == h.text:
	case disk.Text([]byte(text)) == header:
		p.remove(p.about(msg.HooksRemoved, h.path), h.path)
	default:
		p.write(p.about(msg.HooksTakenOut, h.path), h.path, text, h.mode)
	}
}
