package config

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"

	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// Load reads the settings of the project at root, with the local overrides.
func Load(root string) (Config, error) {
	cfg, err := Read(os.DirFS(root))
	if err != nil {
		return cfg, err
	}
	return WithLocal(cfg, root)
}

// Read reads config.toml alone, from a work tree or a commit.
func Read(fsys fs.FS) (Config, error) {
	text, err := disk.ReadText(fsys, Path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(English), msg.Usage(msg.ConfigMissing())
	} else if err != nil {
		return Default(English), err
	}
	if last := lastRead.Load(); last != nil && last.text == text {
		return last.cfg, nil
	}
	cfg, err := parseConfig(text)
	if err == nil {
		lastRead.Store(&parsed{text, cfg})
	}
	return cfg, err
}

// lastRead spares a command from parsing one text again. It reads the settings of the work tree, the trunk and
// the base, and they nearly always agree. So callers share a Config's lists and maps, and copy one before they change it.
var lastRead atomic.Pointer[parsed]

type parsed struct {
	text string
	cfg  Config
}

// IsMissing reports whether err says that there is no config.toml.
func IsMissing(err error) bool { return msg.Is(err, msg.ConfigMissingID) }

// Parse reads the decoded text of config.toml. The language is set even on an error.
func Parse(text string) (Config, error) {
	// The caller may have decoded the file itself, to edit it, and so skipped the checks of disk.ReadText.
	if _, err := disk.UserText(Path, []byte(text)); err != nil {
		return Default(English), err
	}
	return parseConfig(text)
}

func parseConfig(text string) (Config, error) {
	file, err := parse(Path, text)
	if err != nil {
		return Default(English), err
	}
	// Two keys are looked up first. The language picks the defaults, and a newer format would explain unknown keys.
	var first struct {
		Format   int
		Language Language
	}
	_ = file.meta.PrimitiveDecode(file.root, &first) // decode, below, reports a value of the wrong type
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
	if err := cfg.check(file); err != nil {
		return Default(language), err
	}
	return cfg, nil
}
