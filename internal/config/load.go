package config

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// local is what config.local.toml may override.
type local struct {
	Author *string `toml:"author"`
	Review struct {
		Backends   *[]string `toml:"backends"`
		Background *bool     `toml:"background"`
	} `toml:"review"`
	Backends map[string]Backend `toml:"backends"`
}

// Load reads the settings of the project at root, with the local overrides.
func Load(root string) (Config, error) {
	cfg, err := Read(os.DirFS(root))
	if err != nil {
		return cfg, err
	}
	return WithLocal(cfg, root)
}

// WithLocal applies the person's own overrides for the project at root.
func WithLocal(cfg Config, root string) (Config, error) {
	text, err := disk.ReadText(os.DirFS(LocalRoot(root)), LocalPath)
	if errors.Is(err, fs.ErrNotExist) {
		return cfg, nil
	} else if err != nil {
		return cfg, err
	}
	file, err := parse(source{LocalPath, text})
	if err != nil {
		return cfg, err
	}
	var mine local
	if err := decode(file, &mine); err != nil {
		return cfg, err
	}
	cfg.override(mine)
	return cfg, cfg.check(file.source)
}

// Read reads config.toml alone, from a work tree or a commit.
func Read(fsys fs.FS) (Config, error) {
	text, err := disk.ReadText(fsys, Path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(English), msg.Usage(msg.ConfigMissing())
	} else if err != nil {
		return Default(English), err
	}
	return Parse(text)
}

// IsMissing reports whether err says that there is no config.toml.
func IsMissing(err error) bool { return msg.Is(err, msg.ConfigMissingID) }

// Parse reads the decoded text of config.toml. The language is set even on an error.
func Parse(text string) (Config, error) {
	// Some callers decode the file themselves, to edit it.
	if _, err := disk.UserText(Path, []byte(text)); err != nil {
		return Default(English), err
	}
	file, err := parse(source{Path, text})
	if err != nil {
		return Default(English), err
	}
	// The language picks the defaults, and a newer format explains unknown keys.
	var first struct {
		Format   int
		Language Language
	}
	_ = file.meta.PrimitiveDecode(file.root, &first)
	language := English
	if strings.EqualFold(string(first.Language), string(Portuguese)) {
		language = Portuguese
	}
	cfg := Default(language)
	if first.Format > Format {
		return cfg, msg.Usage(msg.ConfigNewer(first.Format))
	}
	if err := decode(file, &cfg); err != nil {
		return Default(language), err
	}
	if err := cfg.check(file.source); err != nil {
		return Default(language), err
	}
	return cfg, nil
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
