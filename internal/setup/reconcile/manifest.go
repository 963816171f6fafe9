package reconcile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"parecer/internal/text/nesting"
)

// This file records what parecer last wrote into a project. That is
// what tells a stale file of ours from a user's edit.

// ManifestPath is where a project keeps its manifest.
const ManifestPath = ".agents/manifest.toml"

const manifestFormat = 1

// Kind says how much of a file is ours.
type Kind string

// The kinds of ownership.
const (
	File  Kind = ""      // all of it
	Block Kind = "block" // the lines between our markers
	JSON  Kind = "json"  // some items of its lists
)

// Entry is our share of one file.
type Entry struct {
	Kind Kind `toml:"kind"`
	// Sums are the digests of what is ours. While a run is under way they
	// cover both the old and the new content, so it can stop at any point.
	Sums []string `toml:"sums"`
	// Made lists, as JSON pointers, what had to be created to hold our share
	// of a shared file. The empty pointer is the file itself.
	Made []string `toml:"made"`
	// Gap counts the line ends put between the user's text and our block.
	Gap int `toml:"gap"`
	// Executable says that a template handed the file over as one that may be run.
	Executable bool `toml:"executable"`
}

// Has reports whether we wrote this content.
func (e Entry) Has(content []byte) bool { return slices.Contains(e.Sums, Sum(content)) }

// Entries holds an entry for each slash-separated path from the project's root.
type Entries map[string]Entry

// Manifest is all that parecer has written in a project. The zero value owns nothing.
type Manifest struct {
	// Unfinished is set while init writes, and tells a file that it has not
	// reached yet from one that the user deleted.
	Unfinished bool `toml:"unfinished"`
	// Edition names the templates that the shells were written from. Zero is the first release's.
	Edition int `toml:"edition"`
	// Preset is set for one that hands over fewer texts, so that an upgrade does not add the rest.
	Preset string `toml:"preset"`
	Source Source `toml:"source"`

	Shells    Entries `toml:"shells"`    // kept in line with .agents/ by sync
	Setup     Entries `toml:"setup"`     // ignore blocks and the CI workflow
	Templates Entries `toml:"templates"` // the project's own texts, as they were handed over
}

// Sum digests text. Line ends and a byte order mark are no part of it.
func Sum(content []byte) string {
	content = bytes.TrimPrefix(content, bom)
	if bytes.IndexByte(content, '\r') >= 0 {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}

// Untouched reports whether a file is wholly what sync last wrote there.
func (m Manifest) Untouched(path string, content []byte) bool {
	return m.Shells[path].Has(content)
}

// Equal reports whether two manifests record the same.
func (m Manifest) Equal(other Manifest) bool {
	same := func(a, b Entry) bool {
		return a.Kind == b.Kind && a.Gap == b.Gap && a.Executable == b.Executable && slices.Equal(a.Sums, b.Sums) && slices.Equal(a.Made, b.Made)
	}
	return m.Unfinished == other.Unfinished && m.Edition == other.Edition && m.Preset == other.Preset &&
		m.Source.equal(other.Source) && maps.EqualFunc(m.Shells, other.Shells, same) &&
		maps.EqualFunc(m.Setup, other.Setup, same) && maps.EqualFunc(m.Templates, other.Templates, same)
}

// ParseManifest reads a manifest and refuses one that names a place outside the project.
func ParseManifest(data []byte) (Manifest, error) {
	var file struct {
		Format int `toml:"format"`
		Manifest
	}
	if line := nesting.TooDeep(ManifestPath, string(data)); line > 0 {
		return Manifest{}, fmt.Errorf("line %d is nested more than %d levels deep", line, nesting.Max)
	}
	// Every sync and every commit reads the manifest, so this uses the faster of our two TOML libraries.
	err := toml.Unmarshal(bytes.TrimPrefix(data, bom), &file)
	if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := broken.Position()
		return Manifest{}, fmt.Errorf("line %d: %w", line, err)
	}
	if err != nil {
		return Manifest{}, err
	}
	if file.Format != manifestFormat {
		return Manifest{}, fmt.Errorf("format is %d, and this version reads %d", file.Format, manifestFormat)
	}
	for _, entries := range []Entries{file.Shells, file.Setup, file.Templates} {
		for path, e := range entries {
			if !fs.ValidPath(path) || strings.ContainsAny(path, `\:`) {
				return Manifest{}, fmt.Errorf("%q is not a path in the project", path)
			}
			if e.Kind != File && e.Kind != Block && e.Kind != JSON {
				return Manifest{}, fmt.Errorf("%q has the unknown kind %q", path, e.Kind)
			}
		}
	}
	return file.Manifest, nil
}

// Bytes encodes the manifest with one sorted line a path, which merges well.
func (m Manifest) Bytes() []byte {
	var b bytes.Buffer
	b.WriteString("# What parecer last wrote, so that it can tell its own files from your edits. Commit it; do not edit it.\n")
	fmt.Fprintf(&b, "format = %d\n", manifestFormat)
	if m.Edition > 0 {
		fmt.Fprintf(&b, "edition = %d\n", m.Edition)
	}
	if m.Unfinished {
		b.WriteString("unfinished = true\n")
	}
	if m.Preset != "" {
		fmt.Fprintf(&b, "preset = %q\n", m.Preset)
	}
	m.Source.write(&b)
	m.Shells.write(&b, "shells")
	m.Setup.write(&b, "setup")
	m.Templates.write(&b, "templates")
	return b.Bytes()
}

func (entries Entries) write(b *bytes.Buffer, table string) {
	if len(entries) > 0 {
		fmt.Fprintf(b, "\n[%s]\n", table)
	}
	for _, path := range slices.Sorted(maps.Keys(entries)) {
		e := entries[path]
		fmt.Fprintf(b, "%s = { sums = %s", quote(path), quotedList(e.Sums))
		if e.Kind != File {
			fmt.Fprintf(b, ", kind = %q", e.Kind)
		}
		if len(e.Made) > 0 {
			fmt.Fprintf(b, ", made = %s", quotedList(e.Made))
		}
		if e.Gap > 0 {
			fmt.Fprintf(b, ", gap = %d", e.Gap)
		}
		if e.Executable {
			b.WriteString(", executable = true")
		}
		b.WriteString(" }\n")
	}
}

func quotedList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// tomlEscapes rewrites the two escapes of Go that TOML lacks, and steps over an escaped backslash.
var tomlEscapes = strings.NewReplacer(`\\`, `\\`, `\a`, `\u0007`, `\v`, `\u000b`)

func quote(text string) string { return tomlEscapes.Replace(strconv.Quote(text)) }
