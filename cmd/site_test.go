//go:build unix

package cmd

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// site is a folder with a project and its remote, for tests that are driven from Go instead of a script.
type site struct {
	t   *testing.T
	dir string
	env []string
}

func newSite(t *testing.T) site {
	t.Helper()
	home := t.TempDir()
	env, err := isolatedEnv(home)
	s := site{t, t.TempDir(), append(env, "TMPDIR="+home, "FAKE_CONFIG="+fakeConfig)}
	if err := errors.Join(err, os.Mkdir(filepath.Join(s.dir, "repo"), 0o777)); err != nil {
		t.Fatal(err)
	}
	return s
}

// copyTo gives a copy of the site under parent, in place of any earlier one.
func (s site) copyTo(t *testing.T, parent string) site {
	t.Helper()
	s.t = t
	twin := site{t, filepath.Join(parent, "copy"), s.env}
	s.must("copying", fmt.Sprintf("rm -rf '%s'; cp -a .. '%[1]s'", twin.dir))
	return twin
}

func (s site) command(script string, env ...string) *exec.Cmd {
	c := exec.Command("sh", "-ec", script)
	c.Dir, c.Env = filepath.Join(s.dir, "repo"), append(env, s.env...)
	return c
}

func (s site) must(what, script string) string {
	s.t.Helper()
	// An && list that fails early does not stop sh -e.
	out, err := s.command(strings.ReplaceAll(script, " && ", "; ")).CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", what, err, out)
	}
	return string(out)
}

// published starts a project with whatever files are there.
const published = `
git init -q --bare ../remote.git && git init -q && git remote add origin ../remote.git
parecer init --yes --tools opencode
printf '%s' "$FAKE_CONFIG" >.agents/config.local.toml
git add -A && git commit -qm Start && git push -qu origin main
`

// passes reports whether the pre-push hook and verify, which must agree, take HEAD as reviewed.
// HEAD~0 is no branch, so the hook only judges it.
func (s site) passes(when string) bool {
	s.t.Helper()
	pushed, pushErr := s.command("git push --dry-run --force origin HEAD~0:refs/heads/fix/probe").CombinedOutput()
	verified, verifyErr := s.command("parecer verify --branch fix/probe").CombinedOutput()
	refused := strings.Contains(string(pushed), "no committed passing review") && strings.Contains(string(verified), "no passing review")
	if passed := pushErr == nil && verifyErr == nil; passed == refused {
		s.t.Fatalf("%s, the hook said\n%s\nand verify said\n%s", when, pushed, verified)
	}
	return !refused
}
