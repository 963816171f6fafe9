package calibrate

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"
)

// caseFiles holds one archive for each case. Its comment is TOML: the spec line and, for a planted fault, its kind, its
// file, the wrong text and the right one. The files are under before/, change/ and proof/. Proofs are for our tests alone.
//
// Every third case is clean, and languages and kinds take turns, so that the first few are a fair sample.
//
//go:embed cases/*.txtar
var caseFiles embed.FS

// Files maps slash paths to their text.
type Files map[string]string

// Case is one small change and what is known about it.
type Case struct {
	Name          string
	Spec          string // its one acceptance criterion
	Before, After Files
	Fault         *Fault // nil for a clean change

	proof Files
}

// Fault is what was planted in a case.
type Fault struct {
	Kind        string
	File        string
	First, Last int // its lines

	mended string // the file without the fault
}

// Cases gives the built-in cases, in the order in which they are sent.
func Cases() ([]Case, error) {
	names, err := fs.Glob(caseFiles, "cases/*.txtar")
	if err != nil {
		return nil, err
	}
	cases := make([]Case, len(names))
	for i, name := range names {
		cases[i], err = readCase(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return cases, nil
}

func readCase(name string) (Case, error) {
	data, err := caseFiles.ReadFile(name)
	if err != nil {
		return Case{}, err
	}
	archive := txtar.Parse(data)
	var header struct{ Spec, Kind, File, Wrong, Right string }
	if err := toml.Unmarshal(archive.Comment, &header); err != nil {
		return Case{}, err
	}
	c := Case{
		Name: strings.TrimSuffix(path.Base(name), ".txtar"), Spec: header.Spec,
		Before: filesUnder(archive, "before/"), After: filesUnder(archive, "change/"), proof: filesUnder(archive, "proof/"),
	}
	if header.Kind == "" {
		return c, nil
	}
	text := c.After[header.File]
	if strings.Count(text, header.Wrong) != 1 {
		return Case{}, fmt.Errorf("%s must hold the wrong text once", header.File)
	}
	above, below, _ := strings.Cut(text, header.Wrong)
	first := strings.Count(above, "\n") + 1
	c.Fault = &Fault{
		Kind: header.Kind, File: header.File, First: first, Last: first + strings.Count(header.Wrong, "\n"),
		mended: above + header.Right + below,
	}
	return c, nil
}

func filesUnder(archive *txtar.Archive, folder string) Files {
	files := Files{}
	for _, file := range archive.Files {
		if name, ok := strings.CutPrefix(file.Name, folder); ok {
			files[name] = string(file.Data)
		}
	}
	return files
}

// Patch is the change as git would print it.
func (c Case) Patch() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c.After)) {
		fmt.Fprintf(&b, "diff --git a/%s b/%s\n", name, name)
		from := "a/" + name
		before, existed := c.Before[name]
		if !existed {
			b.WriteString("new file mode 100644\n")
			from = "/dev/null"
		}
		b.WriteString(udiff.Unified(from, "b/"+name, before, c.After[name]))
	}
	return b.String()
}
