// Package aitool describes the AI coding tools. Each description is data, in
// templates/tools/<id>/, so adding a tool is adding a folder.
package aitool

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"parecer/templates"
)

// Tool is one AI coding tool, as its tool.toml has it.
type Tool struct {
	ID            string `toml:"-"` // the folder's name, as `tools` in config.toml lists it
	Name          string
	Order         int          // place in lists
	Backend       string       // its name in review.backends
	Family        string       // of its default model; empty when it has none
	OtherFamilies bool         `toml:"other_families"` // its user can pick another family's model
	Programs      []string     // names of its command-line program
	Editors       []string     // other programs that show it is installed
	Stubs         []string     // ends of the folders where a program of that name is not the tool
	Markers       []string     // variables, as NAME or NAME=value, that it sets for the commands it runs
	EditorMarkers []string     `toml:"editor_markers"` // and those that it also sets in a person's terminal
	Offline       string       // the variable that it sets when those commands have no network
	Shells        []string     // patterns of the paths where its shell lives
	Skills        string       // the folder that needs a copy of .agents/skills/; empty where it reads that itself
	Copies        []string     // patterns of the other paths where sync passes on the user's own things
	ReadsAgents   bool         `toml:"reads_agents"`  // it loads the rules and roles of .agents/ itself
	ManualSkills  ManualSkills `toml:"manual_skills"` // empty where its model may start any skill
	Rules         RuleLimit
	Lock          Lock

	data, files fs.FS  // where its TOML files and its shell's templates are
	reviewer    string // the [reviewer] table, which only a review pays to parse
}

// ManualSkills is how a tool is told that only a person may start a skill.
type ManualSkills string

// The ways to tell it.
const (
	ManualByHeader ManualSkills = "header" // disable-model-invocation in SKILL.md
	ManualByPolicy ManualSkills = "policy" // agents/openai.yaml beside SKILL.md
)

// RuleLimit is the size past which a tool cuts rules short.
type RuleLimit struct {
	File  string // the file that carries them all; empty where the limit is on each rule
	Limit int    // in bytes; zero is none
}

// OnlyFamily is the family of whatever model runs in the tool; "" where there is a choice.
func (t Tool) OnlyFamily() string {
	if t.OtherFamilies {
		return ""
	}
	return t.Family
}

// ShellTemplates gives the folder that holds the templates of the tool's shell.
func (t Tool) ShellTemplates() (fsys fs.FS, folder string) {
	return t.files, "tools/" + t.ID + "/files"
}

// Decode reads one more TOML file of the tool's folder. The error for one that it lacks is fs.ErrNotExist.
func Decode[T any](t Tool, name string, into *T) error {
	return decodeFile(t.data, "tools/"+t.ID+"/"+name, into)
}

// Load reads the descriptions tools/*/tool.toml of fsys, in their stated order.
func Load(fsys fs.FS) ([]Tool, error) {
	files, err := fs.Glob(fsys, "tools/*/tool.toml")
	if err != nil {
		return nil, err
	}
	tools := make([]Tool, len(files))
	for i, file := range files {
		tools[i], err = load(fsys, file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	slices.SortStableFunc(tools, func(a, b Tool) int { return cmp.Compare(a.Order, b.Order) })
	return tools, nil
}

func load(fsys fs.FS, file string) (Tool, error) {
	data, err := fs.ReadFile(fsys, file)
	if err != nil {
		return Tool{}, err
	}
	head, rest, _ := strings.Cut(string(data), reviewerTable)
	t := Tool{ID: path.Base(path.Dir(file)), data: fsys, files: fsys, reviewer: reviewerTable + rest}
	if err := decode(head, &t); err != nil {
		return Tool{}, err
	}
	if !slices.Contains([]Strength{ByTools, ByGuard, ByFlag}, t.Lock.Strength) {
		return Tool{}, fmt.Errorf("unknown lock strength %q", t.Lock.Strength)
	}
	return t, nil
}

const reviewerTable = "\n[reviewer]\n"

func decodeFile[T any](fsys fs.FS, file string, into *T) error {
	data, err := fs.ReadFile(fsys, file)
	if err != nil {
		return err
	}
	if err := decode(string(data), into); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// decode refuses an unknown key. Every hook reads the tools' files, so it uses the faster of our two TOML libraries.
func decode[T any](text string, into *T) error {
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return fmt.Errorf("unknown key %s", strings.Join(unknown.Errors[0].Key(), "."))
	}
	return err
}

// Extra holds more tools, laid out as in templates/. Only tests set it, before anything else runs.
var Extra fs.FS

func sources() []fs.FS {
	if Extra == nil {
		return []fs.FS{templates.Tools}
	}
	return []fs.FS{templates.Tools, Extra}
}

var builtIn = sync.OnceValue(func() []Tool {
	var all []Tool
	for i, source := range sources() {
		tools, err := Load(source)
		if err != nil {
			panic(err) // the descriptions are compiled in, and a test loads them
		}
		for _, t := range tools {
			if i == 0 {
				t.files = templates.Shells
			}
			all = append(all, t)
		}
	}
	return all
})

// All lists the built-in tools.
func All() []Tool { return slices.Clone(builtIn()) }

// Get finds a tool by its id.
func Get(id string) (Tool, bool) {
	return find(func(t Tool) bool { return t.ID == id })
}

// Among gives the tools that have one of these ids, in their stated order.
func Among(ids []string) []Tool {
	return slices.DeleteFunc(All(), func(t Tool) bool { return !slices.Contains(ids, t.ID) })
}

// OfBackend finds the tool behind a built-in back end's name.
func OfBackend(name string) (Tool, bool) {
	return find(func(t Tool) bool { return t.Backend == name })
}

func find(match func(Tool) bool) (Tool, bool) {
	tools := builtIn()
	if i := slices.IndexFunc(tools, match); i >= 0 {
		return tools[i], true
	}
	return Tool{}, false
}
