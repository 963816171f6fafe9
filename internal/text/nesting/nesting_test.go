package nesting_test

import (
	"strings"
	"testing"

	"parecer/internal/text/nesting"
)

func TestEveryWayToNestIsMeasured(t *testing.T) {
	rep := strings.Repeat
	stairs := func(n int) string {
		var b strings.Builder
		for i := range n {
			b.WriteString(rep("\t", i) + "- a\n\n")
		}
		return b.String()
	}
	for name, nest := range map[string]func(int) string{
		"table.toml":  func(n int) string { return "[" + rep("a.", n-1) + "a]" },
		"quoted.toml": func(n int) string { return "s = '''it's''''\n" + rep(`"a".`, n) + "a = 1" },
		"array.toml":  func(n int) string { return "a = " + rep("[\n", n) },
		"inline.toml": func(n int) string { return "a = " + rep("{x = 1, a = ", n) },
		"list.md":     func(n int) string { return rep("- ", n) + "[ ] a" },
		"pasted.md":   func(n int) string { return rep("1.\u00a0", n) + "a" },
		"quote.md":    func(n int) string { return rep(">", n) + " a" },
		"stairs.md":   stairs,
		"header.md":   func(n int) string { return "\n---\ntools: " + rep("[", n) + "\n---\n" },
		"a.json":      func(n int) string { return "/* \" */ // \"\n" + rep(`{"\"":`, n) },
		"a.YML":       func(n int) string { return "a: " + rep("{a: ", n) },
	} {
		if line := nesting.TooDeep(name, nest(nesting.Max)); line != 0 {
			t.Errorf("%s is refused at the limit, on line %d", name, line)
		}
		if nesting.TooDeep(name, nest(nesting.Max+1)) == 0 {
			t.Errorf("%s passes beyond the limit", name)
		}
	}
}

func TestTextIsNotNesting(t *testing.T) {
	rep := strings.Repeat
	for name, text := range map[string]string{
		"strings.toml": `a = "` + rep(`.[\"`, 99) + "\"\nb = '" + rep("{", 99) + "'\n# " + rep(".", 99) + "\nc = \"\"\"\n" + rep("[\n", 99) + `"""`,
		"long.toml":    "a = [" + rep("1.5, [1], ", 99) + "]\n" + rep("[[b.c]]\nd.e = 1\n", 99),
		"long.md":      rep("- a\n  - b [\n", 99) + rep("- ", 99) + "\n" + rep("-", 99) + "\n" + rep(" ", 999) + "code",
		"long.json":    "[" + rep(`{"a": "[[["},`, 99) + "]",
		"other.txt":    rep("[", 99),
	} {
		if line := nesting.TooDeep(name, text); line != 0 {
			t.Errorf("%s is refused on line %d", name, line)
		}
	}
}
