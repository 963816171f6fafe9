package calibrate

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"parecer/internal/text/diff"
)

func allCases(t *testing.T) []Case {
	t.Helper()
	cases, err := Cases()
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// runners maps a proof's file to the commands that run it. SOURCES stands for all Java files.
var runners = map[string][]string{
	"proof.mjs":  {"node proof.mjs"},
	"proof.py":   {"python3 -B proof.py"},
	"Proof.java": {"javac -J-XX:TieredStopAtLevel=1 -d classes SOURCES", "java -ea -cp classes Proof"},
}

func (c Case) runner() string {
	for name := range runners {
		if c.proof[name] != "" {
			return name
		}
	}
	return ""
}

func TestTheDefaultRunIsAFairSample(t *testing.T) {
	cases := allCases(t)
	if len(cases) < 24 {
		t.Fatalf("there are %d cases", len(cases))
	}
	kinds, languages := map[string]bool{}, map[string]int{}
	for i, c := range cases {
		if clean := c.Fault == nil; clean != (i%3 == 2) {
			t.Errorf("%s: every third case is to be clean", c.Name)
		}
		files, err := diff.Parse([]byte(c.Patch()))
		if err != nil || len(files) != len(c.After) || c.Spec == "" {
			t.Errorf("%s: %d files in its patch, spec %q, error %v", c.Name, len(files), c.Spec, err)
		}
		if c.Fault != nil && c.Fault.First <= 1+nearby {
			t.Errorf("%s: a finding on line 1 would count as found", c.Name)
		}
		if i >= DefaultCases {
			continue
		}
		languages[c.runner()]++
		if c.Fault != nil {
			kinds[c.Fault.Kind] = true
		}
	}
	if len(kinds) != 6 || !slices.Equal(slices.Collect(maps.Values(languages)), []int{4, 4, 4}) {
		t.Errorf("the default run has the kinds %v and the languages %v", kinds, languages)
	}
}

// A planted fault is real when its proof fails with it, on an assertion, and passes without it.
func TestEveryFaultIsRealAndEveryCleanCaseWorks(t *testing.T) {
	if testing.Short() {
		t.Skip("starts node, python and java")
	}
	thorough := os.Getenv("PARECER_THOROUGH") == "1"
	for i, c := range allCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			if !thorough && (i >= DefaultCases || c.runner() == "Proof.java") {
				t.Skip("slow: set PARECER_THOROUGH=1")
			}
			t.Parallel()
			files := maps.Clone(c.After)
			if c.Fault != nil {
				if output, passed := prove(t, c, files); passed || !strings.Contains(output, "AssertionError") {
					t.Errorf("no assertion fails with the fault:\n%s", output)
				}
				files[c.Fault.File] = c.Fault.mended
			}
			if output, passed := prove(t, c, files); !passed {
				t.Errorf("the proof fails with no fault:\n%s", output)
			}
		})
	}
}

func prove(t *testing.T, c Case, change Files) (output string, passed bool) {
	t.Helper()
	dir, files := t.TempDir(), maps.Clone(change)
	maps.Copy(files, c.proof)
	if err := os.CopyFS(dir, files.fs()); err != nil {
		t.Fatal(err)
	}
	sources := slices.DeleteFunc(slices.Collect(maps.Keys(files)), func(name string) bool { return filepath.Ext(name) != ".java" })
	for _, line := range runners[c.runner()] {
		words := strings.Fields(strings.Replace(line, "SOURCES", strings.Join(sources, " "), 1))
		if _, err := exec.LookPath(words[0]); err != nil {
			t.Skip(err)
		}
		command := exec.CommandContext(t.Context(), words[0], words[1:]...)
		command.Dir = dir
		printed, err := command.CombinedOutput()
		if err != nil {
			return string(printed), false
		}
	}
	return "", true
}
