package spec

import (
	"os"
	"strings"
	"testing"
)

// The prettier files are untidy.md as Prettier 3 rewrites it, by default and with --prose-wrap always --print-width 40 --single-quote.
func TestWordingOutlivesAFormatter(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	text := read("untidy.md")
	original := Parse(text)
	for _, name := range []string{"prettier.md", "prettier-wrapped.md"} {
		if formatted := Parse(read(name)); formatted.Wording != original.Wording || formatted.Digest == original.Digest {
			t.Errorf("%s should have other bytes and the same wording", name)
		}
	}
	for _, edit := range [][2]string{
		{"2 s", "20 s"}, {"is refused", "is not refused"}, {"8 or more", "8 or less"}, {"approved", "draft"}, {"ok:true", "ok:!true"},
		{"2 * count", "2 + count"}, {"A wrong password", "~~A wrong password~~"}, {"* [X] A wrong", "    * [X] A wrong"},
		{"example.com", "example.org"}, {"3) Send", ""}, {"signs in with", "signsin with"},
	} {
		if Parse(strings.Replace(text, edit[0], edit[1], 1)).Wording == original.Wording {
			t.Errorf("%q to %q went unseen", edit[0], edit[1])
		}
	}
}

func TestWordingKeepsATablesColumns(t *testing.T) {
	of := func(row string) string { return Parse("role | read | write\n-|-|-\n" + row + "\n").Wording }
	if of("| guest | yes | |") == of("| guest | | yes |") {
		t.Error("a mark moved to another column unseen")
	}
	if of("guest|yes|no") != of("| guest | yes  | no    |") {
		t.Error("a row's layout counts")
	}
}
