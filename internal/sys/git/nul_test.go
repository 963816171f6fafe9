package git

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

// On Windows os.DevNull is NUL, which some builds of git cannot open. Elsewhere it works, so only the source can show its use.
func TestNothingNamesWindowsNullDevice(t *testing.T) {
	module, read := os.DirFS("../../.."), 0
	err := doublestar.GlobWalk(module, "{cmd,hooks,internal,scaffold}/**/*.go", func(file string, _ fs.DirEntry) error {
		source, err := fs.ReadFile(module, file)
		read++
		if strings.Contains(string(source), "os.DevNull") && !strings.HasSuffix(file, "_test.go") {
			t.Errorf(`%s uses os.DevNull; git takes "/dev/null" on every system`, file)
		}
		return err
	})
	if err != nil || read == 0 {
		t.Fatalf("read %d files: %v", read, err)
	}
}
