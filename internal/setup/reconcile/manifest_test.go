package reconcile_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"parecer/internal/setup/reconcile"
)

func TestFormat1StillOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/format-1.toml")
	if err != nil {
		t.Fatal(err)
	}
	m, err := reconcile.ParseManifest(data)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(data), string(m.Bytes())); diff != "" {
		t.Errorf("encoding it again changed it:\n%s", diff)
	}
	for _, c := range []struct {
		path, content string
		want          bool
	}{
		{".claude/agents/tutor.md", "one\ntwo\n", true},
		{".claude/agents/tutor.md", "\ufeffone\r\ntwo\r\n", true},
		{".claude/agents/tutor.md", "one\ntwo \n", false},
		{".claude/agents/other.md", "one\ntwo\n", false},
		{".agents/agents/tutor.md", "role\n", false},
	} {
		if got := m.Untouched(c.path, []byte(c.content)); got != c.want {
			t.Errorf("Untouched(%s, %q) = %v", c.path, c.content, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, reason := range map[string]string{
		"format = 2":                                 "format is 2",
		"format = 1\n<<<<<<< HEAD":                   "line 2",
		"format = 1\nshells.'../x' = {}":             "not a path in the project",
		"format = 1\nsetup.'C:\\x' = {}":             "not a path in the project",
		"format = 1\nshells.a = { kind = 'folder' }": "unknown kind",
	} {
		if _, err := reconcile.ParseManifest([]byte(text)); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%q: got %v, want %q", text, err, reason)
		}
	}
}

// A skill's file may have any name, and sync must be able to read the manifest that lists it.
func TestEveryPathReadsBack(t *testing.T) {
	for r := range rune(0x100) {
		if strings.ContainsRune(`/\:`, r) {
			continue
		}
		name := "skill/a" + string(r)
		written := reconcile.Manifest{Shells: reconcile.Entries{name: {Made: []string{name, `\a`}}}}
		if read, err := reconcile.ParseManifest(written.Bytes()); err != nil || !read.Equal(written) {
			t.Errorf("%q was read back as %v: %v", name, read.Shells, err)
		}
	}
}
