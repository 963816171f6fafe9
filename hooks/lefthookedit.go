package hooks

import (
	"os"
	"path/filepath"

	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// lefthookHeader starts a config that the project did not have. If nothing else is left, the file goes.
const lefthookHeader = `# Jobs that you add here run before parecer's gate, with no lefthook to install.
# The gate is listed too, so that it outlives a separate "lefthook install".
assert_lefthook_installed: true
no_auto_install: true
`

func lefthookConfig(repo *git.Repo) hookFile {
	name := hookmanager.FindConfig(os.DirFS(repo.Root))
	if name == "" {
		return hookFile{}
	}
	return readHook(filepath.Join(repo.Root, name))
}

// addLefthookJobs lists the gate in the project's lefthook config, making one if need be.
func (p *plan) addLefthookJobs() {
	h := lefthookConfig(p.repo)
	if !h.exists() {
		h = hookFile{path: filepath.Join(p.repo.Root, "lefthook.yml"), text: lefthookHeader, mode: 0o666}
	}
	name, text := shown(p.repo, h.path), h.text
	for _, hook := range Names() {
		text = hookmanager.AddGateJob(name, text, hook)
	}
	p.addLines(h, text)
}

// addLines plans to save a committed file that now has the gate's lines.
func (p *plan) addLines(h hookFile, text string) {
	text = hookmanager.ForSettings(text, p.settings)
	if text != h.text && !h.link {
		p.write(p.about(msg.HooksAdded, h.path), h.path, text, h.mode)
	}
}

func (p *plan) removeLefthookJobs() {
	h := lefthookConfig(p.repo)
	p.undoEdit(h, func(text string) string { return hookmanager.RemoveGateJobs(shown(p.repo, h.path), text) }, lefthookHeader)
}
