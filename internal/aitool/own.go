package aitool

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool/mcp"
)

// Own is a tool's own.toml. It says where people keep hand-written rules, commands and roles for that tool, so that import can find them.
type Own struct {
	Instructions           []string // files whose whole text is a rule
	Nested                 []string // names of the files that are a rule for the folder that holds them
	Rules, Commands, Roles []Folder
	Skills                 []string
	Settings               []Settings
	Others                 []string // files and folders that no other tool has a place for
	Sees                   []string // other tools' files and folders that this one reads too

	Imports      bool   // it loads what a rule names as @path
	FromRoot     bool   `toml:"from_root"` // such a path starts at the project's root, not at the rule
	Scope        string // the header key with a rule's path patterns
	Always       string // the header key that keeps a rule always on; absent where one with no scope is
	Placeholders string // a pattern for what it fills in a command's text
	KeepsHeaders bool   `toml:"keeps_headers"` // its shell for a workflow has room for a command's own keys and text
}

// Folder holds documents at any depth.
type Folder struct {
	Path, Ending string
	Nested       bool // any subfolder of the project may have one too, whose rules govern that subfolder
}

// Settings is a JSON or TOML file with the user's things among its top-level keys.
type Settings struct {
	Paths           []string
	Includes        string   // a list of patterns of files that are rules
	Commands, Roles Table    // objects with a member for each
	Others          []string // keys that no other tool has a place for
}

// Table is the key of an object of documents, and the key of each one's text.
type Table struct{ Key, Text string }

// Own reads own.toml. A tool that has none has nothing to import.
func (t Tool) Own() (Own, error) {
	var own Own
	err := decodeOptional(t, "own.toml", &own)
	return own, err
}

// Reads reports whether the tool loads a file, as its own or as another tool's.
func (o Own) Reads(file string) bool {
	places := slices.Concat(o.Instructions, o.Skills, o.Others, o.Sees)
	for _, folder := range slices.Concat(o.Rules, o.Commands, o.Roles) {
		places = append(places, folder.Path)
	}
	for _, settings := range o.Settings {
		places = append(places, settings.Paths...)
	}
	holds := func(place string) bool { return file == place || strings.HasPrefix(file, place+"/") }
	return slices.ContainsFunc(places, holds) || slices.Contains(o.Nested, path.Base(file))
}

// ServerFiles reads mcp.toml: the files in which the tool finds a project's MCP servers.
func (t Tool) ServerFiles() ([]mcp.Format, error) {
	var described struct{ File []mcp.Format }
	err := decodeOptional(t, "mcp.toml", &described)
	return described.File, err
}

// decodeOptional is Decode for a file that a tool need not have.
func decodeOptional[T any](t Tool, name string, into *T) error {
	if err := Decode(t, name, into); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
