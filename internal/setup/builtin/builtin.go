// Package builtin keeps the templates as earlier releases had them. With them a
// newer binary can tell a file that is merely old from one that is stale, and
// merge into a text that was handed over long ago.
//
// Before a release changes a shell or a text, copy the released templates into a
// folder named after Current, embed that folder below, and raise Current.
package builtin

import (
	"embed"
	"io/fs"
	"strconv"
)

// Current is the edition of this release's templates. A manifest that names none has edition 1.
const Current = 2

//go:embed all:1
var earlier embed.FS

// Templates gives an earlier edition, laid out as the templates folder is.
func Templates(edition int) (fs.FS, error) { return fs.Sub(earlier, strconv.Itoa(edition)) }
