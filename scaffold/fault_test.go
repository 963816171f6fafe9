package scaffold

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"parecer/internal/setup/ci"
	"parecer/internal/sys/disk"
)

var usersFiles = files{
	"CLAUDE.md":               "Use tabs.",
	".gitignore":              "node_modules\r\n",
	".claude/agents/notes.md": "mine\n",
	".claude/settings.json":   "{\n  \"model\": \"x\" // mine\n}\n",
}

// stopAt runs a use case whose disk fails from its nth step on. Even the
// clean-up fails, as when the process is killed. It reports whether that step was reached.
func stopAt(t *testing.T, n int, run func() error) bool {
	t.Helper()
	steps, full := 0, errors.New("disk full")
	healthy := disk.Fault
	defer func() { disk.Fault = healthy }()
	disk.Fault = func(string) error {
		if steps++; steps >= n {
			return full
		}
		return nil
	}
	if err := run(); (steps >= n) != errors.Is(err, full) {
		t.Fatalf("step %d of %d: %v", n, steps, err)
	}
	return steps >= n
}

// atEveryStep checks that however first is cut short, second ends where it would have anyway.
func atEveryStep(t *testing.T, start files, first, second func(root string) error) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	whole := start.writeTo(t, t.TempDir())
	must(t, first(whole))
	must(t, second(whole))
	want := snapshot(t, whole)
	for n := 1; ; n++ {
		root := start.writeTo(t, t.TempDir())
		if !stopAt(t, n, func() error { return first(root) }) {
			if n < 10 {
				t.Fatalf("only %d steps were tried", n)
			}
			return
		}
		must(t, second(root))
		if diff := cmp.Diff(want, snapshot(t, root)); diff != "" {
			t.Fatalf("after a stop at step %d:\n%s", n, diff)
		}
	}
}

func setUp(t *testing.T, tools ...string) files {
	root := usersFiles.writeTo(t, t.TempDir())
	must(t, runInit(root, Choices{Tools: tools}))
	return snapshot(t, root)
}

func TestInitFinishesAfterAStopAtAnyWrite(t *testing.T) {
	run := func(root string) error {
		return runInit(root, Choices{Tools: []string{"claude"}, Prefix: "utf", Forge: ci.GitHub, MoveRules: true})
	}
	atEveryStep(t, usersFiles, run, run)
}

// The source changes again between the two runs, so what the first one wrote
// is neither the old shell nor the wanted one, and must still be known as ours.
func TestSyncFinishesAfterAStopAtAnyWrite(t *testing.T) {
	version := func(v string) func(string) error {
		return func(root string) error {
			header := "---\ndescription: " + v + "\n---\n" + v
			files{
				".agents/agents/tutor.md":           header,
				".agents/workflows/parecer-task.md": header,
				".agents/rules/parecer-rules.md":    header,
				".agents/agents/role-" + v + ".md":  header,
			}.writeTo(t, root)
			return runSync(root)
		}
	}
	atEveryStep(t, setUp(t, "claude", "opencode"), version("one"), version("two"))
}

func TestUninstallFinishesAfterAStopAtAnyWrite(t *testing.T) {
	run := func(root string) error {
		job, err := Uninstall(root)
		if err != nil {
			return err
		}
		return job.Apply()
	}
	start := setUp(t, "claude")
	atEveryStep(t, start, run, run)

	root := start.writeTo(t, t.TempDir())
	must(t, run(root))
	left := snapshot(t, root)
	maps.DeleteFunc(left, func(name, _ string) bool {
		return strings.HasPrefix(name, ".agents/") || strings.HasPrefix(name, "docs/")
	})
	if diff := cmp.Diff(usersFiles, left); diff != "" {
		t.Fatal(diff)
	}
}
