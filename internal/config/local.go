package config

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"parecer/internal/sys/disk"
)

// LocalRoot is the work tree whose config.local.toml holds the person's settings for the project at root.
// Git ignores that file, so a linked work tree starts without one. It then shares the main work tree's.
func LocalRoot(root string) string {
	if _, err := os.Lstat(filepath.Join(root, LocalPath)); err == nil {
		return root
	}
	// A linked work tree's .git is a file that names its git directory. There, commondir names the main work tree's.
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

// local is what config.local.toml may override.
type local struct {
	Author *string `toml:"author"`
	Review struct {
		Backends   *[]string `toml:"backends"`
		Background *bool     `toml:"background"`
	} `toml:"review"`
	Backends map[string]Backend `toml:"backends"`
}

// WithLocal applies config.local.toml, the person's own settings for the project at root, to settings that Read has checked.
func WithLocal(cfg Config, root string) (Config, error) {
	text, err := disk.ReadText(os.DirFS(LocalRoot(root)), LocalPath)
	if errors.Is(err, fs.ErrNotExist) {
		return cfg, nil
	} else if err != nil {
		return cfg, err
	}
	file, err := parse(LocalPath, text)
	if err != nil {
		return cfg, err
	}
	var mine local
	if err := decode(file, &mine); err != nil {
		return cfg, err
	}
	cfg.override(mine)
	return cfg, cfg.checkBackends(file) // no other key of this file can have a wrong value
}

func (c *Config) override(mine local) {
	if mine.Author != nil {
		c.Author = *mine.Author
	}
	if mine.Review.Backends != nil {
		c.Review.Backends = *mine.Review.Backends
	}
	if mine.Review.Background != nil {
		c.Review.Background = *mine.Review.Background
	}
	backends := map[string]Backend{}
	maps.Copy(backends, c.Backends)
	for name, b := range mine.Backends {
		backends[name] = b.Over(backends[name])
	}
	c.Backends = backends
}
