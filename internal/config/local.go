package config

import (
	"os"
	"path/filepath"
	"strings"
)

// LocalRoot is the work tree whose config.local.toml holds the person's settings for the project at root.
// Git ignores that file, so a linked work tree starts without one. It then shares the main work tree's.
func LocalRoot(root string) string {
	if _, err := os.Lstat(filepath.Join(root, LocalPath)); err == nil {
		return root
	}
	// A linked work tree's .git is a file that names its git directory, and that names the one which all share.
	own, isLinked := pathIn(root, ".git")
	if !isLinked {
		return root
	}
	common, isLinked := pathIn(own, "commondir")
	if !isLinked || filepath.Base(common) != ".git" { // It is a submodule, or the main repository is bare.
		return root
	}
	return filepath.Dir(common)
}

// pathIn reads one of git's files that hold a single path.
func pathIn(dir, name string) (string, bool) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	target := filepath.FromSlash(strings.TrimPrefix(strings.TrimSpace(string(data)), "gitdir: "))
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return filepath.Clean(target), err == nil
}
