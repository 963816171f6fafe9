package diff_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"parecer/internal/text/diff"
)

func paths(files []diff.File) (names []string) {
	for _, f := range files {
		names = append(names, f.Path)
	}
	return names
}

// testdata/kinds.patch is git's own output for one change of each kind.
func TestEveryKindOfChange(t *testing.T) {
	patch, err := os.ReadFile("testdata/kinds.patch")
	if err != nil {
		t.Fatal(err)
	}
	files, err := diff.Parse(patch)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"a b/run it.sh", "ação.txt", "empty", "gone", "lib", "link", "link", "logo.png", "new name", "odd\"\nname"}
	if d := cmp.Diff(want, paths(files)); d != "" {
		t.Error(d)
	}
	whole := diff.Split(files, 1<<20)[0].Text
	for _, shown := range []string{
		"+++ b/ação.txt", "\n+++ two\n+no end\n", "old mode 100644\nnew mode 100755", "new file mode 120000", "rename from old name",
		"deleted file mode", "\n+Subproject commit 1111111111111111111111111111111111111111\n", "Binary files",
	} {
		if !strings.Contains(whole, shown) {
			t.Errorf("the reviewer is not shown %q in\n%s", shown, whole)
		}
	}
	again, err := diff.Parse([]byte(whole))
	if d := cmp.Diff(want, paths(again)); d != "" || err != nil || diff.Split(again, 1<<20)[0].Text != whole {
		t.Errorf("read back: %v\n%s", err, d)
	}
	for _, f := range files {
		if f.Size() != len(f.String()) {
			t.Errorf("%s: Size is %d, the patch %d", f.Path, f.Size(), len(f.String()))
		}
	}
}

func TestOtherTextIsNoEmptyPatch(t *testing.T) {
	if _, err := diff.Parse([]byte("fatal: bad object\n")); err == nil || !strings.Contains(err.Error(), "file header") {
		t.Errorf("got %v", err)
	}
}

// numbered maps "file, sign, old line, new line" to that line's text, joining the pieces of a cut line.
func numbered(patches ...string) map[string]string {
	lines := map[string]string{}
	for _, patch := range patches {
		var file string
		var before, after, oldCount, newCount int
		for line := range strings.SplitSeq(strings.TrimSuffix(patch, "\n"), "\n") {
			if _, err := fmt.Sscanf(line, "@@ -%d,%d +%d,%d @@", &before, &oldCount, &after, &newCount); err == nil {
				before, after = before+1-min(oldCount, 1), after+1-min(newCount, 1)
			} else if name, ok := strings.CutPrefix(line, "+++ "); ok {
				file = name
			} else if strings.Contains(" +-", line[:1]) && !strings.HasPrefix(line, "--- ") {
				lines[fmt.Sprint(file, line[:1], before, after)] += line[1:]
				before, after = before+strings.Count(" -", line[:1]), after+strings.Count(" +", line[:1])
			}
		}
	}
	return lines
}

func drawPatch(t *rapid.T) string {
	var patch strings.Builder
	for file := range rapid.IntRange(1, 3).Draw(t, "files") {
		fmt.Fprintf(&patch, "diff --git a/f%d b/f%[1]d\n--- a/f%[1]d\n+++ b/f%[1]d\n", file)
		for hunk := range rapid.IntRange(1, 3).Draw(t, "hunks") {
			signs := "-+" + rapid.StringMatching(`[ +-]{0,20}`).Draw(t, "signs")
			fmt.Fprintf(&patch, "@@ -%d,%d +%d,%d @@\n", hunk*100+1, len(signs)-strings.Count(signs, "+"), hunk*100+7, len(signs)-strings.Count(signs, "-"))
			for i, sign := range signs {
				fmt.Fprintf(&patch, "%c%d%s\n", sign, i, strings.Repeat("é", rapid.SampledFrom([]int{0, 5, 40, 700}).Draw(t, "length")))
			}
		}
	}
	return patch.String()
}

func TestSplitDeliversEveryLineWithinTheBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		patch, budget := drawPatch(t), rapid.IntRange(250, 5000).Draw(t, "budget")
		files, err := diff.Parse([]byte(patch))
		if err != nil {
			t.Fatal(err)
		}
		var parts []string
		for _, part := range diff.Split(files, budget) {
			parts = append(parts, part.Text)
			if shown := strings.Count("\n"+part.Text, "\ndiff --git "); shown != len(part.Files) {
				t.Fatalf("a part shows %d files, and names %d", shown, len(part.Files))
			}
		}
		for _, part := range parts {
			if len(part) > budget || !strings.HasPrefix(part, "diff --git ") || !utf8.ValidString(part) {
				t.Fatalf("bad part of %d bytes:\n%s", len(part), part)
			}
		}
		if d := cmp.Diff(numbered(patch), numbered(parts...)); d != "" {
			t.Fatal(d)
		}
	})
}

func TestKindsOfFile(t *testing.T) {
	for file, want := range map[string]string{
		"a_test.go": "test", "src/app.spec.ts": "test", "src/test/java/A.java": "test", "test_a.py": "test", "Shop.Tests/A.cs": "test",
		"src/latest.go": "", "src/Contest.java": "", "specs/1-a/spec.md": "",
		"src/App.tsx": "ui", "cart.component.ts": "ui", "Cart.test.jsx": "testui",
	} {
		got := ""
		for i, is := range []bool{diff.IsTest(file), diff.IsUI(file)} {
			if is {
				got += []string{"test", "ui"}[i]
			}
		}
		if got != want {
			t.Errorf("%s: %q, want %q", file, got, want)
		}
	}
}
