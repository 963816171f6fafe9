package frontmatter

import "testing"

func TestSplit(t *testing.T) {
	for text, want := range map[string]Parts{
		"a\n---\nb\n---\n":              {Body: "a\n---\nb\n---\n"},
		"---\na: 1\n---\nb":             {Open: "---\n", Header: "a: 1\n", Close: "---\n", Body: "b"},
		"\ufeff\r\n--- \r\na: 1\r\n---": {Open: "\ufeff\r\n--- \r\n", Header: "a: 1\r\n", Close: "---"},
		"---\na: |\n  ---\n---\n":       {Open: "---\n", Header: "a: |\n  ---\n", Close: "---\n"},
		" ---\n a: 1\n ---\n":           {Open: " ---\n", Header: " a: 1\n", Close: " ---\n"},
		"---\na: 1\n----\n":             {Body: "---\na: 1\n----\n", Unclosed: true},
	} {
		if got := Split(text); got != want {
			t.Errorf("Split(%q) = %+v, want %+v", text, got, want)
		}
	}
}
