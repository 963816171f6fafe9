package store_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
)

// testdata/format2 is what the first release of format 2 stored, with a scripted
// reviewer. Users have such files, so it is never written again.
const (
	fixture = "testdata/format2"
	folder  = "specs/000-cart"
	failing = folder + "/reviews/change-r1-cd7144"
)

func TestFormat2KeepsItsMeaning(t *testing.T) {
	fsys := os.DirFS(fixture)
	names, err := store.List(fsys, folder)
	if err != nil {
		t.Fatal(err)
	}
	var rounds []record.Round
	var got []string
	for _, name := range names {
		round, err := store.Read(fsys, name.Dir)
		if err != nil {
			t.Fatal(err)
		}
		v := verdict.Judge(round, record.High)
		rounds = append(rounds, round)
		got = append(got, fmt.Sprint(round.Name(), " passed=", v.Passed, " open waivers=", len(verdict.OpenWaivers(rounds, record.High))))
		for _, merged := range v.Findings {
			for _, f := range merged.Apart() {
				got = append(got, fmt.Sprint(f.ID, " ", f.Severity, " ", f.Bucket, " ", f.Place(), " ", f.Problem, " blocks=", f.Blocking, " grounded=", f.Grounded))
			}
		}
	}
	want := []string{
		"change-r1-cd7144 passed=false open waivers=0",
		`F1.1 critical fix cart.js:2 trusts the "preço" blocks=false grounded=true`,
		"F1.2 high fix cart.js:2 ignores the discount blocks=true grounded=true",
		"F2 low note gone.js:9 unused blocks=false grounded=false",
		"change-r2-77e58a passed=true open waivers=1",
		"change-r3-77e58a passed=true open waivers=0",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if r := rounds[0]; r.Who != "Ana" || r.Replies[0].Kind != record.ByCommand || !strings.HasPrefix(r.Replies[0].Original.Text, "Changes requested") {
		t.Errorf("read as %+v", r)
	}
}

func TestAnEditToFormat2IsCaught(t *testing.T) {
	swap := func(from, to string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, from, to) }
	}
	for name, c := range map[string]struct {
		file    string
		edit    func(string) string
		altered bool
	}{
		"line ends":              {store.RoundFile, swap("\n", "\r\n"), false},
		"a BOM and blank lines":  {store.RoundFile, func(text string) string { return "\ufeff\n" + text + "\n\n" }, false},
		"a severity":             {store.RoundFile, swap(`"critical"`, `"low"`), true},
		"one problem's severity": {store.RoundFile, swap(`"high"`, `"low"`), true},
		"a bucket":               {store.RoundFile, swap(`"fix"`, `"note"`), true},
		"a line":                 {store.RoundFile, swap("line = 2", "line = 3"), true},
		"the findings cut out":   {store.RoundFile, func(text string) string { return text[:strings.Index(text, "[[findings]]")] }, true},
		"the digest cut out":     {store.RoundFile, swap("findings_digest", "# findings_digest"), true},
		"the format lowered":     {store.RoundFile, swap("format = 2", "format = 1"), true},
		"a waiver written in":    {store.RoundFile, func(text string) string { return text + "[waiver]\nreason = 'late'\n" }, true},
		"made to look like format 1": {store.RoundFile, func(text string) string {
			return strings.NewReplacer("format = 2", "format = 1", "findings_digest", "# findings_digest").Replace(text[:strings.Index(text, "[[findings]]")])
		}, true},
		"the original reply": {"code-reviewer.original.md", swap("Changes requested", "Approved"), true},
	} {
		edited := fstest.MapFS{}
		files, _ := store.Files(os.DirFS(fixture), failing)
		for _, file := range files {
			data, err := fs.ReadFile(os.DirFS(fixture), file)
			if err != nil {
				t.Fatal(err)
			}
			if file == failing+"/"+c.file {
				data = []byte(c.edit(string(data)))
			}
			edited[file] = &fstest.MapFile{Data: data}
		}
		if _, err := store.Read(edited, failing); store.IsAltered(err) != c.altered || !c.altered && err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
