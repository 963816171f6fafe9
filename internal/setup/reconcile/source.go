package reconcile

import (
	"bytes"
	"maps"

	"github.com/BurntSushi/toml"
)

// Source is the template that a project follows. The zero value stands for the built-in texts.
type Source struct {
	URL    string `toml:"url"`              // or a folder, from the project's root; never with credentials
	Ref    string `toml:"ref,omitempty"`    // empty for the default branch
	Commit string `toml:"commit,omitempty"` // empty for a folder that is no repository
	// Settings is the template's config.toml as it was handed over. Init edits that
	// file before any commit, so no history is sure to have the version to merge from.
	Settings string            `toml:"settings,omitempty"`
	Answers  map[string]string `toml:"answers,omitempty"`
}

func (s Source) equal(other Source) bool {
	return s.URL == other.URL && s.Ref == other.Ref && s.Commit == other.Commit && s.Settings == other.Settings &&
		maps.Equal(s.Answers, other.Answers)
}

func (s Source) write(b *bytes.Buffer) {
	if s.URL == "" {
		return
	}
	b.WriteString("\n")
	encoder := toml.NewEncoder(b)
	encoder.Indent = ""
	_ = encoder.Encode(map[string]Source{"source": s}) // strings always encode, and a buffer takes them
}
