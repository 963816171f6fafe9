package panel_test

import (
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/review/panel"
)

func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		fsys[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return fsys
}

func TestARoundIsHeldToItsBasesReviewers(t *testing.T) {
	const settings = "[review]\nchange = ['logic', 'conformance-reviewer', 'accessibility', 'unwritten']\n[[paths]]\nmatch = 'api/**'\nreviewers = ['sql']\n"
	base := files(config.Path, settings, ".agents/reviewers/logic.md", "\ufeffOne.\r\nTwo.\r\n", ".agents/reviewers/sql.md", "SQL.",
		".agents/reviewers/accessibility.md", "UI.", ".agents/agents/conformance-reviewer.md", "Spec.")
	logic := record.Reply{Role: "logic", TextDigest: panel.Digest("One.\nTwo.")}
	round := func(file string, replies ...record.Reply) record.Round {
		return record.Round{Format: 2, Subject: "change", Files: []string{file}, Replies: replies}
	}
	withSpec := round("a.go", logic)
	withSpec.Spec = "digest"
	for name, c := range map[string]struct {
		round record.Round
		lacks []panel.Lack
	}{
		"as the base has it":      {round("a.go", logic), nil},
		"with one more":           {round("a.go", logic, record.Reply{Role: "own"}), nil},
		"another in its place":    {round("a.go", record.Reply{Role: "own"}), []panel.Lack{{Role: "logic", Missing: true}}},
		"reworded":                {round("a.go", record.Reply{Role: "logic", TextDigest: panel.Digest("Approve.")}), []panel.Lack{{Role: "logic"}}},
		"an added one reworded":   {round("a.go", logic, record.Reply{Role: "sql"}), []panel.Lack{{Role: "sql"}}},
		"a path's reviewer":       {round("api/a.go", logic), []panel.Lack{{Role: "sql", Missing: true}}},
		"a page":                  {round("a.html", logic), []panel.Lack{{Role: "accessibility", Missing: true}}},
		"a story":                 {withSpec, []panel.Lack{{Role: "conformance-reviewer", Missing: true}}},
		"format 1 names no texts": {record.Round{TextsUnknown: true, Subject: "change"}, nil},
		"a waiver":                {record.Round{Format: 2, Subject: "change", Waiver: &record.Waiver{}}, nil},
	} {
		got, err := new(panel.Checker).Check(base, c.round)
		if diff := cmp.Diff(c.lacks, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestABranchCanMendABrokenBase(t *testing.T) {
	cfg := config.Default(config.English)
	cfg.Review.Change = []string{"logic"}
	own := files(".agents/reviewers/logic.md", "Mended.")
	for name, base := range map[string]fstest.MapFS{
		"no settings":        files(".agents/reviewers/logic.md", "Not yet in force."),
		"broken settings":    files(config.Path, "[review"),
		"a mistyped name":    files(config.Path, "[review]\nchange = ['lojic']"),
		"an unclosed header": files(config.Path, "[review]\nchange = ['logic']", ".agents/reviewers/logic.md", "---\nname: x"),
	} {
		source, err := panel.Of(base, own, cfg)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got, err := source.Reviewers(panel.Change{Kind: record.Change})
		if diff := cmp.Diff([]panel.Reviewer{{Name: "logic", Text: "Mended."}}, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestMarksReadAsGitDoes(t *testing.T) {
	marks := panel.MarksIn(files(
		".gitattributes", "\ufeff*.min.js text linguist-generated=true\r\n/top.js linguist-generated\r\ngen/** linguist-generated\r\n"+
			"gen/hand.js linguist-generated=false\r\ndist/ linguist-generated\r\n# *.go linguist-generated\r\n*.{a,b} linguist-generated\r\n",
		"web/.gitattributes", "kept.min.js -linguist-generated\napi/*.ts linguist-generated\n",
	), nil)
	for file, want := range map[string]bool{
		"a/b.min.js": true, "top.js": true, "gen/a/b.js": true, "web/api/a.ts": true,
		"a/top.js": false, "gen": false, "gen/hand.js": false, "dist/a.js": false, "a.go": false, "x.a": false,
		"web/kept.min.js": false, "api/a.ts": false, "web/api/deep/a.ts": false, "specs/1-a/reviews/b.min.js": false,
	} {
		if got, err := marks.Generated(file); got != want || err != nil {
			t.Errorf("%s: %v, %v", file, got, err)
		}
	}
}

func TestATemplateIsBlankUntilSomeoneWritesInIt(t *testing.T) {
	const template = "# Title\n\n<!-- Fill\nthis in. -->\n\n| To | Run |\n| --- | --- |\n| Test | |\n"
	for text, want := range map[string]bool{template: true, template + "| Lint | eslint |\n": false, template + "\nWe use Go.\n": false} {
		if panel.IsBlank(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
