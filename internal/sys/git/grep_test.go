//go:build unix

package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// useGitWithoutPerl puts a git first on the PATH that refuses Perl's patterns, as one built without PCRE does.
// It makes the file that is returned when it refuses.
func useGitWithoutPerl(t *testing.T) (refused string) {
	realGit, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	refused = filepath.Join(dir, "refused")
	script := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *--perl-regexp*) : >'%s'; echo 'fatal: no PCRE' >&2; exit 128;; esac\nexec '%s' \"$@\"\n", refused, realGit)
	if err := os.WriteFile(filepath.Join(dir, "git"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return refused
}

func TestWholeWordsAreFoundWithOrWithoutPerlPatterns(t *testing.T) {
	dir := t.TempDir()
	stream := "commit refs/heads/main\ncommitter T <t@example.com> 1700000000 +0000\ndata 0\n"
	for file, text := range map[string]string{
		"a.js":           "subtotal totals\nx = total(1)\n\nprice",
		`"b\n\n7 lines"`: "total_price\n(price)\n",
		"c.bin":          "\x00total\n",
		"d/é.py":         "total: price\n",
	} {
		stream += fmt.Sprintf("M 100644 inline %s\ndata %d\n%s\n", file, len(text), text)
	}
	gitIn(t, dir, "", "init", "-q")
	gitIn(t, dir, stream, "fast-import", "--quiet")
	commit := ID(gitIn(t, dir, "", "rev-parse", "main"))

	search := func(which string) {
		repo, err := Open(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		defer repo.Close()
		var got []string
		err = repo.Tree(t.Context(), commit).GrepWords(t.Context(), []string{"total", "price"}, func(file string, line int, text string) {
			got = append(got, fmt.Sprintf("%s|%d|%s", file, line, text))
		})
		want := []string{"a.js|2|x = total(1)", "a.js|4|price", "b\n\n7 lines|2|(price)", "d/é.py|1|total: price"}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q and %v, want %q", which, got, err, want)
		}
	}
	search("the installed git")
	refused := useGitWithoutPerl(t)
	search("a git without PCRE")
	if _, err := os.Stat(refused); err != nil {
		t.Errorf("Perl's patterns were not tried first: %v", err)
	}
}
