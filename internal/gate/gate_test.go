package gate_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"parecer/internal/gate"
	"parecer/internal/text/diff"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

var everythingExempt = gate.Paths{Exempt: func(string) bool { return true }, Shell: func(file string) bool { return strings.HasPrefix(file, ".claude/") }}

func added(path, mode string) diff.Change {
	return diff.Change{Path: path, New: diff.Version{Mode: mode, ID: "a"}}
}

func TestWhatSteersAToolIsNeverExempt(t *testing.T) {
	for _, file := range []string{
		".agents/rules/x.md", ".claude/agents/x.md", "docs/AGENTS.md", "CLAUDE.md", "lefthook.yml", ".husky/commit-msg", ".github/workflows/x.yml",
	} {
		if !everythingExempt.Covers(added(file, "100644")) {
			t.Errorf("%s needs no review", file)
		}
	}
	if everythingExempt.Covers(added("docs/x.md", "100644")) || !everythingExempt.Covers(added("docs/x.md", "120000")) {
		t.Error("an exempt path must be free as a file, and not as a link")
	}
}

func TestOnlyAStorysOwnTextsAreLeftOut(t *testing.T) {
	for file, want := range map[string]bool{
		"specs/1-a/spec.md": true, "specs/1-a/plan.md": true, "specs/1-a/evidence/01.md": true, "specs/1-a/reviews/r/round.toml": true,
		"specs/spec.md": false, "specs/1-a/notes.md": false, "specs/1-a/evidence/x.toml": false, "specs/1-a/reviews/r/x.js": false, "src/specs/1-a/spec.md": false,
	} {
		if gate.InSpecFolder(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

func TestAFingerprintIsOfTheChangesAlone(t *testing.T) {
	paths := gate.Paths{Exempt: func(string) bool { return false }, Shell: func(string) bool { return false }}
	version := rapid.SampledFrom([]diff.Version{{}, {Mode: "100644", ID: "a"}, {Mode: "100644", ID: "b"}, {Mode: "100755", ID: "a"}})
	changes := rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) diff.Change {
		return diff.Change{Path: rapid.StringMatching(`[ab ]{1,2}`).Draw(t, "path"), Old: version.Draw(t, "old"), New: version.Draw(t, "new")}
	}), 0, 3, func(c diff.Change) string { return c.Path })
	rapid.Check(t, func(t *rapid.T) {
		one, other := changes.Draw(t, "one"), changes.Draw(t, "other")
		a, b := paths.Content(one), paths.Content(other)
		if (a.Fingerprint == b.Fingerprint) != slices.Equal(a.Changes, b.Changes) {
			t.Fatalf("%v and %v", a, b)
		}
		shuffled := append(rapid.Permutation(one).Draw(t, "order"), added("specs/1-a/plan.md", "100644"))
		if paths.Content(shuffled).Fingerprint != a.Fingerprint {
			t.Fatal("the order, or a plan, changed the fingerprint")
		}
	})
}
