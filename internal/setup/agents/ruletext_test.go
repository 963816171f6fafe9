package agents

import (
	"slices"
	"strings"
	"testing"
)

func TestGlobs(t *testing.T) {
	for list, want := range map[string]string{
		"": "", "a/**, b/*.go,": "a/** b/*.go", `"*.ts"`: "*.ts", "{a,b}/*.{c, d}": "a/*.c a/*.d b/*.c b/*.d", "a{": "a{", "a\n---": "a ---",
	} {
		if got := strings.Join(Globs(list), " "); got != want {
			t.Errorf("%q: got %q, want %q", list, got, want)
		}
	}
	if n := len(Globs(strings.Repeat("{a,b}", 60))); n > 2*maxPatterns {
		t.Errorf("%d patterns", n)
	}
}

func TestImportsFollowTheirRuleAndComeBack(t *testing.T) {
	exists := func(file string) (string, bool) {
		return file, slices.Contains([]string{"README", "docs/a.md", "my notes.md", ".agents/rules/x.md"}, file)
	}
	unknown := func(file string) (string, bool) { return file, false }
	for text, want := range map[string]string{
		"@docs/a.md":                             "@../../docs/a.md",
		"See @README, then @docs/a.md#top.":      "See @../../README, then @../../docs/a.md#top.",
		"(@docs/a.md) **@docs/a.md**\n- @README": "(@../../docs/a.md) **@../../docs/a.md**\n- @../../README",
		`Read @my\ notes.md now`:                 `Read @../../my\ notes.md now`,
		"@../common/x.md":                        "@../../../common/x.md",
		"@.agents/rules/x.md":                    "@./x.md",
		"```\n@README\n```\n@README":             "```\n@README\n```\n@../../README",

		"`@README` ``@README`` a@README @ana @angular/core @~/x.md @/etc/x @": "",
	} {
		if want == "" {
			want = text
		}
		moved := RebaseImports(text, ".", ".agents/rules", exists)
		if moved != want {
			t.Errorf("%q: got %q, want %q", text, moved, want)
		}
		if back := RebaseImports(moved, ".agents/rules", ".", unknown); back != text {
			t.Errorf("%q came back as %q", text, back)
		}
	}
}
