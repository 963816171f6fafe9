package cmd

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestInstallFromGitURL(t *testing.T) {
	clone, bin := filepath.Join(t.TempDir(), "parecer"), t.TempDir()
	runIn(t, "", "git", "clone", "-q", "file://"+filepath.ToSlash(sourceCopy(t)), clone)
	t.Setenv("GOBIN", bin)
	runIn(t, clone, "go", "install", "./cmd/parecer")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	runMainJob(t, bin, "dev")
}

// sourceCopy commits the checkout's files as they are now to a new repository.
func sourceCopy(t *testing.T) string {
	t.Helper()
	if !thorough() {
		t.Skip("builds the program again; set PARECER_THOROUGH=1")
	}
	source := t.TempDir()
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	runIn(t, source, "git", "init", "-q")
	runIn(t, checkout, "git", "--git-dir", filepath.Join(source, ".git"), "--work-tree", ".", "add", "-A")
	runIn(t, source, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false", "commit", "-qm", "Source")
	runIn(t, source, "git", "checkout", "-q", ".")
	return source
}

// runMainJob runs testdata/install with the parecer in bin, in place of the test's own.
func runMainJob(t *testing.T, bin, version string) {
	t.Helper()
	params := scriptParams("testdata/install")
	isolate := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := isolate(env)
		env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
		env.Setenv("VERSION", version)
		// The test's own parecer would die at its first write; the installed one knows no such switch.
		env.Setenv("DIE_AT_WRITE", "1")
		return err
	}
	t.Run("main job", func(t *testing.T) { testscript.Run(t, params) })
}

func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	c := exec.CommandContext(t.Context(), program, args...)
	c.Dir = dir
	out, err := c.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// thorough is set by .ci/run, which has time for every seed and case.
func thorough() bool { return os.Getenv("PARECER_THOROUGH") == "1" }
