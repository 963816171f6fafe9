package testrun

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// Explain adds a failed command's output to a refusal. In a clone whose dependencies were never installed, it says so.
func (job Job) Explain(refusal *msg.Error, output string) error {
	refusal = refusal.With(msg.UiText(output))
	if folder, command := job.missingInstall(output); command != "" {
		if folder != "." {
			command = "cd " + folder + " && " + command
		}
		refusal = refusal.With(msg.TestsInstall(command))
	}
	return refusal
}

// missingInstall finds a project, at the root or up to two folders below it, that lists dependencies and has none installed.
// Go, Java, .NET, Rust and Dart are not looked for, since their test commands fetch what they need.
func (job Job) missingInstall(output string) (folder, command string) {
	content := job.State.Tree
	lists := func(file, word string) bool {
		text, err := disk.ReadText(content, file)
		return err == nil && strings.Contains(text, word)
	}
	// Python's packages may be installed anywhere, so only the output can tell that one is missing.
	lacksModule := strings.Contains(output, "No module named") || strings.Contains(output, "pytest: not found") || strings.Contains(output, "pytest: command not found")
	for _, pattern := range []string{"*", "*/*", "*/*/*"} {
		files, _ := fs.Glob(content, pattern)
		for _, file := range files {
			folder = path.Dir(file)
			switch name := path.Base(file); {
			case name == "package.json" && lists(file, `ependencies"`) && !job.isInstalled(folder, "node_modules"):
				return folder, nodeManager(content, folder) + " install"
			case name == "composer.json" && !job.isInstalled(folder, "vendor"):
				return folder, "composer install"
			case name == "requirements.txt" && lacksModule:
				return folder, "pip install -r requirements.txt"
			case name == "pyproject.toml" && lacksModule && !lists(path.Join(folder, "requirements.txt"), ""):
				return folder, "pip install -e ."
			}
		}
		if job.isInstalled(".", "node_modules") || job.isInstalled(".", "vendor") {
			break // the root is the project, and a manifest below it is more likely a sample
		}
	}
	return "", ""
}

func (job Job) isInstalled(folder, name string) bool {
	_, err := os.Stat(filepath.Join(job.State.Repo.Root, folder, name))
	return err == nil
}

func nodeManager(content fs.FS, folder string) string {
	for _, manager := range [][2]string{{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}} {
		if _, err := fs.Lstat(content, path.Join(folder, manager[0])); err == nil {
			return manager[1]
		}
	}
	return "npm"
}
