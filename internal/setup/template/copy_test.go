package template

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	"parecer/internal/sys/git"
)

func TestPlainAddress(t *testing.T) {
	for _, address := range []string{"https://Git.example/course/t.git", "git@git.example:course/t", "ssh://git@git.example:22/course/t/"} {
		if got := comparableAddress(address); got != "git.example/course/t" {
			t.Errorf("%s reads as %s", address, got)
		}
	}
}

func TestBehindCountsTheVersionsThatAProjectLacks(t *testing.T) {
	dir := t.TempDir()
	run := func(args ...string) {
		command := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...)
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+filepath.Join(dir, "none"))
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	run("init", "-q")
	const rule = ".agents/rule.md"
	_ = os.Mkdir(filepath.Join(dir, ".agents"), 0o777)
	for _, file := range [][2]string{{rule, "one\n"}, {rule, "two\n"}, {"README.md", "not handed out"}, {rule, "three\n"}} {
		if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o666); err != nil {
			t.Fatal(err)
		}
		run("add", "-A")
		run("commit", "-qm", "Version")
	}
	policy, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer policy.Close()
	tip, _ := policy.Commit(t.Context(), "HEAD")
	for text, want := range map[string]int{"one\r\n": 2, "two\n": 1, "three\n": 0, "unrelated": 0} {
		versions, err := VersionsOf(t.Context(), policy, tip)
		if got := versions.Behind(fstest.MapFS{rule: {Data: []byte(text)}}); got != want || err != nil {
			t.Errorf("with %q: %d, %v; want %d", text, got, err, want)
		}
	}
}
