package config

import (
	"cmp"
	"regexp"

	"parecer/internal/text/msg"
)

// CI is the [ci] table.
type CI struct {
	Source string `toml:"source"` // the git URL that CI builds parecer from
	Binary string `toml:"binary"` // the URL of a Linux archive, which CI downloads instead
	SHA256 string `toml:"sha256"` // of that archive
	Review bool   `toml:"review"` // whether CI runs the round that a branch lacks
}

func (c CI) check(file source) error {
	if c.Binary == "" {
		return nil
	}
	return cmp.Or(
		file.need("ci.binary", regexp.MustCompile(`^https?://\S+$`).MatchString(c.Binary), msg.CiBadBinary),
		file.need("ci.sha256", regexp.MustCompile(`^[0-9a-fA-F]{64}$`).MatchString(c.SHA256), msg.CiBadChecksum),
	)
}

// WithoutParecer says what the committed hook lines do in a clone where init never ran.
type WithoutParecer string

// The values of gate.without_parecer.
const (
	BlockWithout WithoutParecer = "block"
	WarnWithout  WithoutParecer = "warn"
)
